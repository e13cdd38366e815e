#include "toolchain/host.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/system.hpp"

namespace gridlens::toolchain::host {

namespace fs = std::filesystem;

std::string program_file(std::string_view name) { return std::string(name); }

const std::string_view places_tried;

fs::path usual_nvcc() { return "/usr/local/cuda/bin/nvcc"; }

void check_place(const fs::path& nvcc) {
    if (nvcc.string().find_first_of("$`\"\\\n") == std::string::npos) return;
    throw Error(fmt::format("nvcc hands the name of its own folder to a shell, so it cannot run from {}: move it "
                            "to a folder with no $, `, \" or \\ in its name",
                            nvcc.parent_path().string()),
                "source");
}

// A conda environment keeps its host compiler beside nvcc, and need not be active.
std::vector<std::string> compiler_arguments(const fs::path& nvcc) {
    if (!environment_variable("NVCC_CCBIN").empty()) return {};
    if (environment_variable("NVCC_PREPEND_FLAGS").find("-ccbin") != std::string::npos) return {};
    const fs::path own = nvcc.parent_path() / "x86_64-conda-linux-gnu-g++";
    if (!fs::exists(own)) return {};
    return {"-ccbin=" + own.string()};
}

// nvcc writes the current folder into debug information, which pages carry, by the name that PWD gives it.
std::map<std::string, std::string> variables(const fs::path& scratch) {
    return {{"TMPDIR", scratch}, {"LANGUAGE", "en"}, {"PWD", "/proc/self/cwd"}};
}

Pairs compiler_faults() {
    const std::string none =
        "nvcc has no C++ compiler to work with: install g++ (on Debian or Ubuntu: sudo apt-get install g++), or set "
        "NVCC_CCBIN to one";
    return {{"host compiler properties", none},
            {"'cc1plus'", none},
            {"‘cc1plus’", none},
            {"unsupported GNU version", "this g++ is too new for this nvcc: set NVCC_CCBIN to an older one"}};
}

std::string empty_source(const fs::path& /*folder*/) { return "/dev/null"; }

std::string plain_text(std::string written) { return written; }

std::string comparable(std::string text) { return text; }

std::string unescaped(std::string_view word) {
    std::string path(word);
    std::erase(path, '\\');
    return path;
}

std::string line_name(std::string name) {
    std::erase_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; });
    return name;
}

Includes stage_includes(const fs::path& stage, const fs::path& /*source*/, const fs::path& defines,
                        const std::vector<fs::path>& folders) {
    Includes includes;
    for (const fs::path& folder : folders) {
        const fs::path link = stage / fmt::format("gridlens-{}.include", includes.names.size());
        fs::create_directory_symlink(folder, link);
        includes.names.emplace_back(link, folder);
    }
    // A conda environment has no headers of cuBLAS, cuRAND and their kin, but a full toolkit beside it does.
    includes.arguments = {"-Xcompiler", "-iquote," + includes.names.front().first,
                          "-Xcompiler", "-imacros," + defines.string(),
                          "-Xcompiler", "-idirafter,/usr/local/cuda/include"};
    // Failing that, gridlens declares the calls that its stand-in has.
    const fs::path ours = stage / "gridlens.include";
    fs::create_directory_symlink(fs::absolute(data_directory() / "include"), ours);
    includes.arguments.insert(includes.arguments.end(), {"-Xcompiler", "-idirafter," + ours.string()});
    for (std::size_t i = 1; i < folders.size(); ++i) includes.arguments.push_back("-I" + includes.names[i].first);
    return includes;
}

}  // namespace gridlens::toolchain::host
