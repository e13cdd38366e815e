#include "ui/widgets/widgets.hpp"

#include <algorithm>
#include <cmath>

#include "lesson/glossary.hpp"

namespace gridlens::ui {
Rect item_rect() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

Region::Region(const char* id, Rect rect, ImVec2 padding_points, ImGuiWindowFlags flags) {
    // ImGui has no empty window, so one that should be goes where nothing of it shows.
    ImGui::SetCursorScreenPos(rect.width() < 1 || rect.height() < 1 ? -rect.size() - ImVec2(8, 8) : rect.min);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(padding_points.x), px(padding_points.y)});
    ImGui::BeginChild(id, {std::max(rect.width(), 1.F), std::max(rect.height(), 1.F)},
                      ImGuiChildFlags_AlwaysUseWindowPadding, flags);
    ImGui::PopStyleVar();
}

Rect begin_screen(ImGuiWindowFlags flags) {
    const Rect rect{{}, ImGui::GetIO().DisplaySize};
    ImGui::SetNextWindowPos(rect.min);
    ImGui::SetNextWindowSize(rect.size());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("gridlens", nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | Region::fixed);
    ImGui::PopStyleVar(2);
    return rect;
}

std::string shortened(std::string_view text, Font font, float width) {
    text = text.substr(0, text.find('\n'));
    if (text.empty() || text_size(text, font).x <= width) return std::string(text);
    const char* end = nullptr;
    face_of(font)->CalcTextSizeA(px(font.size), std::max(width - px(font.size * 0.7F), 1.F), 0, text.data(),
                                 text.data() + text.size(), &end);
    return std::string(text.substr(0, end - text.data())) + "…";
}

void text(std::string_view words, Colour colour, Font font) {
    const UseFont use(font);
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(words.data(), words.data() + words.size());
    if (current_svg() && ImGui::IsItemVisible())
        note_paragraph(item_rect().min, words, colour, font, item_rect().width() + 1);
    ImGui::PopStyleColor();
}

void wrapped(std::string_view words, Colour colour, Font font) {
    ImGui::PushTextWrapPos();
    text(words, colour, font);
    ImGui::PopTextWrapPos();
}

void caption(std::string_view words, Colour colour, Font font, float reserve) {
    const std::string shown = shortened(words, font, ImGui::GetContentRegionAvail().x - reserve);
    ImGui::Dummy({text_size(shown, font).x, ImGui::GetFrameHeight()});
    Pen(item_rect().inset(-1))
        .text({item_rect().min.x, item_rect().centre().y}, shown, ImGui::GetColorU32(colour), font, left_middle);
    if (shown != words) hint(words);
}

void heading(std::string_view words) {
    ImGui::Dummy({0, px(1)});
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    text(words, theme().text, small_bold_font);
    explain(words);
    const float y = std::round(item_rect().centre().y) + 1, left = item_rect().max.x + px(8);
    if (const Rect rule{{left, y}, {right, y + px(1)}}; left < right) Pen(rule).fill(rule, theme().border);
}

void callout(std::string_view words, Colour colour) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(9), px(6)});
    ImGui::BeginChild(ImGui::GetID(words.data(), words.data() + words.size()), {},
                      ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    const Rect plate{ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()};
    Pen(plate).fill(plate, mix(theme().panel, colour, 0.14F), 5);
    wrapped(words, colour);
    ImGui::EndChild();
}

void placeholder(Rect rect, std::string_view words) {
    const float width = std::min(rect.width() - px(40), px(520));
    Pen(rect).paragraph(rect.centre() - paragraph_size(words, body_font, width) / 2, words, theme().muted, body_font,
                        width);
}

void tooltip(std::string_view words, std::string_view title) {
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    if (ImGui::BeginTooltip()) {
        if (!title.empty()) text(title, theme().accent, small_bold_font);
        ImGui::PushTextWrapPos(px(340));
        text(words, theme().text, small_font);
        landmark("tooltip");
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
    ImGui::PopStyleVar();
}

void hint(std::string_view words) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip) && !ImGui::IsItemActive()) tooltip(words);
}

void explain(std::string_view term) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip)) return;
    if (const Definition* entry = find_term(term)) tooltip(entry->meaning, entry->name);
}

void align_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.F));
}

}  // namespace gridlens::ui
