#pragma once

#include <cuda.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/device.hpp"

namespace gridlens::gpu {

/// A module of PTX on the device: assembled by the machine's ptxas where the driver takes its cubins, and else
/// compiled by the driver.
class LoadedCode {
public:
    /// A `most_registers` above 0 caps the registers of each thread. Throws an Error with the compiler's words.
    explicit LoadedCode(std::string_view ptx, int most_registers = 0);

    [[nodiscard]] CUfunction function(const std::string& entry) const;
    [[nodiscard]] KernelResources resources(const std::string& entry) const;
    /// The real address of a .global or .const variable; 0 if the assembler dropped it.
    [[nodiscard]] CUdeviceptr variable(const std::string& symbol) const;

private:
    struct Unload {
        void operator()(CUmodule module) const;
    };

    std::string image_;  ///< The driver may load its functions late.
    std::unique_ptr<std::remove_pointer_t<CUmodule>, Unload> module_;
};

}  // namespace gridlens::gpu
