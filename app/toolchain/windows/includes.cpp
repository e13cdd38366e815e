#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/conventions.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/windows/win32.hpp"
#include "toolchain/host.hpp"

// Windows gives a user no links, so where a folder's name would not get through nvcc, its headers are copied.
namespace gridlens::toolchain::host {
namespace {

namespace fs = std::filesystem;

/// All that stands in quotes or angle brackets in a directive, so also a header that a macro names.
std::vector<std::string_view> header_names(std::string_view text) {
    std::vector<std::string_view> names;
    text = without_byte_order_mark(text);
    for (const std::string_view line : split(text, "\n")) {
        if (!trim(line).starts_with('#')) continue;
        const auto parts = split(line, "\"<>");
        for (std::size_t i = 1; i + 1 < parts.size(); ++i) names.push_back(parts[i]);
    }
    return names;
}

/// Copies of headers, in folders that lie to each other as the user's do.
class Mirror {
public:
    Mirror(fs::path root, const std::vector<fs::path>& folders) : root_(std::move(root)) {
        for (const fs::path& folder : folders) folders_.push_back({folder, reflect(folder)});
    }

    /// Copies every file that the text may include, and all that those may.
    void follow(std::string_view text) { follow(text, folders_.front()); }

    [[nodiscard]] Includes includes() const {
        Includes result{.names = {names_.rbegin(), names_.rend()}};  // A folder's own folders first.
        for (const Place& folder : folders_) result.arguments.push_back("-I" + folder.copy.string());
        return result;
    }

private:
    struct Place {
        fs::path real, copy;
    };

    fs::path reflect(const fs::path& folder) {
        fs::path copy = root_;
        const std::string whole = folder.string();
        for (const std::string_view part : split(whole, "\\")) {
            if (part.empty()) continue;
            const bool kept = !part.ends_with(':') && win32::is_plain(root_ / part);
            copy /= kept ? std::string(part) : "_" + digest(part).substr(0, 6);
            const std::size_t end = part.data() + part.size() - whole.data();
            if (!kept || copy.parent_path() == root_) names_.emplace(copy.string(), whole.substr(0, end));
        }
        fs::create_directories(copy);
        return copy;
    }

    void follow(std::string_view text, const Place& beside) {
        for (const std::string_view name : header_names(text)) {
            const fs::path relative = win32::wide(name);
            if (relative.has_root_path()) continue;
            take(relative, beside);
            for (const Place& folder : folders_) take(relative, folder);
        }
    }

    void take(const fs::path& name, const Place& folder) {
        const fs::path real = platform::absolute(name, folder.real), copy = (folder.copy / name).lexically_normal();
        std::error_code absent;
        if (!copy.native().starts_with((root_ / "").native()) || !fs::is_regular_file(real, absent) || fs::exists(copy))
            return;
        const std::string text = read_file(real);
        fs::create_directories(copy.parent_path());
        write_file(copy, text);
        follow(text, {real.parent_path(), copy.parent_path()});
    }

    fs::path root_;
    std::vector<Place> folders_;
    std::set<std::pair<std::string, std::string>> names_;
};

}  // namespace

Includes stage_includes(const fs::path& stage, const fs::path& source, const fs::path& defines,
                        const std::vector<fs::path>& folders) {
    Includes includes;
    if (std::ranges::all_of(folders, win32::is_plain)) {
        // A backslash at the end would escape the quote that nvcc puts after it.
        for (const fs::path& folder : folders) includes.arguments.push_back("-I" + folder.generic_string());
    } else {
        Mirror mirror(stage / "include", folders);
        for (const fs::path& file : {defines, source}) mirror.follow(read_file(file));
        includes = mirror.includes();
    }
    includes.arguments.insert(includes.arguments.end(), {"--pre-include", defines.string()});
    return includes;
}

}  // namespace gridlens::toolchain::host
