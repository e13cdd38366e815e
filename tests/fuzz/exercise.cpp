#include "core/error.hpp"
#include "fuzz/targets.hpp"
#include "grade/confine.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "run/trials.hpp"

namespace gridlens::fuzz {

void exercise(std::string_view input) {
    static const std::filesystem::path file = scratch_file("input.exercise", "");
    static_cast<void>(grade::confined_text(input, [](const std::string& /*name*/) { return std::nullopt; }));
    const Exercise exercise = parse_exercise(input, file);
    require(!exercise.sizes.empty() && (exercise.answers || exercise.kernels.contains("reference")));
    const Setup starter = trial_code(exercise, {.source = "work.cu", .edited_source = exercise.starter.text});
    for (const ExerciseSize& size : exercise.sizes) require(trial_setup(exercise, {}, size, starter).block.has_value());
}

}  // namespace gridlens::fuzz
