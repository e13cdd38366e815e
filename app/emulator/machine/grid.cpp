#include "emulator/machine/grid.hpp"

#include "core/beside.hpp"
#include "emulator/machine/cluster.hpp"

#include <algorithm>
#include <set>
#include <thread>

namespace gridlens::emulator {
namespace {

using Clock = std::chrono::steady_clock;

/// What the workers of one launch share.
struct Crew {
    struct alignas(64) Tally {
        std::atomic<u64> blocks = 0;
    };

    Machine& machine;
    const GridOptions& options;
    Progress& progress;
    std::vector<u32> listed;       ///< The clusters to run; empty for all.
    std::set<BlockNumber> wanted;  ///< Of their blocks, where others run only for their sake.
    u64 clusters;
    u64 batch;  ///< Clusters that a worker takes at a time.
    std::vector<Tally> done;
    /// How many more clusters the device could hold, besides one for each worker.
    std::atomic<s64> spare_places;
    Clock::time_point started = Clock::now();
    std::atomic<bool> stopped = false;
    std::atomic<u32> resting = 0;  ///< Workers that have finished, or whose blocks all spin.
    alignas(64) std::atomic<u64> next = 0;

    [[nodiscard]] u64 blocks_done() const {
        u64 sum = 0;
        for (const Tally& tally : done) sum += tally.blocks.load(std::memory_order_relaxed);
        return sum;
    }
};

/// Runs one cluster after another. Only while they all spin on memory does it take on more at once, as a GPU would
/// have.
class Worker {
public:
    Worker(Crew& crew, u32 index, Log& log, Observer* observer)
        : crew_(crew),
          done_(crew.done[index].blocks),
          log_(log),
          observer_(observer),
          meter_(crew.options.meters != nullptr ? &(*crew.options.meters)[index] : nullptr) {}

    void run() {
        while (!running_.empty() || start_cluster()) {
            bool all_spin = true, any_ended = false;
            for (std::size_t i = 0; i < running_.size();) {
                const Block::State state = running_[i]->advance();
                all_spin &= state == Block::State::spinning;
                if (state == Block::State::running || state == Block::State::spinning) {
                    ++i;
                    continue;
                }
                end_cluster(i, state);
                any_ended = true;
            }
            set_resting(all_spin);
            if (crew_.options.enough != nullptr && *crew_.options.enough) crew_.stopped = true;
            if (crew_.stopped || crew_.progress.cancelled() || (!any_ended && is_stuck())) break;
            if (all_spin) take_on_more();
        }
        set_resting(true);
        if (!running_.empty() || crew_.progress.cancelled()) crew_.stopped = true;
        while (!running_.empty()) end_cluster(0, Block::State::running);
    }

private:
    bool start_cluster() {
        if (next_ == last_) {
            if (Clock::now() - crew_.started > crew_.options.budget && crew_.next > 0) return false;
            next_ = std::min(crew_.next.fetch_add(crew_.batch), crew_.clusters);
            last_ = std::min(next_ + crew_.batch, crew_.clusters);
            if (next_ == last_) return false;
            crew_.progress.report(static_cast<float>(next_) / static_cast<float>(crew_.clusters));
        }
        const Launch& launch = crew_.machine.job.launch;
        model::Placer* const placer = crew_.options.placer;
        do {
            if (idle_.empty()) idle_.push_back(std::make_unique<Cluster>(crew_.machine, log_, meter_));
            running_.push_back(std::move(idle_.back()));
            idle_.pop_back();
            const u32 number = crew_.listed.empty() ? static_cast<u32>(next_) : crew_.listed[next_];
            for (u32 rank = 0; const std::unique_ptr<Block>& block : running_.back()->blocks()) {
                const BlockNumber own = launch.block_at(number, rank++);
                block->start(own, placer != nullptr ? placer->place() : model::Placement{},
                             is_wanted(own) ? observer_ : &nobody_);
            }
        } while (++next_ < last_ && launch.cooperative);
        return true;
    }

    [[nodiscard]] bool is_wanted(BlockNumber block) const {
        return crew_.wanted.empty() || crew_.wanted.contains(block);
    }

    void end_cluster(std::size_t index, Block::State state) {
        for (const std::unique_ptr<Block>& block : running_[index]->blocks()) end_block(*block, state);
        if (running_.size() > 1) ++crew_.spare_places;
        idle_.push_back(std::move(running_[index]));
        running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(index));
    }

