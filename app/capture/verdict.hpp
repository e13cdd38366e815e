#pragma once

#include <string>
#include <vector>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"

namespace gridlens {

/// The guards' findings and the analysis's, gravest first and then by line.
[[nodiscard]] std::vector<Finding> all_findings(const Capture& capture, const Analysis& analysis);

/// Adds to a finding that guessed arguments could have caused that they were guessed.
void mention_guesses(Finding& finding, const KernelCall& kernel);

/// One line on what was found and on what was checked: "no memory or synchronisation errors; results not compared".
[[nodiscard]] std::string verdict(const Capture& capture, const Analysis& analysis);

}  // namespace gridlens
