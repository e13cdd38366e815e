#pragma once

#include "ui/shell/context.hpp"

// Where a finding is in a launch, and the ways to it.
namespace gridlens::ui {

/// Empty for a finding about the launch as a whole, and for an element that no thread wrote.
[[nodiscard]] std::optional<ThreadNumber> thread_of(const Finding& finding, const Capture& capture);

/// The finding's element, if that lies in a captured buffer.
[[nodiscard]] std::optional<ElementNumber> element_of(const Finding& finding, const Capture& capture);

/// Selects its thread and element, and marks its line.
void point_at(Context& context, const Run& run, const Finding& finding);

/// Opens the Block place at it.
void step_through(Context& context, const Finding& finding);

}  // namespace gridlens::ui
