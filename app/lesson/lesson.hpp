#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lesson/prose.hpp"
#include "lesson/stage.hpp"

namespace gridlens {

inline constexpr int lesson_format = 1;

/// Its answer is looked up in the launch that is shown on revealing it.
struct Question {
    Prose text, explanation;
    std::optional<Pick> place;  ///< The answer, where it is clicked.
    std::string figure;         ///< Or the figure that is the answer.
    Stage revealed;
};

struct Step {
    std::string title;
    int line = 0;  ///< Of its heading.
    Stage stage;
    Prose text;
    std::optional<Question> question;
};

/// A .lesson file; docs/lessons.md describes the format.
struct Lesson {
    std::filesystem::path file;
    std::string title;
    Prose summary;
    std::vector<Step> steps;  ///< At least one.
};

/// Throws an Error that begins with the file and the line. The files that a lesson opens are sought beside `file`.
[[nodiscard]] Lesson parse_lesson(std::string_view text, const std::filesystem::path& file);
[[nodiscard]] Lesson read_lesson(const std::filesystem::path& file);

}  // namespace gridlens
