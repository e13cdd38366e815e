#pragma once

#include "run/runner.hpp"
#include "setup/exercise.hpp"

// The launches by which an exercise tries a kernel, and what its reference gives for them.
namespace gridlens {

/// `code` is from trial_code. Its launch is the one that the text states, with the starter's block if
/// it states none.
[[nodiscard]] Setup trial_setup(const Exercise& exercise, const std::vector<Answers::Parameter>& parameters,
                                const ExerciseSize& size, Setup code);

/// The source and the text of `code` as they are compiled: on the exercise's device, and with its kernel.
[[nodiscard]] Setup trial_code(const Exercise& exercise, Setup code);

/// Without the variables. Each field of a struct is a parameter of its own.
[[nodiscard]] std::vector<Answers::Parameter> parameters_of(const Setup& code, Runner& runner, Progress& progress);

/// Those of a student's copy, or else from running the reference and the baselines. A mistake in them is an Error that
/// begins with its file and line.
[[nodiscard]] std::shared_ptr<const Answers> answers_of(const Exercise& exercise, Runner& runner, Progress& progress);

/// Whether it keeps a launch from passing: an error, or checks that covered only a part.
[[nodiscard]] bool fails_a_trial(const Finding& finding);

}  // namespace gridlens
