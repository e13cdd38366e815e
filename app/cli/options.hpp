#pragma once

#include <optional>
#include <string>

#include "cli/commands.hpp"

namespace gridlens::cli {

/// What a command line asks for.
struct Request {
    std::optional<int> status;  ///< Set where it has been answered already, with help or a complaint.
    std::string command;        ///< Empty for the window.
    RunOptions options;
    ProgramSetup program;
    OccupancyOptions occupancy;
    ExerciseOptions exercise;
    GradeOptions grade;
    std::vector<std::string> rivals;
    std::string lesson;
    bool presenting = false;
    bool only_chosen = false;   ///< Of the devices.
    bool source_named = false;  ///< Or a lesson, or any other part of a set-up.
};

/// Runs nothing, and opens none of the user's files. Throws an Error for a value that cannot be read.
[[nodiscard]] Request parse_command_line(int argc, char** argv);

}  // namespace gridlens::cli
