#include "engine/toolchain.hpp"

#include "core/error.hpp"
#include "core/platform.hpp"

namespace gridlens::toolchain {
namespace {

[[noreturn]] void refuse_to_compile() {
    if (in_browser) {
        throw Error(
            "A browser has no nvcc to compile CUDA, so drop the .ptx file that `nvcc -ptx -lineinfo` makes of it, or "
            "open the page that `gridlens run FILE.cu --html page.html` writes on a machine with nvcc.",
            "source");
    }
    throw Error(
        "this gridlens was built without nvcc, so it cannot compile CUDA: open the .ptx file that "
        "`nvcc -ptx -lineinfo` makes of the kernel, or a capture of it. Examples and lessons work as they are",
        "source");
}

}  // namespace

Compiled compile(const CompileRequest& /*request*/, const std::stop_token& /*stop*/) { refuse_to_compile(); }

std::optional<KernelResources> resources_of(std::string_view /*ptx*/, const std::string& /*entry*/,
                                            int /*architecture*/, int /*register_limit*/,
                                            const std::stop_token& /*stop*/) {
    return std::nullopt;
}

std::optional<std::string> cubin_of(std::string_view /*ptx*/, int /*architecture*/, int /*register_limit*/,
                                    int /*driver_version*/) {
    return std::nullopt;
}

std::string describe() { refuse_to_compile(); }

Capture run_in_child(const Job& /*job*/, Progress& /*progress*/) {
    throw Error("the launch needs a process of its own, and this gridlens was built to start none");
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): as it is declared.
bool run_self(std::vector<std::string> /*arguments*/, const std::filesystem::path& /*folder*/, double /*seconds*/,
              const std::stop_token& /*stop*/) {
    throw Error("that needs a process of its own, and this gridlens was built to start none");
}

}  // namespace gridlens::toolchain
