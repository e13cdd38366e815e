#include "emulator/emulator.hpp"

#include "core/beside.hpp"
#include "emulator/decode/decode.hpp"
#include "emulator/machine/grid.hpp"
#include "emulator/recorder.hpp"

namespace gridlens::emulator {
namespace {

enum class Purpose { capture, cost, raw, observe, observe_insides };

Telling telling_for(Purpose purpose) {
    constexpr std::array tellings{Telling::costs, Telling::costs, Telling::nothing, Telling::events, Telling::insides};
    return tellings.at(static_cast<std::size_t>(purpose));
}

using Decoded = std::shared_ptr<const Program>;

/// A launch, decoded and ready to run once.
struct Run {
    Run(const Job& job, const Device& modelled, u32 seed, Purpose purpose, model::Placer::OnEnd on_end = {},
        const Decoded& known = {})
        : device(modelled),
          blocks_per_sm(resident_blocks(job, device)),
          program(known ? known : std::make_shared<const Program>(decode(job, device, telling_for(purpose)))),
          memory(job, purpose == Purpose::capture ? std::optional(program->smallest_store) : std::nullopt),
          machine{job, *program, memory, model::Timing(device, job.launch, blocks_per_sm), Heap(job.heap)},
          placer(device, blocks_per_sm, seed, std::move(on_end), job.launch.blocks_per_cluster()) {}

    GridResult execute(GridOptions options, Progress& progress) {
        if (program->reads_placement) options.placer = &placer;
        return run_grid(machine, device, options, progress);
    }

    const Device& device;
    u32 blocks_per_sm;
    Decoded program;
    GlobalMemory memory;
    Machine machine;
    model::Placer placer;
};

/// A run whose blocks are counted, placed and timed.
struct RecordedRun {
    RecordedRun(const Job& job, const Device& device, u32 seed, Purpose purpose, const Decoded& known = {})
        : recorder(job.launch), run(job, device, seed, purpose, std::bind_front(&Recorder::end, &recorder), known) {}

    /// Gives the capture its records and its cost.
    GridResult execute(GridOptions options, Capture& capture, Progress& progress) {
        std::vector<Meter> meters;
        options.meters = &meters;
        options.on_block_end = [&](const Block& block) { recorder.record(block); };
        GridResult result = run.execute(options, progress);

        const Job& job = run.machine.job;
        const model::Timing& timing = run.machine.timing;
        const model::LaunchWork work = Meter::sum_of(meters);
        recorder.place_rest(run.placer, timing, model::surroundings_of(timing, work, recorder.times()), progress);
        recorder.finish(capture);
        if (result.blocks_done == job.launch.blocks()) {
            capture.cost = model::explain(timing, work, recorder.times(), capture.counts.duration_ns);
            for (CostlyLine& line : capture.cost->lines) line.header = job.module->header_at(line.line);
        }
        return result;
    }

    Recorder recorder;
    Run run;
};

void capture_buffers(GlobalMemory& memory, Capture& capture) {
    auto captured = capture.buffers.begin();
    for (GlobalBuffer& buffer : memory.buffers()) {
        if (buffer.allocation.internal) continue;
        CapturedBuffer& result = *captured++;
        if (!buffer.written()) continue;
        result.after = Array<std::byte>(buffer.take_contents());
        if (buffer.writers() == nullptr) continue;
        constexpr u32 worth_a_thread = 1 << 20;
        std::future<ValueRange> range =
            std::async(buffer.size < worth_a_thread ? std::launch::deferred : beside_if_possible,
                       [&] { return value_range({result.layout, result.after.all()}); });
        result.writers = Array<Writer>(buffer.writers()->finish());
        result.writes = count_writes(capture.launch, result.layout, result.writers.all());
        result.range_after = range.get();
    }
}

void capture_results(Run& run, GridResult result, Capture& capture) {
    capture_buffers(run.memory, capture);
    capture.heap = run.machine.heap.left();
    capture.printf_text = std::move(result.printout.text);
    capture.printf_calls_dropped = result.printout.calls_dropped;
    capture.faults = describe_faults(std::move(result.faults), run.machine.job);
}

/// All of a job that its decoded program depends on.
struct DecodedFor {
    explicit DecodedFor(const Job& job)
        : module(job.module),
          entry(job.kernel.entry),
          resources(job.kernel.resources),
          launch(job.launch),
          parameters(job.parameters),
          stack_bytes(job.stack_bytes),
          heap_is_on_gpu(job.heap.is_on_gpu) {
        for (const Allocation& each : job.allocations) {
            if (!each.symbol.empty()) variables.emplace_back(each.symbol, each.address, each.contents.size());
        }
    }
    bool operator==(const DecodedFor&) const = default;

