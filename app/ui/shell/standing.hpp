#pragma once

#include "ui/shell/context.hpp"

// How the launch stands: what keeps it from running, what it lacks, and what the checks found.
namespace gridlens::ui {

/// The file has several kernels and none is chosen, which is no error.
[[nodiscard]] bool awaits_kernel(const Workspace& workspace);
/// Fills `rect` with that choice.
void offer_kernels(Context& context, Rect rect);
/// Another instance of the same template keeps the arguments.
void choose_kernel(Workspace& workspace, const std::string& kernel);

/// Each cuts a band from the top of `rect`, if it has something to say.
void draw_problem(const Context& context, Rect& rect);
void offer_program(Context& context, Rect& rect);

/// A few words in a coloured chip, cut from the right of `rect`. A click opens the findings.
void draw_verdict_chip(Context& context, Rect& rect);

}  // namespace gridlens::ui
