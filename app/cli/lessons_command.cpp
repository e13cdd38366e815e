#include <fmt/format.h>

#include "cli/commands.hpp"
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

}  // namespace

int lessons_command(const std::string& lesson, EngineChoice engine) {
    if (lesson.empty()) return list();
    Workspace workspace;
    Player player(workspace, read_lesson(find_lesson(lesson)), engine);
    fmt::print("{}\n", player.lesson().title);
    for (bool sound = true;; player.next()) {
        player.settle();
        print_stage(player);
        if (!player.problem().empty()) fmt::print(stderr, "gridlens: {}\n", player.problem());
        sound &= player.problem().empty();
        if (player.at_end()) return sound ? 0 : 2;
    }
}

}  // namespace gridlens::cli
