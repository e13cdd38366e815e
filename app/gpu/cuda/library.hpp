#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "engine/job.hpp"

namespace gridlens::gpu {

/// One kernel of a cubin, loaded on the device.
class Library {
public:
    Library(std::string cubin, const std::string& entry);

    /// The real address of a .global or .const variable; null if the assembler dropped it.
    [[nodiscard]] void* variable(const std::string& symbol) const;

    [[nodiscard]] std::uint32_t blocks_per_sm(const Launch& launch) const;

    /// Queues the job's launch with these parameter bytes.
    void launch(const Job& job, std::span<const std::byte> parameters) const;

private:
    struct Unload {
        void operator()(cudaLibrary_t library) const;
    };

    std::string cubin_;  ///< The driver may load it late.
    std::unique_ptr<std::remove_pointer_t<cudaLibrary_t>, Unload> library_;
    cudaKernel_t kernel_ = nullptr;
};

}  // namespace gridlens::gpu
