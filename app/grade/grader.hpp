#pragma once

#include <functional>
#include <string_view>

#include "grade/mark.hpp"
#include "grade/submissions.hpp"

// Grades each submission in a process of its own, with bounds on its time and memory, and one on each core at a time.
// That process gets a student's copy of the exercise, so the reference is never in it.
namespace gridlens::grade {

/// The first argument of such a process, and its folder the second.
inline constexpr std::string_view child_command = "--grade-in-child";

struct Row {
    Submission submission;
    Mark mark;
};

/// Once `progress` is cancelled, those that are left fail with `why_stopped`. `on_done` hears the count so far.
[[nodiscard]] std::vector<Row> grade_all(const Exercise& exercise, const Answers& answers,
                                         std::vector<Submission> submissions, bool with_pictures, Progress& progress,
                                         const std::string& why_stopped,
                                         const std::function<void(std::size_t)>& on_done);

void grade_in_child(const std::filesystem::path& folder);

}  // namespace gridlens::grade
