#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "core/conventions.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "ptx/diagnostics.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/confinement.hpp"
#include "toolchain/host.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/process.hpp"
#include "toolchain/staging.hpp"

namespace gridlens::toolchain {
namespace {

namespace fs = std::filesystem;

std::string file_digest(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable) ? digest(read_file(path)) : "gone";
}

bool within(const std::string& path, const fs::path& folder) {
    return host::comparable(path).starts_with(host::comparable((folder / "").string()));
}

/// The headers in a make rule, except the toolkit's own and the staged files.
std::vector<fs::path> own_headers(const Staging& staging, const fs::path& source, const fs::path& toolkit) {
    const std::string rule = host::plain_text(read_file(staging.file("gridlens.d")));
    const fs::path ours = staging.file("");
    std::vector<fs::path> headers;
    const auto entries = split(rule, "\n");
    for (std::string_view entry : std::span(entries).subspan(1)) {
        if (entry.ends_with('\\')) entry.remove_suffix(1);
        std::string path = host::unescaped(trim(entry));
        if (path == host::line_name(source.filename().string())) continue;  // The staged source's #line.
        if (path.empty() || (within(path, toolkit) && !within(path, ours))) continue;
        path = staging.restore_names(path);
        if (!within(path, ours)) headers.emplace_back(path);
    }
    return headers;
}

/// Adds the names after each #include and __has_include. A stray one only costs a look at the disk.
void add_included_names(std::string_view text, std::set<std::string>& names) {
    constexpr std::string_view word = "include";
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos;) {
        at = text.find_first_not_of(" \t(", at + word.size());
        if (at == std::string_view::npos || (text[at] != '"' && text[at] != '<')) continue;
        const std::string_view name = text.substr(at + 1, text.find_first_of("\">\r\n", at + 1) - at - 1);
        if (std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; })) names.emplace(name);
    }
}

/// A line of "digest path" for each header, and for each place where a new file would be found in place of one. Empty
/// if a header is not where the compiler said, since a change to it would go unseen.
std::optional<std::string> header_digests(const CompileRequest& request, const std::vector<fs::path>& headers) {
    std::set<fs::path> watched(headers.begin(), headers.end()), folders{platform::absolute(request.path).parent_path()};
    for (const std::string& folder : request.include_directories) folders.insert(platform::absolute(folder));
    std::set<std::string> names;
    add_included_names(request.source, names);
    for (const fs::path& header : headers) {
        if (std::error_code absent; !fs::is_regular_file(header, absent)) return std::nullopt;
        folders.insert(header.parent_path());
        names.insert(header.filename().string());
        add_included_names(read_file(header), names);
    }
    for (const fs::path& folder : folders) {
        for (const std::string& name : names) watched.insert(folder / name);
    }
    std::string lines;
    for (const fs::path& path : watched) lines += fmt::format("{} {}\n", file_digest(path), path.string());
    return lines;
}

/// An entry is its header digests, the warnings and the PTX, with zero bytes between them.
std::optional<Compiled> cached_ptx(const std::string& key) {
    const auto entry = read_cache(key);
    if (!entry) return std::nullopt;
    const std::size_t end = entry->find('\0');
    for (const std::string_view line : split(std::string_view(*entry).substr(0, end), "\n")) {
        if (!line.empty() && !line.starts_with(file_digest(line.substr(line.find(' ') + 1)))) return std::nullopt;
    }
    const std::size_t last = entry->rfind('\0');
    return last == end ? std::nullopt
                       : std::optional(Compiled{entry->substr(last + 1), entry->substr(end + 1, last - end - 1)});
}

/// Takes this machine's folders out of the names of files, since captures carry the PTX.
std::string portable(std::string_view ptx, const std::vector<fs::path>& headers, const std::string& source) {
    std::string text;
    for (std::string_view line : split(ptx, "\n")) {
        if (line.starts_with("\t.file\t")) {
            const auto after = [&](std::string_view separator) {
                const std::size_t at = line.rfind(separator);
                return at == std::string_view::npos ? 0 : at + separator.size();
            };
            if (const std::size_t name = std::max(after("/"), after(R"(\\)")); name > 0) {
                text += line.substr(0, line.find('"') + 1);
                const bool of_toolkit = line.find("/include/") < name || line.find(R"(include\\)") < name;
                line.remove_prefix(name);
                const std::string_view file = line.substr(0, line.find('"'));
                if (std::ranges::any_of(headers,
                                        [&](const fs::path& each) { return each.filename().string() == file; })) {
                    text += ptx::own_header_mark;
                } else if (of_toolkit && file != source) {
                    text += ptx::toolkit_header_mark;
                }
            }
        }
        text.append(line) += '\n';
    }
    text.pop_back();
    return text;
}

