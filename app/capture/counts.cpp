#include "capture/counts.hpp"

#include <algorithm>

namespace gridlens {
namespace {

/// Whether every written element of one row has the writer that IndexRule::per_axis names.
bool row_follows_axes(const Launch& launch, std::span<const Writer> row, std::uint32_t y, std::uint32_t z) {
    const Dim3 block = launch.block;
    const bool covered = y / block.y < launch.grid.y && z / block.z < launch.grid.z;
    std::uint32_t first = launch.thread_at({0, y / block.y, z / block.z}, {0, y % block.y, z % block.z}).value + 1;
    std::uint32_t mismatches = 0;
    for (std::uint32_t x = 0, column = 0; x < row.size(); ++column, first += launch.threads_per_block()) {
        const bool reached = covered && column < launch.grid.x;
        const auto end = std::min<std::uint32_t>(x + block.x, row.size());
        const std::span<const Writer> part = row.subspan(x, end - x);
        for (std::uint32_t i = 0; i < part.size(); ++i) {
            const std::uint32_t bits = part[i].bits;
            mismatches |= bits != 0 ? bits ^ (reached ? first + i : 0) : 0;
        }
        x = end;
    }
    return mismatches == 0;
}

bool follows_axes(const Launch& launch, Dim3 extent, std::span<const Writer> writers) {
    for (std::uint32_t z = 0; z < extent.z; ++z) {
        for (std::uint32_t y = 0; y < extent.y; ++y) {
            if (!row_follows_axes(launch, writers.subspan(extent.linear({0, y, z}), extent.x), y, z)) return false;
        }
    }
    return true;
}

bool follows_numbers(std::span<const Writer> writers) {
    for (std::uint32_t i = 0; i < writers.size(); ++i) {
        if (writers[i].written() && writers[i].thread().value != i) return false;
    }
    return true;
}

}  // namespace

std::uint32_t LaunchCounts::sms_used() const { return blocks_on_sm.size() - std::ranges::count(blocks_on_sm, 0U); }

LaunchSummary summarize_launch(const Launch& launch, std::uint32_t sms, std::span<const ThreadRecord> threads,
                               std::span<const WarpRecord> warps) {
    LaunchCounts counts;
    counts.blocks_on_sm.resize(sms);
    counts.first_ns = std::ranges::min(warps, {}, &WarpRecord::start_ns).start_ns;
    Bytes blocks(launch.blocks() * sizeof(BlockRecord));
    const ThreadRecord* thread = threads.data();
    const WarpRecord* warp = warps.data();
    for (BlockRecord& block : blocks.span<BlockRecord>()) {
        block.sm = thread->sm();
        std::uint64_t start = UINT64_MAX, end = counts.first_ns;
        for (std::uint32_t left = launch.threads_per_block(); left > 0; ++warp) {
            const std::uint32_t lanes = std::min(left, warp_size);
            std::uint32_t working = 0;
            for (const ThreadRecord* last = thread + lanes; thread != last; ++thread) {
                working += thread->working();
                counts.writing_threads += thread->wrote();
            }
            ++(working == warp_size ? counts.full_warps : working == 0 ? counts.idle_warps : counts.partial_warps);
            block.working_threads += working;
            start = std::min(start, warp->start_ns);
            end = std::max(end, warp->end_ns);
            left -= lanes;
        }
        block.start_ns = static_cast<float>(start - counts.first_ns);
        block.end_ns = static_cast<float>(end - counts.first_ns);
        counts.duration_ns = std::max(counts.duration_ns, end - counts.first_ns);
        counts.working_threads += block.working_threads;
        counts.idle_blocks += block.working_threads == 0;
        if (block.sm.value >= counts.blocks_on_sm.size()) counts.blocks_on_sm.resize(block.sm.value + 1);
        ++counts.blocks_on_sm[block.sm.value];
    }
    return {std::move(counts), Array<BlockRecord>(std::move(blocks))};
}

WriteCounts count_writes(const Launch& launch, const Layout& layout, std::span<const Writer> writers) {
    std::uint32_t written = 0, several = 0, collided = 0;
    for (const Writer writer : writers) {
        written += writer.written();
        several += writer.several();
        collided += writer.collided();
    }
    WriteCounts counts{written, several, collided};
    if (written == 0 || several > 0) return counts;
    counts.rule = follows_axes(launch, layout.extent, writers) ? IndexRule::per_axis
                  : follows_numbers(writers)                   ? IndexRule::linear
                                                               : IndexRule::none;
    return counts;
}

}  // namespace gridlens