    void end_block(Block& block, Block::State state) {
        if (!block.is_over()) {
            block.abandon(state == Block::State::deadlocked);
        } else if (is_wanted(block.number())) {
            done_.store(done_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        }
        if (crew_.options.on_block_end) crew_.options.on_block_end(block);
        if (crew_.options.placer != nullptr) {
            const model::Timing& timing = crew_.machine.timing;
            crew_.options.placer->run(
                block.number(), block.placement(),
                timing.demand_of(timing.times_of(block.tally.work), timing.presumed_surroundings()));
        }
    }

    void take_on_more() {
        std::this_thread::yield();
        for (std::size_t more = observer_ != nullptr ? 0 : running_.size(); more > 0; --more) {
            if (--crew_.spare_places >= 0 && start_cluster()) continue;
            ++crew_.spare_places;
            return;
        }
    }

    void set_resting(bool resting) {
        if (std::exchange(resting_, resting) != resting) crew_.resting += resting ? 1 : -1;
    }

    /// Whether no worker has finished a block for the time limit, or all observed blocks wait for ones not started.
    bool is_stuck() {
        const Clock::time_point now = Clock::now();
        if (now < next_look_) return false;
        next_look_ = now + std::chrono::milliseconds(5);  // The tallies are in other cores' caches.
        if (const u64 done = crew_.blocks_done(); done != done_seen_) {
            done_seen_ = done;
            seen_at_ = now;
        }
        if (crew_.options.is_patient && now - std::max(seen_at_, counted_at_) > std::chrono::seconds(1)) {
            counted_at_ = now;
            const u64 reached = meter_->sectors_reached();
            if (std::exchange(sectors_reached_, reached) < reached) seen_at_ = now;
        }
        if (crew_.resting < crew_.done.size()) moved_at_ = now;
        if (observer_ != nullptr && now - std::max(moved_at_, seen_at_) > std::chrono::milliseconds(500)) return true;
        return now - seen_at_ > std::chrono::duration<double>(crew_.machine.job.time_limit_s);
    }

    Crew& crew_;
    std::atomic<u64>& done_;
    Log& log_;
    Observer* observer_;
    Observer nobody_;
    Meter* meter_;
    u64 next_ = 0, last_ = 0;  ///< What is left of its batch.
    std::vector<std::unique_ptr<Cluster>> running_, idle_;
    u64 done_seen_ = 0, sectors_reached_ = UINT64_MAX;
    Clock::time_point seen_at_ = Clock::now(), moved_at_, next_look_, counted_at_;
    bool resting_ = false;
};

}  // namespace

u32 resident_blocks(const Job& job, const Device& device) {
    return std::max(1U, occupancy_of(job, device).blocks_per_sm);
}

GridResult run_grid(Machine& machine, const Device& device, const GridOptions& options, Progress& progress) {
    const Launch& launch = machine.job.launch;
    std::vector<u32> listed;
    std::set<BlockNumber> wanted;
    if (launch.has_clusters() || launch.cooperative) wanted.insert(options.blocks.begin(), options.blocks.end());
    for (std::set<u32> seen; const BlockNumber block : options.blocks) {
        const u32 cluster = launch.cluster_of(block);
        if (!launch.cooperative && (!launch.has_clusters() || seen.insert(cluster).second)) listed.push_back(cluster);
    }
    const u64 clusters = listed.empty() ? launch.clusters().count() : listed.size();
    const u32 cores = options.workers != 0 ? options.workers : usable_cores;
    // On several cores, how long the blocks of a cooperative grid spin at its barrier would differ from run to run.
    const u32 workers = options.placer != nullptr || launch.cooperative ? 1 : std::clamp<u64>(clusters, 1, cores);
    // Blocks that may wait for each other must start in order, and an observed run must keep to its budget.
    const u64 largest_batch = machine.program.polls  ? 1
                              : options.observer_for ? 8
                                                     : ceil_div(512U, launch.warps_per_block());
    Crew crew{.machine = machine,
              .options = options,
              .progress = progress,
              .listed = std::move(listed),
              .wanted = std::move(wanted),
              .clusters = clusters,
              .batch = launch.cooperative ? clusters : std::clamp<u64>(clusters / workers / 32, 1, largest_batch),
              .done = std::vector<Crew::Tally>(workers),
              .spare_places =
                  s64{resident_clusters(device, resident_blocks(machine.job, device), launch.blocks_per_cluster())} -
                  workers};

    std::vector<Log> logs(workers);
    std::vector<Observer*> observers(workers);
    for (u32 index = 0; index < workers && options.observer_for; ++index)
        observers[index] = &options.observer_for(index);
    for (u32 index = 0; index < workers && options.meters != nullptr; ++index)
        options.meters->emplace_back(machine.job, machine.program, machine.timing);
    std::vector<std::exception_ptr> failures(workers);
    const auto work = [&](u32 index) {
        try {
            Worker(crew, index, logs[index], observers[index]).run();
        } catch (...) {
            failures[index] = std::current_exception();
            crew.stopped = true;
        }
    };
    {
        std::vector<std::jthread> threads;
        for (u32 index = 1; index < workers; ++index) threads.emplace_back(work, index);
        work(0);
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
    progress.throw_if_cancelled();
    return {crew.blocks_done(), Log::faults_of(logs), Log::printout_of(logs)};
}

}  // namespace gridlens::emulator
