#pragma once

#include <span>
#include <string>

#include "query/contender.hpp"

namespace gridlens {

/// A table with a bar for each kernel, and then what changed at each step.
[[nodiscard]] std::string comparison_text(std::span<const Contender> all);

/// `reports` are each kernel's json_report.
[[nodiscard]] std::string comparison_json(std::span<const Contender> all, std::span<const std::string> reports);

}  // namespace gridlens
