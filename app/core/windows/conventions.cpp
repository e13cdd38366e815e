#include "core/conventions.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>

#include "core/system.hpp"
#include "core/windows/win32.hpp"

namespace gridlens::platform {
namespace {

namespace fs = std::filesystem;

fs::path profile_folder(std::string_view variable, const char* under_home) {
    fs::path chosen = environment_variable(std::string(variable).c_str());
    return chosen.has_root_directory() ? chosen : home_directory() / under_home;
}

}  // namespace

const std::string_view cache_variable = "LOCALAPPDATA", config_variable = "APPDATA", temporary_variable = "TMP";
const std::size_t long_bytes = 4;
const int over_quota = ENOSPC;
const bool has_whole_programs = false;
const std::string_view opengl_advice =
    "install the graphics driver from its maker; a virtual machine or a remote desktop may have none";

fs::path cache_root() { return profile_folder(cache_variable, R"(AppData\Local)"); }
fs::path config_root() { return profile_folder(config_variable, R"(AppData\Roaming)"); }

// The usual folder has the user's name in it. Its short name is mostly plain, on a disk that keeps short names.
fs::path temporary_root() {
    const std::wstring chosen = win32::text_from([](wchar_t* text, DWORD room) { return GetTempPathW(room, text); });
    const std::wstring shortened =
        win32::text_from([&](wchar_t* text, DWORD room) { return GetShortPathNameW(chosen.c_str(), text, room); });
    for (const std::wstring& folder : {chosen, shortened}) {
        if (win32::is_plain(folder) && folder.find_first_of(L" ()") == std::wstring::npos) return folder;
    }
    return fs::path(win32::text_from(GetSystemWindowsDirectoryW)) / "Temp";
}

fs::path absolute(const fs::path& path, const fs::path& folder) {
    const bool on_network = path.native().starts_with(LR"(\\)") || path.native().starts_with(L"//");
    const fs::path joined = on_network ? path : folder / path;
    const std::wstring whole = win32::text_from(
        [&](wchar_t* text, DWORD room) { return GetFullPathNameW(joined.c_str(), room, text, nullptr); });
    return whole.empty() ? joined : fs::path(whole);
}

fs::path canonical(const fs::path& path, std::error_code& error) {
    fs::path whole = platform::absolute(path);
    error = GetFileAttributesW(whole.c_str()) == INVALID_FILE_ATTRIBUTES ? win32::last_error() : std::error_code();
    return whole;
}

std::vector<std::string> drives() {
    std::vector<std::string> roots;
    const DWORD present = GetLogicalDrives();
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
        if ((present >> (letter - 'A') & 1) != 0) roots.push_back({letter, ':', '/'});
    }
    return roots;
}

// Double quotes serve both cmd.exe and PowerShell, where a comma makes a list.
std::string quoted_for_shell(const std::string& word) {
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) || std::string_view("_-+=.:/\\").find(c) != std::string_view::npos;
    };
    return !word.empty() && std::ranges::all_of(word, plain) ? word : win32::quoted(word);
}

}  // namespace gridlens::platform
