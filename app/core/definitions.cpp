#include "core/definitions.hpp"

#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens {

std::vector<Definition> read_definitions(const std::filesystem::path& file) {
    std::vector<Definition> definitions;
    const std::string text = read_file(file);
    for (const std::string_view line : split(text, "\n")) {
        const std::size_t colon = line.find(':');
        if (line.starts_with('#') || colon == std::string_view::npos) continue;
        definitions.push_back({std::string(line.substr(0, colon)), std::string(trim(line.substr(colon + 1)))});
    }
    return definitions;
}

}  // namespace gridlens
