#include "ptx/shipped.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens {

bool read_shipped(CompiledSource& source, const std::string& stem) {
    const std::filesystem::path folder = data_directory();
    if (!exists(folder / (stem + ".resources"))) return false;
    source.ptx = read_file(folder / (stem + ".ptx"));
    source.ptx_as_written = read_file(folder / (stem + ".debug.ptx"));
    const std::string table = read_file(folder / (stem + ".resources"));
    for (const std::string_view line : split(table, "\n")) {
        const auto words = split(line, " ");  // The entry, an architecture, registers and shared bytes.
        if (words.size() != 4 || parse_number<int>(words[1]) != source.architecture) continue;
        source.shipped_resources[std::string(words[0])] = {parse_number<std::uint32_t>(words[2]).value_or(0),
                                                           parse_number<std::uint32_t>(words[3]).value_or(0)};
    }
    return true;
}

std::string resources_line(const std::string& entry, int architecture, KernelResources resources) {
    return fmt::format("{} {} {} {}\n", entry, architecture, resources.registers, resources.shared_bytes);
}

}  // namespace gridlens
