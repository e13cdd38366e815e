#include "ptx/shipped.hpp"

#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens {

bool read_shipped(CompiledSource& source) {
    const std::string stem = (data_directory() / "ptx" / source.name).string();
    if (!std::filesystem::exists(stem + ".resources")) return false;
    source.ptx = read_file(stem + ".ptx");
    source.ptx_as_written = read_file(stem + ".debug.ptx");
    const std::string table = read_file(stem + ".resources");
    for (const std::string_view line : split(table, "\n")) {
        const auto words = split(line, " ");  // The entry, an architecture, registers and shared bytes.
        if (words.size() != 4 || parse_number<int>(words[1]) != source.architecture) continue;
        source.shipped_resources[std::string(words[0])] = {parse_number<std::uint32_t>(words[2]).value_or(0),
                                                           parse_number<std::uint32_t>(words[3]).value_or(0)};
    }
    return true;
}

}  // namespace gridlens
