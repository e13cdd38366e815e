#pragma once

#include "workspace/engines.hpp"
#include "workspace/program.hpp"
#include "workspace/sources.hpp"

// The Runner's work on whole programs.
namespace gridlens {

[[nodiscard]] ProgramRecord run_program(const ProgramSetup& program, Sources& sources, Engines& engines,
                                        Progress& progress);

/// Whether the set-up asks for Setup::recorded just as the program launched it.
[[nodiscard]] bool is_unchanged(const Setup& setup, const Device& device);

/// The job of Setup::recorded with the set-up's grid, block, scalars and shapes, and the kernel as it is now.
/// Null if that is another kernel, or no longer takes the same parameters.
[[nodiscard]] std::shared_ptr<const Job> changed_job(const Setup& setup, const ChosenKernel& kernel,
                                                     const Device& device);

}  // namespace gridlens
