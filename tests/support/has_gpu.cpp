#include "support/has_gpu.hpp"

#include <dlfcn.h>

namespace gridlens::test {
namespace {

template <typename... Arguments>
bool driver_call_works(void* driver, const char* name, Arguments... arguments) {
    const auto call = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
    return call && call(arguments...) == 0;
}

}  // namespace

bool has_gpu() {
    constexpr int oldest_driver = 12000, oldest_capability = 75;
    constexpr int major_attribute = 75, minor_attribute = 76;  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_…
    void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    int version = 0, device = 0, major = 0, minor = 0;
    return driver && driver_call_works(driver, "cuInit", 0U) &&
           driver_call_works(driver, "cuDriverGetVersion", &version) &&
           driver_call_works(driver, "cuDeviceGet", &device, 0) &&
           driver_call_works(driver, "cuDeviceGetAttribute", &major, major_attribute, device) &&
           driver_call_works(driver, "cuDeviceGetAttribute", &minor, minor_attribute, device) &&
           version >= oldest_driver && 10 * major + minor >= oldest_capability;
}

}  // namespace gridlens::test
