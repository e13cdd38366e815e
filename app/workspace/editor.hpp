#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <vector>

#include "workspace/document.hpp"
#include "workspace/file_watch.hpp"
#include "workspace/workspace.hpp"

namespace gridlens {

/// Keeps the workspace's source, its file and its edit in step. An edit outlives a switch to another source.
class Editor {
public:
    explicit Editor(Workspace& workspace) : workspace_(workspace) {}

    /// Follows the set-up's source, and runs it again when another program saves it. Call once a frame.
    void update();
    /// An edit runs once typing has paused. These are the seconds until then; empty where none is waiting.
    [[nodiscard]] std::optional<double> pause_left_s() const;

    /// Null for a capture, and for a file that cannot be read.
    [[nodiscard]] Document* document();
    [[nodiscard]] const Document* document() const;
    /// Likewise of any source; one that is not open has a document only while it has an edit.
    [[nodiscard]] Document* document_of(const Source& source);
    /// The sources with an edit that is not saved.
    [[nodiscard]] std::vector<std::string> unsaved() const;
    /// Why the last thing that was tried with a file failed; empty if it did not.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// Runs the text as it stands, and leaves the file alone.
    void run_edit();
    /// Each of these runs what the file then holds.
    void save(bool overwrite = false);
    void revert();
    /// Goes on with the new file, under the same launch.
    void save_as(const std::filesystem::path& path);
    /// For Settings::edits.
    using Edits = std::map<std::string, std::pair<std::string, std::string>>;
    [[nodiscard]] Edits edits() const;
    /// Returns those whose file cannot be read.
    [[nodiscard]] Edits resume(const Edits& edits);
    /// For quitting without saving.
    void discard_all();

    /// Asked first whenever the text is to run; true if it has seen to that.
    std::function<bool()> instead;

private:
    void open(const Source& source);
    void run_file();
    /// Keeps what `work` throws as the failure; true if it threw nothing.
    bool attempt(const std::function<void()>& work);

    Workspace& workspace_;
    std::string source_, failure_;
    std::optional<std::string> edit_seen_;  ///< The set-up's edited source, when last looked at.
    std::string text_seen_;
    std::optional<std::chrono::steady_clock::time_point> pause_ends_;
    std::map<std::string, Document> documents_;
    std::unique_ptr<FileWatch> watch_;
};

}  // namespace gridlens
