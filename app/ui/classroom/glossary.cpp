#include "ui/classroom/glossary.hpp"

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

void explain(std::string_view term) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip)) return;
    if (const Definition* entry = find_term(term)) tooltip(entry->meaning, entry->name);
}

}  // namespace gridlens::ui
