#include "gpu/cuda/driver_library.hpp"

#include <dlfcn.h>

namespace gridlens::gpu {

const std::string_view no_driver = "no NVIDIA driver is installed", oldest_driver = "525";

void* driver_export(const char* name) {
    static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
    return library ? dlsym(library, name) : nullptr;
}

// The driver does not say how long its watchdog waits; 2 s is the least that is usual.
std::optional<double> longest_launch_s() { return 1.5; }

}  // namespace gridlens::gpu
