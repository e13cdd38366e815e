#include "ui/classroom/classroom.hpp"

#include "lesson/exercises/exercise_file.hpp"
#include "ui/shell/context.hpp"

namespace gridlens::ui {

void Classroom::open_exercise(Context& context, const std::filesystem::path& file, const std::filesystem::path& work) {
    try {
        Exercise exercise = read_exercise(file);
        close(context);
        if (context.workspace.pinned()) context.workspace.toggle_pin();
        attempt_ =
            std::make_unique<Attempt>(context.workspace, context.editor, context.settings, std::move(exercise), work);
        watch_ = std::make_unique<FileWatch>(attempt_->exercise().file, context.workspace.background.waker());
        context.view.offer_lesson = false;
        context.show("Exercise");
        context.show("Result");
    } catch (const Error& error) {
        context.workspace.notice = {error.what(), true};
    }
    exercises_.reset();
}

void Classroom::follow_exercise(Context& context) {
    if (attempt_->left()) return close(context);
    if (watch_->changed()) return open_exercise(context, std::filesystem::path(attempt_->exercise().file), {});
    if (!attempt_->update()) return;
    context.workspace.selection = {};
    context.workspace.background.waker()();  // The panels see the new run in the next frame.
}

void Classroom::open(Context& context, const std::filesystem::path& file, const std::filesystem::path& work) {
    if (is_exercise_file(file)) return open_exercise(context, file, work);
    try {
        Lesson lesson = read_lesson(file);
        if (attempt_) close(context);
        if (!player_) {
            own_tabs_ = {context.settings.view, context.settings.dock, context.settings.notes,
                         context.settings.dock_open};
            engine_ = context.workspace.setup().engine;
        }
        watch_ = std::make_unique<FileWatch>(lesson.file, context.workspace.background.waker());
        player_ = std::make_unique<Player>(context.workspace, std::move(lesson), engine_);
        context.view.offer_lesson = false;
        context.show("Lesson");
    } catch (const Error& error) {
        context.workspace.notice = {error.what(), true};
    }
    library_.reset();  // Last, since `file` may be one of its own.
}

void Classroom::close(Context& context) {
    if (attempt_) {
        attempt_->keep();
        attempt_.reset();
        watch_.reset();
        if (context.settings.view == "Result") context.settings.view = "Data";
    }
    if (!player_) return;
    player_.reset();
    watch_.reset();
    context.settings.view = own_tabs_.view;
    context.settings.dock = own_tabs_.dock;
    context.settings.dock_open = own_tabs_.dock_open;
    context.settings.notes = own_tabs_.notes;
    context.view.asked.clear();
    context.view.code_only = false;
    context.view.overlays.erase("guess");
    context.view.excerpt = {};
}

void Classroom::update(Context& context) {
    if (attempt_) follow_exercise(context);
    if (!player_) return;
    if (watch_->changed()) {
        try {
            player_->replace(read_lesson(player_->lesson().file));
            context.workspace.notice.reset();
        } catch (const Error& error) {
            context.workspace.notice = {error.what(), true};
        }
    }
    if (player_->update()) set_views(context);
    if (!player_->strayed()) return;
    context.view.overlays.erase("guess");
    context.view.code_only = false;
    const Run* run = context.workspace.current();
    if (!run || run->capture().kernel.source != context.view.excerpt.source) context.view.excerpt = {};
}

void Classroom::set_views(Context& context) {
    const Stage& stage = player_->stage();
    const Shown& shown = *player_->shown();
    ViewState& view = context.view;
    context.show_only(stage.views);
    context.show("Lesson");
    view.take(stage);
    view.line = shown.line;
    view.reveal = static_cast<bool>(shown.selection);
    view.excerpt = {shown.run.capture().kernel.source, player_->code().value_or(LineRange{}), shown.line};

    view.overlays.erase("guess");
    const Selection& picked = player_->picked();
    if (picked.element && picked.element != shown.selection.element)
        view.overlays["guess"] = {"your pick", picked.buffer, render::several_writers_colour, {picked.element->value}};
    typed.clear();
}

const std::vector<LessonEntry>& Classroom::library() {
    if (!library_) library_ = list_lessons();
    return *library_;
}

const std::vector<ExerciseEntry>& Classroom::exercises() {
    if (!exercises_) exercises_ = list_exercises();
    return *exercises_;
}

}  // namespace gridlens::ui
