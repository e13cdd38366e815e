// Stands in for an NVIDIA driver that cannot be used. MOCK_CUDA_VERSION and MOCK_CUDA_INIT are its two answers.
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace {

int answer(const char* variable) {
    const char* text = std::getenv(variable);
    return text ? static_cast<int>(std::strtol(text, nullptr, 10)) : 0;
}

int not_supported() { return 801; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
extern "C" int cuDriverGetVersion(int* version) {
    *version = answer("MOCK_CUDA_VERSION");
    return 0;
}

extern "C" int cuInit(unsigned /*flags*/) { return answer("MOCK_CUDA_INIT"); }

extern "C" int cuGetProcAddress_v2(const char* name, void** function, int /*version*/, std::uint64_t /*flags*/,
                                   int* /*status*/) {
    const std::string_view wanted = name;
    *function = wanted == "cuDriverGetVersion" ? reinterpret_cast<void*>(cuDriverGetVersion)
                : wanted == "cuGetProcAddress" ? reinterpret_cast<void*>(cuGetProcAddress_v2)
                : wanted == "cuInit"           ? reinterpret_cast<void*>(cuInit)
                                               : reinterpret_cast<void*>(not_supported);
    return 0;
}
// NOLINTEND(readability-identifier-naming)
