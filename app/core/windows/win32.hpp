#pragma once

#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

// What all callers of Windows need. Text is UTF-8 in gridlens, paths included, and UTF-16 at these calls.
namespace gridlens::win32 {

[[nodiscard]] std::wstring wide(std::string_view text, unsigned code_page = CP_UTF8);
[[nodiscard]] std::string narrow(std::wstring_view text);

[[nodiscard]] std::error_code last_error();

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;
/// Null for either of the values that stand for failure.
[[nodiscard]] inline Handle own(HANDLE handle) { return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle); }

/// The text from a call that takes a buffer and its length, and returns the text's length or else the room that it
/// needs. Empty if the call fails.
template <typename Call>
[[nodiscard]] std::wstring text_from(const Call& call) {
    for (std::wstring text(MAX_PATH, L'\0');;) {
        const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
        if (length < text.size()) return text.substr(0, length);
        text.resize(std::size_t{length} * 2);
    }
}

/// Whether the name passes unharmed through cmd.exe, in quotes, and through programs that know only the system's code
/// page, as nvcc does.
[[nodiscard]] bool is_plain(const std::filesystem::path& path);

/// As one word of a command line that a program's C library splits.
[[nodiscard]] std::string quoted(std::string_view word);

}  // namespace gridlens::win32
