#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/job.hpp"
#include "gpu/cuda/loaded_code.hpp"

namespace gridlens::gpu {

/// A user's kernel, with or without probes, loaded on the device.
class Library {
public:
    Library(std::string_view ptx, const std::string& entry, int most_registers = 0);

    /// The real address of a .global or .const variable; 0 if the assembler dropped it.
    [[nodiscard]] CUdeviceptr variable(const std::string& symbol) const { return code_.variable(symbol); }

    [[nodiscard]] std::uint32_t blocks_per_sm(const Launch& launch) const;

    /// Queues the job's launch with these parameter bytes, and then any further addresses.
    void launch(const Job& job, std::span<const std::byte> parameters, std::vector<std::uint64_t> more = {}) const;

private:
    LoadedCode code_;
    CUfunction kernel_;
};

}  // namespace gridlens::gpu
