#include "ptx/diagnostics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "core/text.hpp"

namespace gridlens::ptx {
namespace {

/// Reads nvcc's "file(12): error: …" and the preprocessor's "file:12:3: fatal error: …".
std::optional<Diagnostic> parse_diagnostic(std::string_view line) {
    if (line.starts_with(' ')) return std::nullopt;  // A line of the source, quoted.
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

/// By the last .loc before it that is in the first file, which is the user's; 0 if there is none.
int source_line_at(std::string_view ptx, std::size_t ptx_line) {
    const std::vector<std::string_view> lines = split(ptx, "\n");
    for (std::size_t at = std::min(ptx_line, lines.size()); at-- > 0;) {
        const std::vector<std::string_view> words = split(trim(lines[at]), " \t");
        if (words.size() < 3 || words[0] != ".loc" || words[1] != "1") continue;
        if (const int line = parse_number<int>(words[2]).value_or(0); line > 0) return line;
    }
    return 0;
}

}  // namespace

std::vector<Diagnostic> diagnostics_in(std::string_view output) {
    std::vector<Diagnostic> found;
    for (const std::string_view line : split(output, "\n")) {
        if (auto diagnostic = parse_diagnostic(line)) found.push_back(std::move(*diagnostic));
    }
    return found;
}

std::string in_source_lines(std::string_view message, std::string_view ptx, std::string_view source_name) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(message, "\n")) {
        constexpr std::string_view ours = "PTX:", assemblers = ", line ";
        const std::size_t mark = line.starts_with("ptxas ") ? line.find(assemblers) : std::string_view::npos;
        const std::size_t start = line.starts_with(ours)           ? ours.size()
                                  : mark == std::string_view::npos ? mark
                                                                   : mark + assemblers.size();
        const std::size_t end = line.find_first_of(":;", start), words = line.find(": ", end);
        if (words == std::string_view::npos) {
            lines.emplace_back(line);
            continue;
        }
        const int own = source_line_at(ptx, parse_number<std::size_t>(line.substr(start, end - start)).value_or(0));
        lines.push_back(fmt::format("{}{}: {}{}", source_name, own > 0 ? fmt::format("({})", own) : "",
                                    line.substr(end).starts_with("; warning") ? "warning" : "error",
                                    line.substr(words)));
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

CompileError::CompileError(const std::string& output) : Error(std::string(trim(output)), "source") {}

}  // namespace gridlens::ptx
