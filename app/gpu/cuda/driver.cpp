#include "gpu/cuda/driver.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "gpu/cuda/driver_library.hpp"
#include "ptx/versions.hpp"

namespace gridlens::gpu {
namespace {

constexpr int oldest_cuda = 12000;

void refuse_stub(CUresult result) {
    if (result != CUDA_ERROR_STUB_LIBRARY) return;
    throw Error("libcuda is the CUDA Toolkit's stub, not the driver: take the stubs folder out of LD_LIBRARY_PATH",
                "engine");
}

int usable_version() {
    int version = 0;
    const auto ask = reinterpret_cast<PFN_cuDriverGetVersion_v2020>(driver_export("cuDriverGetVersion"));
    if (ask) refuse_stub(ask(&version));
    if (version == 0)
        throw Error(fmt::format("{}; with an NVIDIA card, install driver {} or later", no_driver, oldest_driver),
                    "engine");
    if (version < oldest_cuda) {
        throw Error(fmt::format("the NVIDIA driver supports CUDA {}, and gridlens needs CUDA {}: install driver {} or "
                                "later",
                                ptx::cuda_version_text(version), ptx::cuda_version_text(oldest_cuda), oldest_driver),
                    "engine");
    }
    return version;
}

}  // namespace

Driver::Driver() : version(usable_version()) {
    int devices = 0;
    CUresult result = init(0);
    if (result == CUDA_SUCCESS) result = device_count(&devices);
    if (devices > 0) return;
    refuse_stub(result);
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_NO_DEVICE) {
        throw Error(
            "the NVIDIA driver finds no GPU; see what nvidia-smi lists, and that CUDA_VISIBLE_DEVICES hides none",
            "engine");
    }
    throw Error(fmt::format("the NVIDIA driver did not start ({}); restart the machine if the driver was just updated",
                            words_for(result)),
                "engine");
}

void* Driver::find(const char* name, int since) {
    static const auto look_up = reinterpret_cast<PFN_cuGetProcAddress_v12000>(driver_export("cuGetProcAddress_v2"));
    void* entry = nullptr;
    if (!look_up || look_up(name, &entry, since, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr) != CUDA_SUCCESS || !entry)
        throw Error(fmt::format("the NVIDIA driver has no {}: install the driver again", name), "engine");
    return entry;
}

std::string Driver::words_for(CUresult result) const {
    const char* words = nullptr;
    return error_string(result, &words) == CUDA_SUCCESS ? words : fmt::format("error {}", static_cast<int>(result));
}

}  // namespace gridlens::gpu
