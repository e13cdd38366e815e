#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/device.hpp"

namespace gridlens::ptx {

struct Assembly {
    std::string cubin;
    std::map<std::string, KernelResources> resources;  ///< By entry name.
};

/// The architecture to compile for: the device's own, or the oldest that CUDA 13 knows.
[[nodiscard]] int architecture_for(const Device& device);

/// Assembles for sm_`architecture`, without a driver; cached on disk. Throws an Error with the assembler's words.
/// A `register_limit` above 0 caps the registers of each thread.
[[nodiscard]] Assembly assemble(std::string_view ptx, int architecture, int register_limit = 0);

}  // namespace gridlens::ptx
