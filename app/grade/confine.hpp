#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "grade/submissions.hpp"

// Keeps a submission from reading files that are not its own. This is the half that sees the text; directives that
// macros make are caught after the preprocessor, by toolchain::CompileRequest::confined.
namespace gridlens::grade {

/// What to include in place of a name in quotes; empty where that is none of the student's files.
using OwnHeader = std::function<std::optional<std::string>(const std::string& name)>;

/// Each directive that names a file, but for the student's own and the usual headers, becomes an #error. That needs no
/// knowledge of comments or #if: wherever the directive would have had no effect, the #error has none.
[[nodiscard]] std::string confined_text(std::string_view text, const OwnHeader& own_header);

/// Writes the source and what it includes, so confined, and returns the source's file. Only harmless letters of a
/// student's names reach the disk.
[[nodiscard]] std::filesystem::path stage_submission(const Submission& submission, const std::filesystem::path& folder);

/// Letters, digits, and dots, dashes and underscores within.
[[nodiscard]] std::string harmless_name(std::string_view name);

}  // namespace gridlens::grade