    std::shared_ptr<const ptx::Module> module;
    std::string entry;
    KernelResources resources;
    Launch launch;
    std::vector<std::byte> parameters;
    u32 stack_bytes;
    bool heap_is_on_gpu;
    std::vector<std::tuple<std::string, u64, u64>> variables;
};

class Emulator final : public Engine {
public:
    Emulator(Device device, u32 seed) : device_(std::move(device)), seed_(seed) {}

    [[nodiscard]] const Device& device() const override { return device_; }

    [[nodiscard]] Capture run(const Job& job, Progress& progress) override {
        constexpr u64 most_timed_threads = u64{1} << 29;
        Capture capture = begin_capture(job, EngineKind::emulator, device_);
        GridOptions options;
        if (job.launch.grid.count() > most_timed_threads / job.launch.threads_per_block()) {
            Run run(job, device_, seed_, Purpose::raw);
            capture_results(run, run.execute(options, progress), capture);
            capture.remarks.emplace_back("A launch of over 2^29 threads is not timed.");
            return capture;
        }
        RecordedRun recorded(job, device_, seed_, job.is_recorded ? Purpose::capture : Purpose::cost, decoded(job));
        options.is_patient = job.is_patient;
        capture_results(recorded.run, recorded.execute(options, capture, progress), capture);
        return capture;
    }

private:
    /// Programs launch the same few kernels in the same way many times over.
    Decoded decoded(const Job& job) {
        constexpr std::size_t most_kept = 32;
        DecodedFor key(job);
        const auto known = std::ranges::find(programs_, key, &decltype(programs_)::value_type::first);
        if (known != programs_.end()) return known->second;
        programs_.emplace_front(std::move(key), std::make_shared<const Program>(decode(job, device_, Telling::costs)));
        if (programs_.size() > most_kept) programs_.pop_back();
        return programs_.front().second;
    }

    Device device_;
    u32 seed_;
    std::deque<std::pair<DecodedFor, Decoded>> programs_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(Device device, std::uint32_t seed) {
    return std::make_unique<Emulator>(std::move(device), seed);
}

std::optional<Cost> cost_within_limit(const Job& job, const Device& device, Progress& progress) {
    Capture capture{.device = device};
    GridOptions options;
    options.budget = std::chrono::duration<double>(job.time_limit_s);
    RecordedRun(job, device, 0, Purpose::cost).execute(options, capture, progress);
    return capture.cost;
}

std::optional<std::string> unsupported_in(const Job& job, const Device& device) try {
    static_cast<void>(decode(job, device, Telling::nothing));
    return std::nullopt;
} catch (const Unsupported& error) {
    return error.reason;
} catch (const Error& error) {
    return error.what();
}

RawResult run_raw(const Job& job, const Device& device) {
    Run run(job, device, 0, Purpose::raw);
    Progress progress;
    GridResult result = run.execute({}, progress);
    RawResult raw{.faults = std::move(result.faults)};
    for (GlobalBuffer& buffer : run.memory.buffers()) raw.contents.push_back(buffer.take_contents());
    return raw;
}

ObservedRun run_observed(const Job& job, const Device& device, const ObserveOptions& options,
                         const std::function<Observer&(std::uint32_t worker)>& observer_for, Progress& progress) {
    for (const BlockNumber block : options.blocks) require(block.value < job.launch.blocks());
    if (job.launch.clusters().count() * job.launch.blocks_per_cluster() != job.launch.blocks()) {
        Job apart = job;  // A trial of another grid.
        apart.launch.cluster = {};
        return run_observed(apart, device, options, observer_for, progress);
    }
    GridResult result =
        Run(job, device, options.seed, options.inside_threads ? Purpose::observe_insides : Purpose::observe)
            .execute({options, observer_for}, progress);
    return {result.blocks_done, std::move(result.faults), std::move(result.printout.text)};
}

}  // namespace gridlens::emulator
