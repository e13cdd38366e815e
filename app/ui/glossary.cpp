#include "ui/glossary.hpp"

#include "core/files.hpp"
#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {

const std::vector<Term>& glossary() {
    static const std::vector<Term> terms = [] {
        std::vector<Term> read;
        const std::string text = read_file(data_directory() / "assets" / "glossary.txt");
        for (const std::string_view line : split(text, "\n")) {
            const std::size_t colon = line.find(':');
            if (line.starts_with('#') || colon == std::string_view::npos) continue;
            read.push_back({std::string(line.substr(0, colon)), std::string(trim(line.substr(colon + 1)))});
        }
        return read;
    }();
    return terms;
}

void explain(std::string_view term) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip)) return;
    const std::string word = lower_case(term);
    for (const Term& entry : glossary()) {
        const std::string name = lower_case(entry.name);
        if (word == name || word == name + "s") tooltip(entry.meaning, entry.name);
    }
}

}  // namespace gridlens::ui
