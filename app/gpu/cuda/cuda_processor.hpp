#pragma once

#include <vector>

#include "gpu/cuda/bare_runs.hpp"
#include "gpu/cuda/device_texture.hpp"

namespace gridlens::gpu {

/// Runs probed kernels on the Context's device.
class CudaProcessor final : public Processor {
public:
    [[nodiscard]] const Device& device() const override;
    [[nodiscard]] std::unique_ptr<Program> load(const std::string& ptx, const Job& job, bool deep_stack) override;

    [[nodiscard]] SharedMemory uninitialized(std::size_t size) override;
    [[nodiscard]] SharedMemory zeros(std::size_t size) override;
    [[nodiscard]] SharedMemory input(const Array<std::byte>& contents) override;
    [[nodiscard]] SharedMemory copy(const Array<std::byte>& contents) override;

    [[nodiscard]] std::shared_ptr<const std::uint64_t> texture(const Texture& texture,
                                                               const SharedMemory& contents) override;
    [[nodiscard]] std::optional<LightRun> run_lightly(const Job& job, const Plan& plan, Progress& progress) override;
    [[nodiscard]] LaunchSummary summarize(const Launch& launch, const Memory& notes, const Memory* places,
                                          const Memory& warps, const Memory& threads) override;
    [[nodiscard]] SharedMemory cells_by_rows(const Memory& cells, std::uint32_t columns, std::uint32_t count) override;
    void find_writers(const Launch& launch, const SharedMemory& cells, std::uint32_t cell_shift,
                      CapturedBuffer& buffer) override;
    [[nodiscard]] ValueRange range_of(const Layout& layout, const Memory& contents) override;

    /// Releases the inputs that this job does not use.
    void keep_inputs_of(const Job& job);
    /// Returns all that no capture holds to the driver, where OpenGL and other programs can have it.
    void give_back_memory();

    /// While the result is held, it gets the nanoseconds of each launch, which then starts a little later.
    [[nodiscard]] std::shared_ptr<const double> time_launches();

    BareRuns bare{*this};

private:
    struct Input {
        std::shared_ptr<const Storage> source;
        SharedMemory memory;
    };

    std::vector<Input> inputs_;
    std::list<std::shared_ptr<const DeviceTexture>> textures_;  ///< The latest first.
    std::weak_ptr<double> time_ns_;
};

}  // namespace gridlens::gpu
