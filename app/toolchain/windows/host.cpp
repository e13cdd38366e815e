#include "toolchain/host.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "core/windows/win32.hpp"
#include "toolchain/process.hpp"

namespace gridlens::toolchain::host {
namespace {

namespace fs = std::filesystem;

/// The cl.exe of the newest Visual Studio that has one, by the program that comes with every edition. Empty for none.
std::string installed_compiler() {
    const fs::path finder =
        fs::path(environment_variable("ProgramFiles(x86)")) / R"(Microsoft Visual Studio\Installer\vswhere.exe)";
    if (std::error_code absent; !finder.is_absolute() || !fs::exists(finder, absent)) return {};
    const ProcessResult result = run_process(
        {finder.string(), "-products", "*", "-sort", "-utf8", "-find", R"(VC\Tools\MSVC\*\bin\Hostx64\x64\cl.exe)"}, {},
        std::chrono::minutes(1));
    return result.status == 0 ? result.output.substr(0, result.output.find('\n')) : "";
}

/// Ours is UTF-8 whatever the system's is.
unsigned system_code_page() {
    DWORD page = CP_ACP;
    GetLocaleInfoEx(LOCALE_NAME_SYSTEM_DEFAULT, LOCALE_IDEFAULTANSICODEPAGE | LOCALE_RETURN_NUMBER,
                    reinterpret_cast<wchar_t*>(&page), sizeof page / sizeof(wchar_t));
    return page;
}

}  // namespace

std::string program_file(std::string_view name) { return fmt::format("{}.exe", name); }

const std::string_view places_tried = " on PATH or in CUDA_PATH";

fs::path usual_nvcc() {
    const fs::path toolkit = environment_variable("CUDA_PATH");
    return toolkit.empty() ? toolkit : toolkit / "bin" / "nvcc.exe";
}

void check_place(const fs::path& nvcc) {
    if (nvcc.string().find('%') == std::string::npos) return;
    throw Error(fmt::format("nvcc hands the name of its own folder to cmd.exe, so it cannot run from {}: move it to a "
                            "folder with no % in its name",
                            nvcc.parent_path().string()),
                "source");
}

// nvcc seeks cl.exe only on PATH, which has it only in Visual Studio's own prompt. Told where it is, nvcc sets up the
// rest by itself.
std::vector<std::string> compiler_arguments(const fs::path& /*nvcc*/) {
    std::vector<std::string> arguments{"-Xcompiler", "/utf-8"};
    if (environment_variable("NVCC_PREPEND_FLAGS").find("-ccbin") != std::string::npos) return arguments;
    std::string compiler = environment_variable("NVCC_CCBIN");
    if (compiler.empty() && !find_program("cl")) compiler = installed_compiler();
    if (!compiler.empty()) arguments.insert(arguments.end(), {"-ccbin", compiler});
    return arguments;
}

std::map<std::string, std::string> variables(const fs::path& scratch) {
    return {{"TMP", scratch.string()}, {"TEMP", scratch.string()}, {"VSLANG", "1033"}};
}

Pairs compiler_faults() {
    const std::string none =
        "nvcc has no C++ compiler to work with: install Visual Studio or its Build Tools with \"Desktop development "
        "with C++\", or set NVCC_CCBIN to a cl.exe";
    const std::string unfit =
        "nvcc cannot work with this Visual Studio: set NVCC_CCBIN to the Hostx64\\x64\\cl.exe of one that this CUDA "
        "Toolkit supports, or start gridlens from that one's x64 Native Tools Command Prompt";
    return {{"Cannot find compiler", none},
            {"host compiler properties", none},
            {"unsupported Microsoft Visual Studio version", unfit},
            {"Host compiler targets unsupported OS", unfit},
            {"Could not set up the environment for Microsoft Visual Studio", unfit},
            {"Microsoft Visual Studio configuration file", unfit},
            {"error STL1002", unfit}};
}

std::string empty_source(const fs::path& folder) {
    const fs::path file = folder / "empty.cu";
    write_file(file, "\n");
    return file.string();
}

std::string plain_text(std::string written) {
    std::erase(written, '\r');
    const bool is_utf8 = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, written.data(),
                                             static_cast<int>(written.size()), nullptr, 0) > 0;
    return is_utf8 ? written : win32::narrow(win32::wide(written, system_code_page()));
}

std::string comparable(std::string text) {
    std::ranges::replace(text, '\\', '/');
    return lower_case(text);
}

// Any other backslash parts folders.
std::string unescaped(std::string_view word) {
    std::string path;
    for (; !word.empty(); word.remove_prefix(1)) {
        if (word[0] != '"' && !word.starts_with("\\ ")) path += word[0];
    }
    return path;
}

// The compilers would pass other letters on in the system's code page, or not at all.
std::string line_name(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return c > 126; }, '_');
    return name;
}

}  // namespace gridlens::toolchain::host
