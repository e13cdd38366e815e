#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Where nvcc with g++ differs from nvcc with Visual Studio's cl.exe. linux/ and windows/ define it.
namespace gridlens::toolchain::host {

using Pairs = std::vector<std::pair<std::string, std::string>>;

/// The name of a program's file.
[[nodiscard]] std::string program_file(std::string_view name);

/// Where the CUDA Toolkit's installer puts nvcc.
[[nodiscard]] std::filesystem::path usual_nvcc();
/// Where nvcc has been sought, for a message that it was not found.
extern const std::string_view places_tried;
/// Throws an Error where nvcc cannot run from the folder that it is in.
void check_place(const std::filesystem::path& nvcc);

/// The arguments that choose nvcc's host compiler and set it up.
[[nodiscard]] std::vector<std::string> compiler_arguments(const std::filesystem::path& nvcc);
/// The variables that keep nvcc's temporary files in `scratch`, and its messages in English.
[[nodiscard]] std::map<std::string, std::string> variables(const std::filesystem::path& scratch);
/// Words of nvcc's that lay the blame on the host compiler, each with what to do.
[[nodiscard]] Pairs compiler_faults();

/// The name of a source with nothing in it, which may be made in `folder`.
[[nodiscard]] std::string empty_source(const std::filesystem::path& folder);

/// What a tool wrote, as UTF-8 with \n at the ends of lines.
[[nodiscard]] std::string plain_text(std::string written);
/// Text of the same length, in which a file's name has one spelling.
[[nodiscard]] std::string comparable(std::string text);
/// The file that a word of a make rule names.
[[nodiscard]] std::string unescaped(std::string_view word);
/// What to call a source of this name in a #line.
[[nodiscard]] std::string line_name(std::string name);

struct Includes {
    std::vector<std::string> arguments;  ///< For nvcc.
    Pairs names;                         ///< Each staged name with the user's, in the order in which to replace them.
};
/// Lets the `source` in `stage` see the macros of the file `defines` there, and the headers of `folders`, the first of
/// which is the source's own.
[[nodiscard]] Includes stage_includes(const std::filesystem::path& stage, const std::filesystem::path& source,
                                      const std::filesystem::path& defines,
                                      const std::vector<std::filesystem::path>& folders);

}  // namespace gridlens::toolchain::host