/// nvcc passes such a call without a word. The driver has the functions of the C library that it declares.
bool calls_another_file(std::string_view ptx) {
    return std::ranges::any_of(split(ptx, "\n"), [](std::string_view line) {
        const std::string_view name = line.substr(line.rfind(' ') + 1);
        return line.starts_with(".extern .func") && name != "vprintf" && name != "malloc" && name != "free" &&
               !name.starts_with("__") && !name.starts_with("cuda");
    });
}

/// The request that nvcc's words ask for, if they do: with the device runtime, as relocatable code, or for the
/// instructions that only its own architecture has.
std::optional<CompileRequest> as_needed(CompileRequest request, std::string_view said, std::string_view ptx) {
    const auto says = [&](std::string_view sign) { return said.find(sign) != std::string_view::npos; };
    if (!request.launches_children &&
        (says("requires separate compilation mode") || ptx.find(" __cudaCDP2") != std::string_view::npos)) {
        request.relocatable = request.launches_children = true;
    } else if (!request.relocatable && (says("Unresolved extern function") ||
                                        says("is treated as a static definition") || calls_another_file(ptx))) {
        request.relocatable = true;
    } else if (!request.for_this_chip_only && request.architecture >= 90 && says("not supported on .target")) {
        request.for_this_chip_only = true;
    } else {
        return std::nullopt;
    }
    return request;
}

std::vector<std::string> options_for(const CompileRequest& request) {
    std::vector<std::string> options{
        "-ptx",
        fmt::format("-arch=sm_{}{}", known_architecture(request.architecture), request.for_this_chip_only ? "a" : ""),
        request.as_written ? "-G" : "-lineinfo"};
    options.insert(options.end(), request.options.begin(), request.options.end());
    return options;
}

Compiled compile_under(const std::string& key, const CompileRequest& request, const std::stop_token& stop) {
    std::vector<std::string> options = options_for(request);
    const Staging staging(request);
    const fs::path output = staging.file("gridlens.ptx");
    // Listing the headers takes a second run of the preprocessor, a fifth of the whole.
    const bool lists_headers = !request.confined || request.source.find("include \"") != std::string::npos;
    if (lists_headers) options.insert(options.end(), {"-MMD", "-MF", staging.file("gridlens.d").string()});
    if (request.confined) options.insert(options.end(), {"--keep", "--keep-dir", output.parent_path().string()});
    options.insert(options.end(), {"-o", output.string()});
    std::ranges::copy(staging.arguments(), std::back_inserter(options));
    const ProcessResult result = run_nvcc(options, stop);
    if (request.confined) refuse_made_directives(output.parent_path());
    // nvcc has ptxas look the PTX over, so that file may be there after a failure too.
    const std::string ptx = result.status == 0 || exists(output) ? host::plain_text(read_file(output)) : "";
    const std::string said = ptx::in_source_lines(staging.restore_names(result.output + result.errors), ptx,
                                                  request.path.filename().string());
    if (const auto other = as_needed(request, said, ptx)) return compile_under(key, *other, stop);
    if (result.status != 0)
        throw ptx::CompileError(fmt::format("{} does not compile:\n{}", request.path.string(), said));
    const std::vector<fs::path> headers =
        lists_headers ? own_headers(staging, request.path, nvcc_path().parent_path().parent_path())
                      : std::vector<fs::path>{};
    Compiled compiled{portable(ptx, headers, request.path.filename().string()), std::string(trim(said))};
    if (request.relocatable) compiled.ptx += relocatable_mark;
    if (ptx::diagnostics_in(compiled.warnings).empty()) compiled.warnings.clear();  // cl.exe prints the file's name.
    if (const auto digests = request.confined ? std::nullopt : header_digests(request, headers))
        write_cache(key, *digests + '\0' + compiled.warnings + '\0' + compiled.ptx);
    return compiled;
}

}  // namespace

Compiled compile(const CompileRequest& request, const std::stop_token& stop) {
    const fs::path nvcc = nvcc_path();
    std::vector<std::string> options = options_for(request);
    if (request.relocatable) options.emplace_back("-rdc");
    for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) options.push_back(environment_variable(name));
    std::vector<std::string> folders;
    folders.reserve(request.include_directories.size());
    for (const std::string& folder : request.include_directories)
        folders.push_back(platform::absolute(folder).string());
    const std::string key =
        digest(fmt::format(
            "{:?} {} {:?} {} {} {}\n{}", nvcc.string(), fs::last_write_time(nvcc).time_since_epoch().count(),
            platform::absolute(request.path).string(), options, folders, request.defines, request.source)) +
        ".3.ptx";  // The number is that of the entry's form.
    if (auto ptx = request.confined ? std::nullopt : cached_ptx(key)) return std::move(*ptx);

    return compile_under(key, request, stop);
}

}  // namespace gridlens::toolchain
