#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lesson/library.hpp"
#include "lesson/player.hpp"
#include "workspace/file_watch.hpp"

namespace gridlens::ui {

struct Context;

/// The lesson that is open in the window: it sets the views up for each stage, and follows edits of the file.
class Classroom {
public:
    /// A file that is no lesson gives a notice, and changes nothing.
    void open(Context& context, const std::filesystem::path& file);
    /// Gives the tabs back as they were; the launch stays.
    void close(Context& context);
    /// Call once a frame, after the panels' update, whose choices of tab it overrides.
    void update(Context& context);

    /// Null without a lesson.
    [[nodiscard]] Player* player() const { return player_.get(); }
    /// While a question is open, what would give the answer away is hidden.
    [[nodiscard]] bool asking() const { return player_ && player_->asking() && !player_->strayed(); }

    [[nodiscard]] EngineChoice engine() const { return engine_; }

    /// Read on first use, and again whenever a lesson is opened.
    [[nodiscard]] const std::vector<LessonEntry>& library();

    std::string typed;  ///< The guess so far.

private:
    void set_views(Context& context);

    struct Tabs {
        std::string view, dock, notes;
        bool dock_open = true;
    };

    std::unique_ptr<Player> player_;
    std::unique_ptr<FileWatch> watch_;
    std::optional<std::vector<LessonEntry>> library_;
    Tabs own_tabs_;
    EngineChoice engine_ = EngineChoice::automatic;
};

}  // namespace gridlens::ui
