#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "report/program_report.hpp"
#include "run/run.hpp"
#include "setup/link.hpp"

namespace gridlens {

/// What goes into a page: a run, a program, or a lesson.
struct PagePlan {
    std::optional<Run> run;  ///< What it opens with; for a program, its first launch if this is empty.
    std::shared_ptr<const ProgramRecord> program;
    std::vector<CheckedLaunch> checked;  ///< The program's launches, if their checks are at hand.

    std::filesystem::path lesson;
    std::vector<Setup> stages;  ///< The lesson's launches. They are run now, so that a GPU can measure them.

    Link view;  ///< How it is looked at.
    bool handout = false;
};

/// Writes one HTML file that holds the viewer, with all that it takes to show the plan and to run it again changed.
/// Throws an Error if the viewer is missing, a launch fails or the file cannot be written.
void write_page(const std::filesystem::path& path, const PagePlan& plan, Runner& runner, Progress& progress);

}  // namespace gridlens
