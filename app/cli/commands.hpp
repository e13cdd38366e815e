#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "capture/finding.hpp"
#include "render/colouring.hpp"
#include "report/files.hpp"
#include "run/program.hpp"
#include "ui/shell/look.hpp"

// The commands without a window. Each prints to standard output, returns the exit status and throws Error.
namespace gridlens::cli {

struct RunOptions {
    Setup setup;
    Severity fail_on = Severity::error;
    bool json = false;
    std::optional<Colouring> colouring;
    std::optional<Dim3> size;
    std::string png, svg, gif, html, phases, trace, save, record, report, threads;
    std::optional<double> total_time_s;
    bool handout = false;
    std::string views, selected, title;
    std::optional<float> at;  ///< Per cent of the launch.
    std::optional<ui::Look> look;
    std::map<std::string, std::string> dumps, writers;  ///< Files, by buffer.

    [[nodiscard]] SaveAs save_form() const { return handout ? SaveAs::handout : SaveAs::capture; }
};

struct OccupancyOptions {
    std::string device;
    Dim3 block;
    std::uint32_t registers = 32, shared_bytes = 0;
    bool json = false;
};

struct ExerciseOptions {
    std::string name, work;
    std::string start, copy, handout;  ///< Files to write, in place of opening the window.
    std::string html, save;            ///< Of the size that the work fails at first, or else of the largest.
    bool json = false;
};

struct GradeOptions {
    std::string exercise;
    std::vector<std::string> submissions;
    std::string csv, feedback, gradescope;
    bool json = false;
    std::optional<std::uint32_t> seed;
    std::optional<double> time_limit_s, total_time_s;
};

int run_command(const RunOptions& options);
int program_command(const RunOptions& options, ProgramSetup program);
/// Each word is as for rivals_named.
int compare_command(const RunOptions& options, const std::vector<std::string>& words);
int calibrate_command(bool json);
int occupancy_command(const OccupancyOptions& options);
int examples_command();
/// With no lesson, lists them.
int lessons_command(const std::string& name, const RunOptions& options);
int exercises_command(bool json);
int write_exercise_files(const ExerciseOptions& options);
/// Prints an exercise as JSON, with the checks of the work if there is any.
int check_exercise(const ExerciseOptions& options);
int grade_command(const GradeOptions& options);
int glossary_command();
int devices_command(bool json);
int chosen_device_command(const Setup& setup);
int doctor_command();
/// What toolchain::run_in_child starts.
int job_command(const std::string& job_file, const std::string& capture_file);

}  // namespace gridlens::cli
