#include "toolchain/nvcc.hpp"

#include <fmt/format.h>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "ptx/versions.hpp"
#include "toolchain/host.hpp"
#include "toolchain/process.hpp"

namespace gridlens::toolchain {
namespace {

namespace fs = std::filesystem;

fs::path sought_nvcc() {
    std::error_code absent;
    if (const fs::path chosen = environment_variable("GRIDLENS_NVCC"); !chosen.empty()) {
        if (fs::is_regular_file(chosen, absent)) return platform::absolute(chosen);
        throw Error(fmt::format("nvcc was not found at {}: set GRIDLENS_NVCC to the compiler's file, or unset it",
                                chosen.string()),
                    "source");
    }
    std::vector<fs::path> places{find_program("nvcc").value_or(host::usual_nvcc())};
    if (const fs::path note = data_directory() / "nvcc-path"; fs::exists(note, absent))
        places.insert(places.begin(), (data_directory() / trim(read_file(note))).lexically_normal());
    for (const fs::path& place : places) {
        if (fs::is_regular_file(place, absent)) return platform::absolute(place);
    }
    throw Error(fmt::format("nvcc was not found{}, and your own kernels need it: install the CUDA Toolkit 12.4 or "
                            "later, or set GRIDLENS_NVCC to the compiler. Examples and captures work without it",
                            host::places_tried),
                "source");
}

/// Throws where nvcc's words show that no source would have compiled.
void blame_machine(std::string_view output, const fs::path& temporary) {
    const std::string no_room =
        fmt::format("nvcc has no room for its files in {}: free some space, or set {} to another folder",
                    temporary.parent_path().string(), platform::temporary_variable);
    const std::string too_old =
        "this nvcc is too old for the chosen GPU: install the CUDA Toolkit 13, or choose another --device";
    if (trim(output).empty()) {
        throw Error(fmt::format("nvcc was stopped without a word: see that there is free memory, and room in {}",
                                temporary.parent_path().string()),
                    "source");
    }
    host::Pairs signs = host::compiler_faults();
    signs.insert(signs.begin(), {{"No space left on device", no_room},
                                 {"Disk quota exceeded", no_room},
                                 {"File size limit exceeded", no_room},
                                 {"Unsupported gpu architecture", too_old},
                                 {"is not defined for option 'gpu-architecture'", too_old}});
    for (const std::string_view line : split(output, "\n")) {
        if (line.starts_with(' ')) continue;  // A quoted line of the source.
        for (const auto& [sign, advice] : signs) {
            if (line.find(sign) != std::string_view::npos)
                throw Error(fmt::format("{}. It said: {}", advice, line), "source");
        }
    }
}

}  // namespace

fs::path nvcc_path() {
    fs::path nvcc = sought_nvcc();
    host::check_place(nvcc);
    return nvcc;
}

ProcessResult run_nvcc(const std::vector<std::string>& arguments, const std::stop_token& stop) {
    const fs::path nvcc = nvcc_path();
    std::vector<std::string> command = host::compiler_arguments(nvcc);
    command.insert(command.begin(), nvcc.string());
    command.insert(command.end(), arguments.begin(), arguments.end());
    // In a folder of ours, its temporary files have harmless names, and go even if it is killed.
    const TemporaryDirectory scratch;
    ProcessResult result = run_process(command, stop, std::chrono::minutes(10), host::variables(scratch.path()));
    if (result.timed_out) throw Error("nvcc did not finish in ten minutes", "source");
    if (result.status != 0) blame_machine(result.output + result.errors, scratch.path());
    return result;
}

std::string describe() {
    const TemporaryDirectory folder;
    const fs::path output = folder.path() / "empty.ptx";
    const ProcessResult result =
        run_nvcc({"-ptx", "-arch=sm_75", "-x", "cu", host::empty_source(folder.path()), "-o", output.string()});
    if (result.status != 0) {
        throw Error(fmt::format("{} cannot compile an empty file; install the CUDA Toolkit again. It said: {}",
                                nvcc_path().string(), trim(result.output + result.errors)));
    }
    const int version = ptx::release_in(read_file(output));
    return fmt::format("{}, CUDA {}", nvcc_path().string(), version == 0 ? "unknown" : ptx::cuda_version_text(version));
}

}  // namespace gridlens::toolchain
