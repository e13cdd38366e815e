#include "core/windows/win32.hpp"

#include <algorithm>
#include <cctype>

namespace gridlens::win32 {

std::wstring wide(std::string_view text, unsigned code_page) {
    std::wstring result(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
    result.resize(MultiByteToWideChar(code_page, 0, text.data(), size, result.data(), size));
    return result;
}

std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), '\0');
    result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size()), nullptr, nullptr));
    return result;
}

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

bool is_plain(const std::filesystem::path& path) {
    const auto plain = [](wchar_t c) {
        return c < 127 && (std::isalnum(c) || std::wstring_view(L" \\/:._-+~()").find(c) != std::wstring_view::npos);
    };
    return path.is_absolute() && std::ranges::all_of(path.native(), plain);
}

// Backslashes count as escapes only where a quote follows them.
std::string quoted(std::string_view word) {
    std::string result = "\"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
        if (letter == '"') result.append(backslashes + 1, '\\');
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        result += letter;
    }
    return result.append(backslashes, '\\') + '"';
}

}  // namespace gridlens::win32
