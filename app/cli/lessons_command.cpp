#include <fmt/format.h>

#include "cli/outputs.hpp"
#include "core/files.hpp"
#include "lesson/library.hpp"
#include "lesson/player.hpp"

namespace gridlens::cli {
namespace {

int list() {
    std::size_t number = 0;
    for (const LessonEntry& lesson : list_lessons()) {
        fmt::print("{:>2}  {}\n    {}\n", ++number, lesson.title, lesson.summary);
        if (!lesson.problem.empty()) fmt::print(stderr, "gridlens: {}\n", lesson.problem);
    }
    fmt::print(
        "\n`gridlens --lesson N` starts one, and `gridlens lessons N` prints it with its answers.\n"
        "To add one, copy a file from {}\ninto {} and edit it.\n",
        (data_directory() / "assets/lessons").string(), (config_directory() / "lessons").string());
    return 0;
}

void print_stage(Player& player) {
    const Step& step = player.step();
    const auto print = [&](std::string_view lead, const Prose& prose) {
        if (!prose.empty()) fmt::print("{}{}\n", lead, plain_text(player.words(prose)));
    };
    if (!player.revealed()) {
        fmt::print("\n{}. {}\n", player.index() + 1, step.title);
        print("", step.text);
        if (step.question) print("Question: ", step.question->text);
        return;
    }
    const std::optional<Player::Result> result = player.result();
    fmt::print("Answer: {}\n", result ? result->answer : "?");
    print("", step.question->explanation);
}

bool play(const Lesson& lesson, EngineChoice engine) {
    Workspace workspace;
    Player player(workspace, lesson, engine);
    fmt::print("{}\n", player.lesson().title);
    for (bool sound = true;; player.next()) {
        player.settle();
        print_stage(player);
        if (!player.problem().empty()) fmt::print(stderr, "gridlens: {}\n", player.problem());
        sound &= player.problem().empty();
        if (player.at_end()) return sound;
    }
}

}  // namespace

int lessons_command(const std::string& name, const RunOptions& options) {
    if (name.empty() && !options.html.empty()) throw Error("--html needs a lesson: its number, or a .lesson file");
    if (name.empty()) return list();
    const Lesson lesson = read_lesson(find_lesson(name));
    check_outputs(options, {lesson.file.string()});
    if (!play(lesson, options.setup.engine)) {
        if (!options.html.empty())
            throw Error(fmt::format("{} was not written, since the lesson has mistakes", options.html));
        return 2;
    }
    Runner runner;
    Progress progress;
    if (!options.html.empty()) write_page(options.html, page_of(lesson, options.setup.engine), runner, progress);
    return 0;
}

}  // namespace gridlens::cli
