#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "setup/source.hpp"

namespace gridlens {

/// A source file being edited. It never writes over what it has not seen, nor over an example.
class Document {
public:
    /// Throws an Error if it is no readable text.
    explicit Document(const Source& source);

    /// Without a byte-order mark, and with \n where all of the file's lines end in \r\n. Saving puts both back.
    std::string text;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::string name() const { return path_.filename().string(); }
    [[nodiscard]] bool is_example() const { return is_example_; }
    /// The text when it was last read or saved.
    [[nodiscard]] const std::string& saved() const { return saved_; }
    [[nodiscard]] bool edited() const { return text != saved_; }
    /// The file has changed since then, and the text here has too.
    [[nodiscard]] bool in_conflict() const { return in_conflict_; }
    /// Changes whenever `text` is replaced from here, rather than typed.
    [[nodiscard]] int revision() const { return revision_; }

    /// A file's contents in the form of `text`. An example's closing //! lines are settings, not code, and are left
    /// out.
    [[nodiscard]] std::string plain(std::string_view contents) const;

    void replace(std::string with);
    /// Takes up an earlier edit, which was made while the saved text had that digest.
    void resume(std::string edit, const std::string& of_saved);
    /// Takes in a change to the file, unless that would lose an edit. True if it did.
    bool refresh();
    /// Drops the edit for the file's text; `restore` brings it back.
    void revert();
    /// Saves another text in its place, likewise.
    void start_again(std::string with);
    [[nodiscard]] bool can_restore() const { return dropped_ && !edited(); }
    void restore();

    /// Each throws an Error and keeps the edit if it cannot write. `overwrite` settles a conflict in the edit's favour.
    void save(bool overwrite = false);
    void save_copy(const std::filesystem::path& to) const;

private:
    [[nodiscard]] std::optional<std::string> on_disk() const;
    [[nodiscard]] std::string encoded() const;
    void adopt(std::string contents);

    std::filesystem::path path_;
    std::string contents_, saved_;  ///< The file's bytes as last seen, and the same as plain text.
    std::optional<std::string> dropped_;
    bool is_example_ = false, in_conflict_ = false;
    int revision_ = 0;
};

}  // namespace gridlens
