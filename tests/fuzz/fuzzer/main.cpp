// libFuzzer's way into a target.
#include <cstddef>
#include <cstdint>

#include "../targets.hpp"
#include "core/error.hpp"

#ifndef TARGET  // Set by the build, but not for clang-tidy.
#define TARGET ptx
#endif

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): libFuzzer and the linker set these names.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        gridlens::fuzz::TARGET({reinterpret_cast<const char*>(data), size});
    } catch (const gridlens::Error& error) {
        gridlens::require(*error.what() != '\0');
    }
    return 0;
}

/// Takes the place of map_pages. A buffer of 256 KiB or more is no new case for a parser, and filling it would use up
/// the fuzzer's time.
extern "C" std::byte* __wrap__ZN8gridlens9map_pagesEm(std::size_t /*size*/) { throw gridlens::Error("too large"); }
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
