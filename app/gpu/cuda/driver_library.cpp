#include "gpu/cuda/driver_library.hpp"

#include <dlfcn.h>

namespace gridlens::gpu {

void* driver_export(const char* name) {
    static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
    return library ? dlsym(library, name) : nullptr;
}

}  // namespace gridlens::gpu
