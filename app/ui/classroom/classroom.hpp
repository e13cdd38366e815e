#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lesson/exercises/attempt.hpp"
#include "lesson/exercises/catalogue.hpp"
#include "lesson/library.hpp"
#include "lesson/player.hpp"
#include "workspace/file_watch.hpp"

namespace gridlens::ui {

struct Context;

/// The lesson or the exercise that is open in the window. It sets the views up for each stage or verdict, and follows
/// edits of the file.
class Classroom {
public:
    /// A file that is neither gives a notice, and changes nothing. `work` is as for an Attempt.
    void open(Context& context, const std::filesystem::path& file, const std::filesystem::path& work = {});
    /// Gives the tabs back as they were; the launch stays.
    void close(Context& context);
    /// Call once a frame, after the panels' update, whose choices of tab it overrides.
    void update(Context& context);

    /// Null without a lesson.
    [[nodiscard]] Player* player() const { return player_.get(); }
    /// Null without an exercise.
    [[nodiscard]] Attempt* attempt() const { return attempt_.get(); }
    /// While a question is open, what would give the answer away is hidden.
    [[nodiscard]] bool asking() const { return player_ && player_->asking() && !player_->strayed(); }

    [[nodiscard]] EngineChoice engine() const { return engine_; }

    /// Read on first use, and again whenever one is opened.
    [[nodiscard]] const std::vector<LessonEntry>& library();
    [[nodiscard]] const std::vector<ExerciseEntry>& exercises();

    std::string typed;  ///< The guess so far.

private:
    void open_exercise(Context& context, const std::filesystem::path& file, const std::filesystem::path& work);
    void follow_exercise(Context& context);
    void set_views(Context& context);

    struct Tabs {
        std::string view, dock, notes;
        bool dock_open = true;
    };

    std::unique_ptr<Player> player_;
    std::unique_ptr<Attempt> attempt_;
    std::unique_ptr<FileWatch> watch_;
    std::optional<std::vector<LessonEntry>> library_;
    std::optional<std::vector<ExerciseEntry>> exercises_;
    Tabs own_tabs_;
    EngineChoice engine_ = EngineChoice::automatic;
};

}  // namespace gridlens::ui
