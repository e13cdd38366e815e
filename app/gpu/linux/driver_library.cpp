#include "gpu/cuda/driver_library.hpp"

#include <dlfcn.h>

namespace gridlens::gpu {

const std::string_view no_driver = "no NVIDIA driver is installed", oldest_driver = "525";

void* driver_export(const char* name) {
    static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
    return library ? dlsym(library, name) : nullptr;
}

std::optional<double> longest_launch_s() { return std::nullopt; }

}  // namespace gridlens::gpu
