#include "ptx/diagnostics.hpp"

#include <optional>

#include "core/text.hpp"

namespace gridlens::ptx {
namespace {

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

}  // namespace

CompileError::CompileError(const std::string& output) : Error(std::string(trim(output)), "source") {
    for (const std::string_view line : split(output, "\n")) {
        if (auto diagnostic = parse_diagnostic(line)) diagnostics_.push_back(std::move(*diagnostic));
    }
}

}  // namespace gridlens::ptx
