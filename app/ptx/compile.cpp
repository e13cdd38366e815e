#include "ptx/compile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nvPTXCompiler.h>

#include <algorithm>
#include <iterator>

#include "core/text.hpp"
#include "ptx/cache.hpp"
#include "ptx/staging.hpp"
#include "ptx/toolchain.hpp"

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
        const bool of_toolkit = path.starts_with((toolkit / "").string());
        const std::string ours = staging.file("");
        if (path.empty() || (of_toolkit && !path.starts_with(ours))) continue;
        path = staging.restore_names(path);
        if (path.starts_with(ours)) continue;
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

/// Takes this machine's folders out of the names of files, since captures carry the PTX. Also lowers the version that a
/// newer nvcc puts on all it writes: the assembler would refuse that, and still refuses any instruction that is new.
std::string portable(std::string_view ptx) {
    unsigned major = 0, minor = 0;
    nvPTXCompilerGetVersion(&major, &minor);
    const std::string newest = fmt::format(".version {}.{}", major - 4, minor);  // CUDA 13.0 has PTX 9.0.
    const auto number = [](std::string_view line) { return parse_number<double>(line.substr(line.find(' ') + 1)); };
    std::string text;
    for (std::string_view line : split(ptx, "\n")) {
        if (line.starts_with(".version ") && number(line) > number(newest)) line = newest;
        if (const std::size_t slash = line.rfind('/'); line.starts_with("\t.file\t") && slash != std::string::npos) {
            text += line.substr(0, line.find('"') + 1);
            line.remove_prefix(slash + 1);
        }
        text.append(line) += '\n';
    }
    text.pop_back();
    return text;
}

}  // namespace

CompileError::CompileError(const std::string& output) : Error(std::string(trim(output)), "source") {
    for (const std::string_view line : split(output, "\n")) {
        if (auto diagnostic = parse_diagnostic(line)) diagnostics_.push_back(std::move(*diagnostic));
    }
}

std::string compile(const CompileRequest& request, const std::stop_token& stop) {
    const fs::path nvcc = nvcc_path();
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
    std::ranges::copy(staging.arguments(), std::back_inserter(options));
    const ProcessResult result = run_nvcc(options, stop);
    if (result.status != 0) {
        throw CompileError(fmt::format("{} does not compile:\n{}", request.path.string(),
                                       staging.restore_names(result.output + result.errors)));
    }
    std::string ptx = portable(read_file(output));
    write_cache(key, header_digests(staging, nvcc.parent_path().parent_path()) + '\0' + ptx);
    return ptx;
}

}  // namespace gridlens::ptx
