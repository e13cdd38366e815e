#pragma once

#include <cstdint>
#include <functional>

#include "capture/counts.hpp"
#include "data/buffer.hpp"
#include "gpu/processor.hpp"

// gridlens's own kernels. Those that give a result wait for it; the rest are only queued on the context's stream.
namespace gridlens::gpu {

/// The least step by which %globaltimer is seen to advance. Measured once.
[[nodiscard]] std::uint32_t timer_step_ns();

/// Sets the deadline to the device's time plus the limit.
void start_clock(Status* status, double time_limit_s);

/// As Context::timed, for the launch alone: it does not wait for the host, and what the events take is left out.
[[nodiscard]] double time_alone(
    const std::function<void()>& launch, double time_limit_s, const Progress& progress,
    const std::function<void()>& stop = [] {});

/// Fills `by_rows` from cells that are kept column after column.
void transpose_cells(const Memory& by_columns, std::uint32_t columns, const Memory& by_rows);

/// These equal Processor::summarize, count_writes and value_range.
[[nodiscard]] LaunchSummary summarize_on_device(const Launch& launch, const Memory& notes, const Memory* places,
                                                const Memory& warps, const Memory& threads);
/// `writers` may be `cells`, where an element is one cell.
[[nodiscard]] WriteCounts fold_cells(const Launch& launch, const Layout& layout, const Memory& cells,
                                     std::uint32_t cell_shift, const Memory& writers);
[[nodiscard]] ValueRange range_on_device(const Layout& layout, const Memory& contents);

}  // namespace gridlens::gpu
