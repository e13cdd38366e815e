#include "toolchain/confinement.hpp"

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens::toolchain {
namespace {

/// g++ writes its own in the first column, and moves a # that a macro made to the second.
bool is_made_directive(std::string_view line) {
    if (line.starts_with("#line ") || (line.size() > 2 && line.starts_with("# ") && std::isdigit(line[2] & 0x7f)))
        return false;
    const auto visible = [](unsigned char letter) { return std::isgraph(letter) != 0; };
    line.remove_prefix(std::ranges::find_if(line, visible) - line.begin());
    if (line.starts_with('#')) {
        const std::string_view rest = trim(line.substr(1));
        return !rest.starts_with("pragma") && !rest.starts_with("ident");
    }
    return line.starts_with("%:");
}

}  // namespace

void refuse_made_directives(const std::filesystem::path& folder) {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
        if (file.extension() != ".ii") continue;
        const std::string text = read_file(file);
        if (std::ranges::any_of(split(text, "\r\n"), is_made_directive))
            throw Error("a macro of this file makes a preprocessor directive, which a submission may not do", "source");
    }
}

}  // namespace gridlens::toolchain
