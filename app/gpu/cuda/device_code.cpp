#include "gpu/cuda/device_code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/cuda/device_memory.hpp"
#include "gpu/cuda/kernel.hpp"
#include "gpu/cuda/own_kernels.hpp"

extern const char* const own_kernels_ptx;

#define GRIDLENS_OWN(name) Kernel<decltype(own::name)>(own_code(), #name)

namespace gridlens::gpu {
namespace {

/// Like the context, it is never torn down.
const LoadedCode& own_code() {
    static const auto* const code = new LoadedCode(own_kernels_ptx);
    return *code;
}

/// Waits for the context's stream.
template <typename T>
T fetch_result(CUdeviceptr address) {
    T value;
    check(cuda().copy_to_host(&value, address, sizeof value, Context::get().stream()));
    check(cuda().synchronize(Context::get().stream()));
    return value;
}

/// Totals on the device, and the kernels that fill them.
template <typename Totals>
class Reduction {
public:
    Reduction() { check(cuda().fill(memory_.address(), 0, sizeof(Totals), Context::get().stream())); }

    /// Starts a thread for each item, or as many as the device holds at once.
    template <typename Signature, typename... Arguments>
    void run(const Kernel<Signature>& kernel, std::uint64_t items, Arguments... arguments) {
        const Device& device = Context::get().device();
        const std::uint64_t resident = device.sms * device.warps_per_sm * warp_size;
        const auto blocks =
            static_cast<std::uint32_t>(ceil_div<std::uint64_t>(std::min(items, resident), own::block_threads));
        kernel.launch({blocks}, {own::block_threads}, pointer_to<Totals>(memory_), arguments...);
    }

    [[nodiscard]] Totals result() const { return fetch_result<Totals>(memory_.address()); }

private:
    DeviceMemory memory_{sizeof(Totals)};
};

}  // namespace

std::uint32_t timer_step_ns() {
    static const std::uint32_t step = [] {
        GRIDLENS_OWN(watch_timer).launch({}, {});
        return fetch_result<std::uint32_t>(own_code().variable("least_step_ns"));
    }();
    return step;
}

void start_clock(Status* status, double time_limit_s) {
    const auto limit_ns = static_cast<std::uint64_t>(std::clamp(time_limit_s, 0.0, 1e9) * 1e9);
    GRIDLENS_OWN(set_deadline).launch({}, {}, status, limit_ns);
}

double time_alone(const std::function<void()>& launch, double time_limit_s, const Progress& progress,
                  const std::function<void()>& stop) {
    const auto held = [&](const std::function<void()>& work) {
        GRIDLENS_OWN(wait_for).launch({}, {}, 40'000);  // While the host queues what follows.
        return Context::get().timed(work, time_limit_s, progress, stop);
    };
    static const double of_events = std::min({held([] {}), held([] {}), held([] {})});
    return std::max(held(launch) - of_events, 1.0);
}

void transpose_cells(const Memory& by_columns, std::uint32_t columns, const Memory& by_rows) {
    const auto count = static_cast<std::uint32_t>(by_rows.size() / sizeof(Cell));
    const std::uint32_t rows = ceil_div(count, columns);
    const Dim3 grid{ceil_div(columns, own::tile_side) * ceil_div(rows, own::tile_side)};
    GRIDLENS_OWN(turn_tiles)
        .launch(grid, {own::tile_side, own::tile_block_rows}, pointer_to<Cell>(by_columns), pointer_to<Cell>(by_rows),
                columns, rows, count);
}

LaunchSummary summarize_on_device(const Launch& launch, const Memory& notes, const Memory* places, const Memory& warps,
                                  const Memory& threads) {
    const auto blocks = std::make_shared<DeviceMemory>(launch.blocks() * sizeof(BlockRecord));
    Reduction<own::LaunchTotals> reduction;
    reduction.run(GRIDLENS_OWN(span_warps), launch.warps(), pointer_to<WarpRecord>(warps), launch.warps());
    reduction.run(GRIDLENS_OWN(count_blocks), std::uint64_t{launch.blocks()} * warp_size, launch,
                  pointer_to<ThreadNote>(notes), places ? pointer_to<std::uint32_t>(*places) : nullptr,
                  pointer_to<WarpRecord>(warps), pointer_to<ThreadRecord>(threads), pointer_to<BlockRecord>(*blocks));
    // The first frame wants the blocks on the host, and its own copy would wait behind those to OpenGL.
    const std::span<std::byte> staging = Context::get().staging();
    const bool is_small = blocks->size() <= staging.size();
    if (is_small)
        check(cuda().copy_to_host(staging.data(), blocks->address(), blocks->size(), Context::get().stream()));
    const own::LaunchTotals totals = reduction.result();
    if (is_small) blocks->keep(staging.first(blocks->size()));

    LaunchCounts counts{.working_threads = totals.working,
                        .writing_threads = totals.writing,
                        .full_warps = totals.full_warps,
                        .partial_warps = launch.warps() - totals.full_warps - totals.idle_warps,
                        .idle_warps = totals.idle_warps,
                        .idle_blocks = totals.idle_blocks,
                        .first_ns = ~totals.first_complement,
                        .duration_ns = totals.last - ~totals.first_complement,
                        .blocks_on_sm = {totals.blocks_on_sm, totals.blocks_on_sm + own::most_sms}};
    while (counts.blocks_on_sm.size() > Context::get().device().sms && counts.blocks_on_sm.back() == 0) {
        counts.blocks_on_sm.pop_back();
    }
    return {std::move(counts), Array<BlockRecord>(blocks)};
}

WriteCounts fold_cells(const Launch& launch, const Layout& layout, const Memory& cells, std::uint32_t cell_shift,
                       const Memory& writers) {
    Reduction<own::WriteTotals> reduction;
    reduction.run(GRIDLENS_OWN(fold), layout.elements(), launch, layout, pointer_to<Cell>(cells), cell_shift,
                  pointer_to<Writer>(writers));
    const own::WriteTotals totals = reduction.result();
    WriteCounts counts{totals.written, totals.several, totals.collided};
    if (counts.written == 0 || counts.several > 0) return counts;
    counts.rule = totals.off_axes == 0     ? IndexRule::per_axis
                  : totals.off_number == 0 ? IndexRule::linear
                                           : IndexRule::none;
    return counts;
}

ValueRange range_on_device(const Layout& layout, const Memory& contents) {
    Reduction<own::RangeTotals> reduction;
    const Kernel<decltype(own::span_f32)> span(own_code(), fmt::format("span_{}", name_of(layout.scalar)));
    reduction.run(span, layout.scalars(), pointer_to(contents), layout.scalars());
    const own::RangeTotals totals = reduction.result();
    return totals.high == 0 ? ValueRange{}
                            : ValueRange{own::from_ordered(~totals.low_complement), own::from_ordered(totals.high)};
}

}  // namespace gridlens::gpu
