#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Each target hands any bytes to one parser, and then uses the result as the program would.
// It may throw an Error; any other exception, a crash or a hang is a bug.
namespace gridlens::fuzz {

/// PTX, and the same text as CUDA source.
void ptx(std::string_view input);
/// The bytes of DWARF's abbreviations, then "INFO", then those of its entries.
void debug_info(std::string_view input);

void csv(std::string_view input);
void npy(std::string_view input);
/// A JPEG, or a PNG as sealed_png takes it.
void picture(std::string_view input);

/// A zip's entries, each as a line "=== NAME" and its contents, so that a change gets past the checksums.
/// Any other input is taken as the file itself.
void capture(std::string_view input);
void lesson(std::string_view input);
/// With its formulas, and the same text as a submission.
void exercise(std::string_view input);

/// The part of a page's address after its #, with nothing escaped.
void link(std::string_view input);
/// A command line, with spaces between its words. Nothing is run.
void options(std::string_view input);
/// The name of a kernel in arguments.cu, after "bare " for its PTX alone; then a line NAME=VALUE for each argument.
void arguments(std::string_view input);

/// Puts the contents in a file of that name, in a folder that lasts as long as the process.
std::filesystem::path scratch_file(const std::string& name, std::string_view contents);

}  // namespace gridlens::fuzz
