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
        for (u32 thread = 0; thread < launch.threads_per_block(); ++thread) {
            const Index3 at = launch.block.position(thread);
            thread_indices_.push_back(at.x | at.y << 10 | at.z << 20);
        }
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

Recorder::Recorder(const Launch& launch, const model::Timing& timing, bool placed)
    : launch_(launch),
      timing_(timing),
      placed_(placed),
      masks_(launch.warps() * sizeof(WarpMasks)),
      slots_(launch.blocks() * sizeof(u16)),
      warps_(launch.warps() * sizeof(WarpRecord)),
      blocks_(launch.blocks() * sizeof(BlockRecord)) {}

void Recorder::record(const Block& block) {
    const model::Placement& placement = block.placement();
    std::size_t number = std::size_t{block.number().value} * block.warps().size();
    for (const Warp& warp : block.warps()) {
        masks_.span<WarpMasks>()[number] = {warp.working, warp.wrote};
        warps_.span<WarpRecord>()[number++] = {placement.start_ns,
                                               placement.start_ns + timing_.elapsed_ns(warp.cycles)};
    }
    if (!placed_) return;
    blocks_.span<BlockRecord>()[block.number().value].sm = placement.sm;
    slots_.span<u16>()[block.number().value] = placement.slot;
}

void Recorder::finish(model::Placer& placer, Capture& capture, const Progress& progress) {
    LaunchCounts& counts = capture.counts;
    counts.blocks_on_sm.assign(capture.device.sms, 0);
    const u32 warps_per_block = launch_.warps_per_block();
    for (u32 number = 0; number < launch_.blocks(); ++number) {
        progress.throw_if_cancelled();
        BlockRecord& block = blocks_.span<BlockRecord>()[number];
        const std::size_t first_warp = std::size_t{number} * warps_per_block;
        const std::span<WarpRecord> warps = warps_.span<WarpRecord>().subspan(first_warp, warps_per_block);
        const bool ran = warps[0].end_ns != 0;
        if (!ran) std::ranges::fill(warps, WarpRecord{0, timing_.elapsed_ns(0)});
        u64 end_ns = std::ranges::max(warps, {}, &WarpRecord::end_ns).end_ns;
        if (!placed_ || !ran) {
            model::Placement placement = placer.place();
            for (WarpRecord& warp : warps) warp = {placement.start_ns, placement.start_ns + warp.end_ns};
            placement.end_ns = end_ns += placement.start_ns;
            placer.end(placement);
            block.sm = placement.sm;
            slots_.span<u16>()[number] = placement.slot;
        }
        block.start_ns = static_cast<float>(warps[0].start_ns);
        block.end_ns = static_cast<float>(end_ns);

        for (const WarpMasks& masks : masks_.span<WarpMasks>().subspan(first_warp, warps_per_block)) {
            block.working_threads += std::popcount(masks.working);
            counts.writing_threads += std::popcount(masks.wrote);
            ++(masks.working == all_lanes ? counts.full_warps
               : masks.working == 0       ? counts.idle_warps
                                          : counts.partial_warps);
        }
        counts.working_threads += block.working_threads;
        if (block.working_threads == 0) ++counts.idle_blocks;
        counts.duration_ns = std::max(counts.duration_ns, end_ns);
        ++counts.blocks_on_sm[block.sm.value];
    }
    capture.warps = Array<WarpRecord>(std::move(warps_));
    capture.blocks = Array<BlockRecord>(std::move(blocks_));
    capture.threads = Array<ThreadRecord>(
        std::make_shared<ThreadRecords>(launch_, std::move(masks_), std::move(slots_), capture.blocks));
}

}  // namespace gridlens::emulator
