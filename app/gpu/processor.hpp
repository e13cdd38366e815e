#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "core/progress.hpp"
#include "engine/job.hpp"
#include "gpu/probes/plan.hpp"
#include "gpu/probes/tables.hpp"

namespace gridlens::gpu {

/// Memory that a probed kernel can reach. Once it is in a capture, nothing writes it again.
class Memory : public Storage {
public:
    [[nodiscard]] virtual std::uint64_t address() const = 0;
};

using SharedMemory = std::shared_ptr<const Memory>;

/// A probed kernel, ready to launch.
class Program {
public:
    virtual ~Program() = default;

    /// Sets the deadline in the Status, launches, and waits for the end. Gives the nanoseconds that it took.
    virtual double run(const Job& job, const Control& control, Progress& progress) = 0;
    [[nodiscard]] virtual std::uint32_t blocks_per_sm(const Launch& launch) const = 0;
};

struct LightRun {
    SharedMemory warps, places;  ///< The second has a ThreadRecord::place for each warp, without the lane.
    std::uint32_t blocks_per_sm = 0;
};

/// What runs probed PTX: a CUDA device, or the emulator when the probes themselves are under test.
class Processor {
public:
    virtual ~Processor() = default;

    [[nodiscard]] virtual const Device& device() const = 0;

    /// `deep_stack` asks for room for recursion.
    [[nodiscard]] virtual std::unique_ptr<Program> load(const std::string& ptx, const Job& job, bool deep_stack) = 0;

    [[nodiscard]] virtual SharedMemory uninitialized(std::size_t size) = 0;
    [[nodiscard]] virtual SharedMemory zeros(std::size_t size) = 0;
    /// The contents for reading only, perhaps kept from an earlier run.
    [[nodiscard]] virtual SharedMemory input(const Array<std::byte>& contents) = 0;
    /// A copy of the contents that the kernel may write.
    [[nodiscard]] virtual SharedMemory copy(const Array<std::byte>& contents) = 0;

    /// The handle of a texture over those contents, which lasts as long as the result. Throws an Error where it cannot.
    [[nodiscard]] virtual std::shared_ptr<const std::uint64_t> texture(const Texture& texture,
                                                                       const SharedMemory& contents) = 0;

    /// Runs a sound and repeatable job again with light probes. Empty where it cannot.
    [[nodiscard]] virtual std::optional<LightRun> run_lightly(const Job& /*job*/, const Plan& /*plan*/,
                                                              Progress& /*progress*/) {
        return std::nullopt;
    }

    /// Fills `threads` with the records that the notes stand for, at their warps' `places` if there are any.
    [[nodiscard]] virtual LaunchSummary summarize(const Launch& launch, const Memory& notes, const Memory* places,
                                                  const Memory& warps, const Memory& threads) = 0;
    /// The first `count` cells in their plain order, from CellOrder::by_columns.
    [[nodiscard]] virtual SharedMemory cells_by_rows(const Memory& cells, std::uint32_t columns,
                                                     std::uint32_t count) = 0;
    /// Sets the buffer's `writers` and `writes`. The cells may become the writers.
    virtual void find_writers(const Launch& launch, const SharedMemory& cells, std::uint32_t cell_shift,
                              CapturedBuffer& buffer) = 0;
    [[nodiscard]] virtual ValueRange range_of(const Layout& layout, const Memory& contents) = 0;
};

}  // namespace gridlens::gpu
