#pragma once

#include <cstdint>

#include "capture/counts.hpp"
#include "data/buffer.hpp"
#include "gpu/processor.hpp"

// gridlens's own kernels. Those that give a result wait for it; the rest are only queued on the context's stream.
namespace gridlens::gpu {

/// The least step by which %globaltimer is seen to advance. Measured once.
[[nodiscard]] std::uint32_t timer_step_ns();

/// Sets the deadline to the device's time plus the limit.
void start_clock(Status* status, double time_limit_s);

/// Keeps the stream busy while the host queues what follows, so that a timed launch does not wait for the host.
void hold_stream();

/// Fills `by_rows` from cells that are kept column after column.
void transpose_cells(const Memory& by_columns, std::uint32_t columns, const Memory& by_rows);

/// These equal summarize_launch, count_writes and value_range.
[[nodiscard]] LaunchSummary summarize_on_device(const Launch& launch, const Memory& threads, const Memory& warps);
/// `writers` may be `cells`, where an element is one cell.
[[nodiscard]] WriteCounts fold_cells(const Launch& launch, const Layout& layout, const Memory& cells,
                                     std::uint32_t cell_shift, const Memory& writers);
[[nodiscard]] ValueRange range_on_device(const Layout& layout, const Memory& contents);

}  // namespace gridlens::gpu
