#include "core/conventions.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>

#include "core/system.hpp"

namespace gridlens::platform {
namespace {

namespace fs = std::filesystem;

fs::path xdg_folder(std::string_view variable, const char* under_home) {
    fs::path chosen = environment_variable(std::string(variable).c_str());
    if (chosen.is_absolute()) return chosen;
    const fs::path home = home_directory();
    return (home.empty() ? "/" : home) / under_home;
}

}  // namespace

const std::string_view cache_variable = "XDG_CACHE_HOME", config_variable = "XDG_CONFIG_HOME",
                       temporary_variable = "TMPDIR";
const std::size_t long_bytes = 8;
const int over_quota = EDQUOT;
const bool has_whole_programs = true;
const std::string_view opengl_advice = "update the graphics driver, or install Mesa";

fs::path cache_root() { return xdg_folder(cache_variable, ".cache"); }
fs::path config_root() { return xdg_folder(config_variable, ".config"); }

fs::path temporary_root() {
    const std::string chosen = environment_variable("TMPDIR");
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) || c > 127 || std::string_view("/._-+@").find(c) != std::string_view::npos;
    };
    return chosen.starts_with('/') && std::ranges::all_of(chosen, plain) ? chosen : "/tmp";
}

fs::path absolute(const fs::path& path, const fs::path& folder) {
    return folder.empty() ? fs::absolute(path) : folder / path;
}

fs::path canonical(const fs::path& path, std::error_code& error) { return fs::canonical(path, error); }

std::vector<std::string> drives() { return {}; }

std::string quoted_for_shell(const std::string& word) {
    const auto plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) ||
               std::string_view("_-+=,.:/").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, plain)) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + "'";
}

}  // namespace gridlens::platform
