#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/program_record.hpp"
#include "lesson/stage.hpp"
#include "workspace/workspace.hpp"

// The numbers and names that a lesson reads from a launch: "blocks", "sum bins", "beside blocks-per-sm".
namespace gridlens {

/// What is on show for a stage.
struct Shown {
    Run run;
    std::optional<Run> beside;
    std::shared_ptr<const ProgramRecord> program;
    Selection selection;
    int line = 0;  ///< That the stage points at; 0 for none.
    IssuePattern pattern;
};

/// Throws an Error, which lists the figures, unless this names one.
void check_figure(std::string_view figure);

/// Empty while the checks that it needs are running. Throws an Error if this launch has no such figure.
[[nodiscard]] std::optional<std::string> figure_value(std::string_view figure, const Shown& shown);

}  // namespace gridlens
