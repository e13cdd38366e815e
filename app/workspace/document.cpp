#include "workspace/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "setup/examples.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// A file with mixed line ends is edited as it is, so that each line keeps its own.
bool has_windows_line_ends(std::string_view text) {
    const auto lines = split(text, "\n");
    return lines.size() > 1 &&
           std::all_of(lines.begin(), lines.end() - 1, [](std::string_view line) { return line.ends_with('\r'); });
}

bool is_example_file(const fs::path& path) {
    return std::ranges::any_of(examples(), [&](const Example& example) {
        std::error_code absent;
        return fs::equivalent(example.path, path, absent);
    });
}

std::string read_text(const fs::path& path) {
    std::string contents = read_file(path, limits::source_bytes);
    if (contents.find('\0') != std::string::npos)
        throw Error(fmt::format("{} is not UTF-8 text; save it as UTF-8", path.string()));
    return contents;
}

}  // namespace

Document::Document(const Source& source) : path_(source.file()), is_example_(is_example_file(path_)) {
    adopt(read_text(path_));
}

std::string Document::plain(std::string_view contents) const {
    if (contents.starts_with(byte_order_mark)) contents.remove_prefix(byte_order_mark.size());
    if (const std::size_t settings = contents.find("\n\n//!"); is_example_ && settings != std::string_view::npos) {
        const auto is_setting = [](std::string_view line) { return line.empty() || line.starts_with("//!"); };
        if (std::ranges::all_of(split(contents.substr(settings), "\n"), is_setting))
            contents = contents.substr(0, settings + 1);
    }
    const bool windows = has_windows_line_ends(contents);
    std::string result;
    for (const char letter : contents) {
        if (windows && letter == '\n') result.pop_back();
        result += letter;
    }
    return result;
}

std::string Document::encoded() const {
    std::string bytes(contents_.starts_with(byte_order_mark) ? byte_order_mark : "");
    const bool windows = has_windows_line_ends(contents_);
    for (const char letter : text) {
        if (windows && letter == '\n') bytes += '\r';
        bytes += letter;
    }
    return bytes;
}

std::optional<std::string> Document::on_disk() const {
    std::error_code absent;
    return fs::exists(path_, absent) ? std::optional(read_text(path_)) : std::nullopt;
}

void Document::replace(std::string with) {
    if (std::exchange(text, std::move(with)) != text) ++revision_;
}

void Document::resume(std::string edit, const std::string& of_saved) {
    replace(std::move(edit));
    if (of_saved == digest(saved_) || !edited()) return;
    contents_ += '\0';  // No file is like that, so the change stays unseen until the user has chosen.
    in_conflict_ = true;
}

void Document::adopt(std::string contents) {
    contents_ = std::move(contents);
    saved_ = plain(contents_);
    in_conflict_ = false;
    replace(saved_);
}

bool Document::refresh() {
    std::optional<std::string> now = on_disk();
    const bool changed = now && now != contents_;
    in_conflict_ = changed && edited() && plain(*now) != text;
    if (!changed || in_conflict_) return false;
    adopt(std::move(*now));
    return true;
}

void Document::revert() {
    std::string now = on_disk().value_or(contents_.substr(0, contents_.find('\0')));
    if (edited()) dropped_ = text;
    adopt(std::move(now));
}

void Document::start_again(std::string with) {
    if (with == text) return;
    std::string before = text;
    replace(std::move(with));
    save();
    dropped_ = std::move(before);
}

void Document::restore() {
    if (can_restore()) replace(*std::exchange(dropped_, std::nullopt));
}

void Document::save(bool overwrite) {
    if (!overwrite) refresh();
    if (in_conflict_ && !overwrite) throw Error(fmt::format("{} has changed on disk, so it was not saved", name()));
    save_copy(path_);
    contents_ = encoded();
    saved_ = text;
    in_conflict_ = false;
    dropped_.reset();
}

void Document::save_copy(const fs::path& to) const {
    if (is_example_file(to))
        throw Error(fmt::format("{} is an example; save it under another name", to.filename().string()));
    // Writing replaces the file, which only its folder could forbid.
    std::error_code absent;
    if (const fs::file_status old = fs::status(to, absent);
        fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none) {
        throw Error(fmt::format("{} is read-only; save it under another name", to.string()));
    }
    write_file(to, encoded());
}

}  // namespace gridlens
