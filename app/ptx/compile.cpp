#include "ptx/compile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/system.hpp"
#include "core/text.hpp"
#include "ptx/cache.hpp"
#include "ptx/staging.hpp"

namespace gridlens::ptx {
namespace {

namespace fs = std::filesystem;

/// Reads nvcc's "file(12): error: …" and the preprocessor's "file:12:3: fatal error: …".
std::optional<Diagnostic> parse_diagnostic(std::string_view line) {
    for (const std::string_view kind : {": error", ": fatal error", ": catastrophic error", ": warning"}) {
        const std::size_t at = line.find(kind), colon = line.find(": ", at == std::string_view::npos ? at : at + 1);
        if (colon == std::string_view::npos) continue;
        std::string_view place = line.substr(0, at);
        const char mark = place.ends_with(')') ? '(' : ':';
        if (mark == '(') place.remove_suffix(1);
        Diagnostic diagnostic{.is_error = kind != ": warning", .message = std::string(line.substr(colon + 2))};
        for (int numbers = mark == '(' ? 1 : 2; numbers > 0; --numbers) {
            const std::size_t start = place.rfind(mark);
            const auto number = parse_number<int>(place.substr(start + 1));
            if (start == std::string_view::npos || !number) break;
            diagnostic.line = *number;
            place = place.substr(0, start);
        }
        diagnostic.file = place;
        return diagnostic;
    }
    return std::nullopt;
}

std::string file_digest(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable) ? digest(read_file(path)) : "gone";
}

/// A line of "digest path" for each header in a make rule, except the toolkit's own and the staged files.
std::string header_digests(const Staging& staging, const fs::path& toolkit) {
    const std::string rule = read_file(staging.file("gridlens.d"));
    std::string lines;
    const auto entries = split(rule, "\n");
    for (std::string_view entry : std::span(entries).subspan(1)) {
        if (entry.ends_with('\\')) entry.remove_suffix(1);
        std::string path(trim(entry));
        std::erase(path, '\\');
        path = staging.restore_names(path);
        const bool staged = path.starts_with(staging.file("").string());
        if (path.empty() || staged || path.starts_with((toolkit / "").string())) continue;
        lines += fmt::format("{} {}\n", file_digest(path), path);
    }
    return lines;
}

/// An entry is its header digests, a zero byte, then the PTX.
std::optional<std::string> cached_ptx(const std::string& key) {
    const auto entry = read_cache(key);
    if (!entry) return std::nullopt;
    const std::size_t end = entry->find('\0');
    for (const std::string_view line : split(std::string_view(*entry).substr(0, end), "\n")) {
        if (!line.empty() && !line.starts_with(file_digest(line.substr(line.find(' ') + 1)))) return std::nullopt;
    }
    return entry->substr(end + 1);
}

}  // namespace

CompileError::CompileError(const std::string& output) : Error(std::string(trim(output)), "source") {
    for (const std::string_view line : split(output, "\n")) {
        if (auto diagnostic = parse_diagnostic(line)) diagnostics_.push_back(std::move(*diagnostic));
    }
}

std::optional<fs::path> find_nvcc() {
    const std::string chosen = environment_variable("GRIDLENS_NVCC");
    std::error_code absent;
    if (!chosen.empty()) return fs::exists(chosen, absent) ? std::optional<fs::path>(chosen) : std::nullopt;
    // The build's own comes first because its PTX is never too new for the assembler.
    for (const fs::path& path :
         {fs::path(GRIDLENS_BUILD_NVCC), find_program("nvcc").value_or("/usr/local/cuda/bin/nvcc")}) {
        if (fs::exists(path, absent)) return path;
    }
    return std::nullopt;
}

std::vector<std::string> nvcc_command() {
    const auto nvcc = find_nvcc();
    if (!nvcc) {
        throw Error(
            "nvcc was not found, and your own kernels need it: install the CUDA Toolkit 13, or set GRIDLENS_NVCC "
            "to the compiler. Examples and captures work without it",
            "source");
    }
    std::vector<std::string> command{*nvcc};
    // A conda environment keeps its host compiler beside nvcc, and need not be active.
    const fs::path host = nvcc->parent_path() / "g++";
    if (fs::exists(host) && environment_variable("NVCC_PREPEND_FLAGS").empty())
        command.push_back("-ccbin=" + host.string());
    return command;
}

std::string compile(const CompileRequest& request, const std::stop_token& stop) {
    std::vector<std::string> command = nvcc_command();
    const fs::path nvcc = command.front();
    std::vector<std::string> options{"-ptx", fmt::format("-arch=sm_{}", request.architecture),
                                     request.as_written ? "-G" : "-lineinfo"};
    options.insert(options.end(), request.options.begin(), request.options.end());

    std::vector<std::string> folders;
    folders.reserve(request.include_directories.size());
    for (const std::string& folder : request.include_directories) folders.push_back(fs::absolute(folder));
    const std::string key =
        digest(fmt::format("{} {} {:?} {} {} {}\n{}", nvcc.string(),
                           fs::last_write_time(nvcc).time_since_epoch().count(), fs::absolute(request.path).string(),
                           options, folders, request.defines, request.source)) +
        ".ptx";
    if (auto ptx = cached_ptx(key)) return std::move(*ptx);

    const Staging staging(request);
    const fs::path output = staging.file("gridlens.ptx");
    options.insert(options.end(), {"-MMD", "-MF", staging.file("gridlens.d"), "-o", output});
    for (const auto& part : {options, staging.arguments()}) command.insert(command.end(), part.begin(), part.end());
    const ProcessResult result = run_process(command, stop, std::chrono::minutes(5));
    if (result.timed_out)
        throw Error(fmt::format("nvcc did not finish {} in five minutes", request.path.string()), "source");
    if (result.status != 0) {
        throw CompileError(fmt::format("{} does not compile:\n{}", request.path.string(),
                                       staging.restore_names(result.output + result.errors)));
    }
    std::string ptx = read_file(output);
    write_cache(key, header_digests(staging, nvcc.parent_path().parent_path()) + '\0' + ptx);
    return ptx;
}

}  // namespace gridlens::ptx
