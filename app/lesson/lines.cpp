#include "lesson/lines.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

/// Word processors and web pages put no-break spaces where none can be seen.
std::string with_plain_spaces(std::string_view line) {
    constexpr std::string_view no_break = "\u00a0";
    std::string plain;
    for (std::size_t at = 0; (at = line.find(no_break)) != std::string_view::npos;
         line.remove_prefix(at + no_break.size()))
        plain.append(line.substr(0, at)).push_back(' ');
    return plain.append(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
}

}  // namespace

void read_lines(std::string_view text, const std::filesystem::path& file,
                const std::function<void(std::string_view line, int number)>& read,
                const std::function<void()>& finish) {
    if (text.find('\0') != std::string_view::npos)
        throw Error(fmt::format("{} is not plain text; save it as UTF-8", file.string()));
    text = without_byte_order_mark(text);
    int number = 0;
    try {
        for (const std::string_view line : split(text, text.find('\n') == std::string_view::npos ? "\r" : "\n"))
            read(with_plain_spaces(line), ++number);
        finish();
    } catch (const Error& error) {
        throw Error(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
}

std::pair<std::string, std::string_view> setting_in(std::string_view line) {
    const std::size_t end = std::min(line.find_first_of(" \t:"), line.size());
    return {lower_case(line.substr(0, end)), trim(line.substr(std::min(end + 1, line.size())))};
}

}  // namespace gridlens
