#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "capture/capture_file.hpp"
#include "engine/program_record.hpp"
#include "model/issue_model.hpp"
#include "query/contender.hpp"
#include "query/selection.hpp"

// The numbers and names that a lesson reads from a launch: "blocks", "sum bins", "beside blocks-per-sm".
namespace gridlens {

/// All that a figure may be about. A launch has no analysis while its checks are running.
struct FigureScene {
    SavedCapture run;
    std::optional<SavedCapture> beside;
    std::shared_ptr<const ProgramRecord> program;
    Selection selection;
    int line = 0;  ///< Of the source, that is pointed at; 0 for none.
    IssuePattern pattern;
    std::vector<Contender> compared;
};

/// Throws an Error, which lists the figures, unless this names one.
void check_figure(std::string_view figure);

/// Empty while the checks that it needs are running. Throws an Error if this launch has no such figure.
[[nodiscard]] std::optional<std::string> figure_value(std::string_view figure, const FigureScene& shown);

}  // namespace gridlens
