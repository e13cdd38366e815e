#include "ui/classroom/lesson_files.hpp"

#include "core/files.hpp"
#include "ui/classroom/classroom.hpp"

namespace gridlens::ui {

void ask_to_copy_lesson(Context& context) {
    const std::filesystem::path file = context.classroom.player()->lesson().file;
    context.files.ask({"Save a copy of the lesson",
                       {".lesson"},
                       file.filename().string(),
                       [&context, file](const std::filesystem::path& copy) {
                           try {
                               write_file(copy, read_file(file));
                               context.open(copy.string());
                               context.workspace.notice = {"Saved " + copy.string() +
                                                           "; the window follows your edits"};
                           } catch (const Error& error) {
                               context.workspace.notice = {error.what(), true};
                           }
                       }});
}

void ask_for_lesson_page(Context& context) {
    const Lesson& lesson = context.classroom.player()->lesson();
    context.files.ask(
        {"Save the lesson as a page",
         {".html"},
         lesson.file.stem().string() + ".html",
         [&context, plan = page_of(lesson, context.classroom.engine())](const std::filesystem::path& path) {
             // It runs the lesson's launches, so a newer launch takes its place.
             const auto saved = std::make_shared<std::optional<Notice>>();
             context.workspace.background.submit(
                 errand::Page{path, plan}, [saved](Notice notice) { *saved = std::move(notice); },
                 [&context, saved](const Ended& end) {
                     const char* why =
                         end.error ? end.error->what()
                                   : "The page was not saved, since that was stopped or another launch came first";
                     context.workspace.notice = saved->value_or(Notice{why, true});
                 });
         }});
}

}  // namespace gridlens::ui
