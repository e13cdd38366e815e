#include "emulator/recorder.hpp"

#include <algorithm>
#include <mutex>

namespace gridlens::emulator {
namespace {

struct WarpMasks {
    LaneMask working, wrote;
};

class ThreadRecords final : public Storage {
public:
    ThreadRecords(const Launch& launch, Bytes masks, Bytes slots, Array<BlockRecord> blocks)
        : launch_(launch), masks_(std::move(masks)), slots_(std::move(slots)), blocks_(std::move(blocks)) {
        for (u32 thread = 0; thread < launch.threads_per_block(); ++thread)
            thread_indices_.push_back(ThreadRecord::packed(launch.block.position(thread)));
    }

    [[nodiscard]] std::size_t size() const override { return std::size_t{launch_.threads()} * sizeof(ThreadRecord); }

    void read(std::size_t offset, std::span<std::byte> into) const override {
        require(offset + into.size() <= size());
        if (offset % sizeof(ThreadRecord) == 0 && into.size() % sizeof(ThreadRecord) == 0) {
            write(offset / sizeof(ThreadRecord), into);
        } else {
            std::ranges::copy(host().subspan(offset, into.size()), into.begin());
        }
    }

    [[nodiscard]] std::span<const std::byte> host() const override {
        std::call_once(written_, [this] {
            all_ = Bytes(size());
            write(0, all_.span());
        });
        return all_.span();
    }

private:
    void write(u32 first, std::span<std::byte> into) const {
        const u32 threads = launch_.threads_per_block(), warps = launch_.warps_per_block();
        std::byte *next = into.data(), *const end = next + into.size();
        for (u32 block = first / threads, thread = first % threads; next != end; ++block, thread = 0) {
            const Index3 at = launch_.grid.position(block);
            const u32 place = slots_.span<u16>()[block] * warps << 8 | blocks_.all()[block].sm.value << 16;
            const WarpMasks* masks = &masks_.span<WarpMasks>()[std::size_t{block} * warps];
            for (; thread < threads && next != end; ++thread, next += sizeof(ThreadRecord)) {
                const u32 warp = thread / warp_size, lane = thread % warp_size;
                const u32 flags = (masks[warp].working >> lane & 1) * ThreadRecord::working_bit |
                                  (masks[warp].wrote >> lane & 1) * ThreadRecord::wrote_bit;
                store_as(next, ThreadRecord{at.x, at.y | at.z << 16, thread_indices_[thread] | flags,
                                            place + (warp << 8) + lane});
            }
        }
    }

    Launch launch_;
    Bytes masks_, slots_;
    Array<BlockRecord> blocks_;
    std::vector<u32> thread_indices_;
    mutable std::once_flag written_;
    mutable Bytes all_;
};

}  // namespace

Recorder::Recorder(const Launch& launch)
    : launch_(launch),
      masks_(launch.warps() * sizeof(WarpMasks)),
      slots_(launch.blocks() * sizeof(u16)),
      warps_(launch.warps() * sizeof(WarpRecord)),
      blocks_(launch.blocks() * sizeof(BlockRecord)),
      times_(launch.blocks()) {}

std::span<WarpRecord> Recorder::warps_of(u32 block) {
    return warps_.span<WarpRecord>().subspan(std::size_t{block} * launch_.warps_per_block(), launch_.warps_per_block());
}

void Recorder::record(const Block& block) {
    std::size_t number = std::size_t{block.number().value} * block.warps().size();
    for (const Warp& warp : block.warps()) {
        masks_.span<WarpMasks>()[number] = {warp.working, warp.wrote};
        warps_.span<WarpRecord>()[number++].end_ns = warp.chain.cycles;
    }
    times_[block.number().value] = block.machine().timing.times_of(block.tally.work);
    if (!block.machine().program.reads_placement) return;
    start(block.number().value, block.placement());
    ++placed_;
}

void Recorder::start(u32 block, const model::Placement& placement) {
    blocks_.span<BlockRecord>()[block] = {.sm = placement.sm, .start_ns = static_cast<float>(placement.start_ns)};
    slots_.span<u16>()[block] = placement.slot;
    for (WarpRecord& warp : warps_of(block)) warp.start_ns = placement.start_ns;
}

void Recorder::place_rest(model::Placer& placer, const model::Timing& timing, const model::Surroundings& surroundings,
                          const Progress& progress) {
    for (u32 nth = placed_; nth < launch_.blocks(); ++nth) {
        const u32 block = launch_.block_started(nth).value;
        progress.throw_if_cancelled();
        const model::Placement placement = placer.place();
        start(block, placement);
        placer.run({block}, placement, timing.demand_of(times_[block], surroundings));
    }
    placer.finish();
}

void Recorder::end(BlockNumber block, u64 end_ns) {
    // A warp has the share of the block's time that its chain has of the longest, with some to start and finish in.
    constexpr double least_cycles = 200;
    const std::span<WarpRecord> warps = warps_of(block.value);
    const u64 longest = std::ranges::max(warps, {}, &WarpRecord::end_ns).end_ns;
    end_ns = std::max(end_ns, warps[0].start_ns + 1);
    const double ns_per_cycle =
        static_cast<double>(end_ns - warps[0].start_ns - 1) / (static_cast<double>(longest) + least_cycles);
    for (WarpRecord& warp : warps)
        warp.end_ns = end_ns - static_cast<u64>(static_cast<double>(longest - warp.end_ns) * ns_per_cycle);
    blocks_.span<BlockRecord>()[block.value].end_ns = static_cast<float>(end_ns);
    duration_ns_ = std::max(duration_ns_, end_ns);
}

void Recorder::finish(Capture& capture) {
    LaunchCounts& counts = capture.counts;
    counts.duration_ns = duration_ns_;
    counts.blocks_on_sm.assign(capture.device.sms, 0);
    const u32 warps_per_block = launch_.warps_per_block();
    for (u32 number = 0; number < launch_.blocks(); ++number) {
        BlockRecord& block = blocks_.span<BlockRecord>()[number];
        const std::size_t first_warp = std::size_t{number} * warps_per_block;
        for (const WarpMasks& masks : masks_.span<WarpMasks>().subspan(first_warp, warps_per_block)) {
            block.working_threads += std::popcount(masks.working);
            counts.writing_threads += std::popcount(masks.wrote);
            ++(masks.working == all_lanes ? counts.full_warps
               : masks.working == 0       ? counts.idle_warps
                                          : counts.partial_warps);
        }
        counts.working_threads += block.working_threads;
        if (block.working_threads == 0) ++counts.idle_blocks;
        ++counts.blocks_on_sm[block.sm.value];
    }
    capture.warps = Array<WarpRecord>(std::move(warps_));
    capture.blocks = Array<BlockRecord>(std::move(blocks_));
    capture.threads = Array<ThreadRecord>(
        std::make_shared<ThreadRecords>(launch_, std::move(masks_), std::move(slots_), capture.blocks));
}

}  // namespace gridlens::emulator
