#include "toolchain/nvcc.hpp"

#include <fmt/format.h>

#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "toolchain/process.hpp"

namespace gridlens::toolchain {
namespace {

namespace fs = std::filesystem;

fs::path sought_nvcc() {
    std::error_code absent;
    if (const fs::path chosen = environment_variable("GRIDLENS_NVCC"); !chosen.empty()) {
        if (fs::is_regular_file(chosen, absent)) return fs::absolute(chosen);
        throw Error(fmt::format("nvcc was not found at {}: set GRIDLENS_NVCC to the compiler's file, or unset it",
                                chosen.string()),
                    "source");
    }
    std::vector<fs::path> places{find_program("nvcc").value_or("/usr/local/cuda/bin/nvcc")};
    if (const fs::path note = data_directory() / "nvcc-path"; fs::exists(note, absent))
        places.insert(places.begin(), (data_directory() / trim(read_file(note))).lexically_normal());
    for (const fs::path& place : places) {
        if (fs::is_regular_file(place, absent)) return fs::absolute(place);
    }
    throw Error(
        "nvcc was not found, and your own kernels need it: install the CUDA Toolkit 12.4 or later, or set "
        "GRIDLENS_NVCC to the compiler. Examples and captures work without it",
        "source");
}

/// A conda environment keeps its host compiler beside nvcc, and need not be active.
std::optional<fs::path> own_host_compiler(const fs::path& nvcc) {
    if (!environment_variable("NVCC_CCBIN").empty()) return std::nullopt;
    if (environment_variable("NVCC_PREPEND_FLAGS").find("-ccbin") != std::string::npos) return std::nullopt;
    const fs::path host = nvcc.parent_path() / "x86_64-conda-linux-gnu-g++";
    return fs::exists(host) ? std::optional(host) : std::nullopt;
}

/// Throws where nvcc's words show that no source would have compiled.
void blame_machine(std::string_view output, const fs::path& temporary) {
    const std::string no_host =
        "nvcc has no C++ compiler to work with: install g++ (on Debian or Ubuntu: sudo apt-get install g++), or set "
        "NVCC_CCBIN to one";
    const std::string no_room =
        fmt::format("nvcc has no room for its files in {}: free some space, or set TMPDIR to another folder",
                    temporary.parent_path().string());
    const std::string too_old =
        "this nvcc is too old for the chosen GPU: install the CUDA Toolkit 13, or choose another --device";
    if (trim(output).empty()) {
        throw Error(fmt::format("nvcc was stopped without a word: see that there is free memory, and room in {}",
                                temporary.parent_path().string()),
                    "source");
    }
    std::error_code gone;
    if (output.find("Parsing error") != std::string_view::npos &&
        fs::current_path(gone).string().find('"') != std::string::npos) {
        throw Error("nvcc fails while the current folder has a \" in its name: start gridlens from another", "source");
    }
    const auto signs = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"No space left on device", no_room},
        {"Disk quota exceeded", no_room},
        {"File size limit exceeded", no_room},
        {"host compiler properties", no_host},
        {"'cc1plus'", no_host},
        {"‘cc1plus’", no_host},
        {"unsupported GNU version", "this g++ is too new for this nvcc: set NVCC_CCBIN to an older one"},
        {"Unsupported gpu architecture", too_old},
        {"is not defined for option 'gpu-architecture'", too_old},
    });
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
    if (nvcc.string().find_first_of("$`\"\\\n") != std::string::npos) {
        throw Error(fmt::format("nvcc hands the name of its own folder to a shell, so it cannot run from {}: move it "
                                "to a folder with no $, `, \" or \\ in its name",
                                nvcc.parent_path().string()),
                    "source");
    }
    return nvcc;
}

ProcessResult run_nvcc(const std::vector<std::string>& arguments, const std::stop_token& stop) {
    std::vector<std::string> command{nvcc_path()};
    if (const auto host = own_host_compiler(command.front())) command.push_back("-ccbin=" + host->string());
    command.insert(command.end(), arguments.begin(), arguments.end());
    // In a folder of ours, its temporary files have harmless names, and go even if it is killed.
    const TemporaryDirectory scratch;
    ProcessResult result =
        run_process(command, stop, std::chrono::minutes(10), {{"TMPDIR", scratch.path()}, {"LANGUAGE", "en"}});
    if (result.timed_out) throw Error("nvcc did not finish in ten minutes", "source");
    if (result.status != 0) blame_machine(result.output + result.errors, scratch.path());
    return result;
}

std::string describe() {
    const TemporaryDirectory folder;
    const fs::path output = folder.path() / "empty.ptx";
    const ProcessResult result = run_nvcc({"-ptx", "-arch=sm_75", "-x", "cu", "/dev/null", "-o", output});
    if (result.status != 0) {
        throw Error(fmt::format("{} cannot compile an empty file; install the CUDA Toolkit again. It said: {}",
                                nvcc_path().string(), trim(result.output + result.errors)));
    }
    constexpr std::string_view mark = "release ";
    const std::string ptx = read_file(output);
    const std::size_t at = ptx.find(mark);
    const std::string version =
        at == std::string::npos ? "unknown" : ptx.substr(at + mark.size(), ptx.find(',', at) - at - mark.size());
    return fmt::format("{}, CUDA {}", nvcc_path().string(), version);
}

}  // namespace gridlens::toolchain
