#include "gpu/cuda/driver_library.hpp"

#include "core/windows/win32.hpp"

namespace gridlens::gpu {
namespace {

DWORD graphics_setting(const wchar_t* name, DWORD otherwise) {
    DWORD value = 0, size = sizeof value;
    const LSTATUS status = RegGetValueW(HKEY_LOCAL_MACHINE, LR"(SYSTEM\CurrentControlSet\Control\GraphicsDrivers)",
                                        name, RRF_RT_REG_DWORD, nullptr, &value, &size);
    return status == ERROR_SUCCESS ? value : otherwise;
}

}  // namespace

const std::string_view no_driver = "no NVIDIA driver is installed, or its nvcuda.dll does not load",
                       oldest_driver = "528";

void* driver_export(const char* name) {
    static const HMODULE library = LoadLibraryExW(L"nvcuda.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return library ? reinterpret_cast<void*>(GetProcAddress(library, name)) : nullptr;
}

// Windows resets a graphics card that is busy for TdrDelay seconds, and the screen goes black meanwhile.
std::optional<double> longest_launch_s() {
    const DWORD delay_s = graphics_setting(L"TdrDelay", 2);
    if (delay_s == 0 || graphics_setting(L"TdrLevel", 3) == 0) return std::nullopt;
    return 0.75 * delay_s;
}

}  // namespace gridlens::gpu
