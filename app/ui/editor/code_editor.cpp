#include "ui/editor/code_editor.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

constexpr std::size_t longest_line = 2000;

ImVec2 padding() { return {px(4), px(4)}; }

}  // namespace

void CodeEditor::read(const std::string& bytes) {
    if (bytes == bytes_ && measured_at_ == line_height()) return;
    bytes_ = bytes;
    text_ = readable(bytes);
    measured_at_ = line_height();
    lines_.clear();
    bool in_comment = false;
    for (const std::string_view line : split(text_, "\n")) {
        lines_.push_back({static_cast<std::size_t>(line.data() - text_.data()), line.size(), in_comment});
        if (line.find('*') != std::string_view::npos) static_cast<void>(tokens_of(line, in_comment));
    }
    widest_ = text_size(text_, font_).x;
}

void CodeEditor::choose_font(float width) {
    float widest = 1;
    for (const std::string_view line : split(text_, "\n"))
        widest = std::max(widest, text_size(line.substr(0, line.find("//")), code_font).x);
    const float fits = std::floor(code_font.size * (width - px(44)) / widest);
    font_.size = fits < 13 ? 15 : std::min(fits, 18.F);
}

void CodeEditor::draw(Rect rect, std::string& text, const std::string& identity, const Look& look) {
    read(text);
    // Not while typing, when the lines would move under the cursor.
    if (std::exchange(font_for_, {identity, rect.width()}) != std::pair(identity, rect.width()))
        choose_font(rect.width());
    read(text);
    Pen(rect).fill(rect, theme().canvas);
    const Rect gutter =
        rect.cut_left(text_size(fmt::to_string(std::max<std::size_t>(lines_.size(), 10)), font_).x + px(24));
    const Rect counts = rect.cut_right(look.counts ? CountColumns(look.marks).width() : 0);
    float top = 0;
    {
        const Region region("text", rect, {}, ImGuiWindowFlags_HorizontalScrollbar);
        const ImVec2 origin = ImGui::GetCursorScreenPos() + padding();
        const ImRect inside = ImGui::GetCurrentWindow()->InnerRect;
        landmark("editor", {inside.Min, inside.Max});
        top = origin.y;
        ImGui::PushID(identity.c_str());
        draw_field(text, inside.GetSize(), look.read_only);
        ImGui::PopID();
        draw_code_lines({inside.Min, inside.Max}, origin, look);
        if (const int line = std::exchange(wanted_line_, 0); line > 0) {
            const float y = padding().y + (line - 1) * line_height(), seen = y - ImGui::GetScrollY();
            if (std::exchange(at_top_, false))
                ImGui::SetScrollY((line - 1) * line_height());
            else if (seen < 0 || seen > inside.GetHeight() - 3 * line_height())
                ImGui::SetScrollY((line - std::floor(inside.GetHeight() / 3 / line_height())) * line_height());
        }
    }
    draw_margins(gutter, counts, top, look);
}

/// The field is as large as its text, and the window around it scrolls: the field itself has no way to scroll across.
void CodeEditor::draw_field(std::string& text, ImVec2 room, bool read_only) {
    const ImGuiID id = ImGui::GetID("##code");
    // In the field, Esc would take back all that has been typed.
    if (ImGui::GetActiveID() == id && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClearActiveID();

    const UseFont use(font_);
    ImGui::PushStyleColor(ImGuiCol_Text, 0);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, padding());
    const ImVec2 needed{widest_ + px(28), (lines_.size() + 2) * line_height()};
    std::string typed = text_;
    ImGui::InputTextMultiline("##code", &typed, ImMax(needed, room),
                              ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoHorizontalScroll |
                                  (read_only ? ImGuiInputTextFlags_ReadOnly : 0));
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    if (typed != text_) text = as_bytes(typed);
    read(text);

    const ImGuiInputTextState* state = ImGui::GetActiveID() == id ? ImGui::GetInputTextState(id) : nullptr;
    const int cursor = state ? std::min<int>(state->GetCursorPos(), text_.size()) : -1;
    if (std::exchange(cursor_, cursor) == cursor || !state) return;
    line_ = std::ranges::upper_bound(lines_, static_cast<std::size_t>(cursor), {}, &Line::start) - lines_.begin();
    const std::size_t start = lines_[line_ - 1].start;
    const ImVec2 at{text_size(std::string_view(text_).substr(start, cursor - start), font_).x,
                    (line_ - 1) * line_height()};
    const ImVec2 reach = at + ImVec2(px(24), 2 * line_height()) - room;
    ImGui::SetScrollX(std::min(std::max(ImGui::GetScrollX(), reach.x), at.x));
    ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), reach.y), at.y));
}

std::pair<int, int> CodeEditor::visible_lines(Rect view, float top) const {
    const auto line_at = [&](float y) { return static_cast<int>((y - top) / line_height()) + 1; };
    return {std::max(line_at(view.min.y), 1), std::min<int>(line_at(view.max.y), lines_.size()) + 1};
}

Colour CodeEditor::tint_of(int line, const Look& look) const {
    const auto notes = look.marks.notes.find(line);
    const bool marked = line == look.marked_line;
    if (notes != look.marks.notes.end())
        return with_alpha(colour_of(notes->second[0].severity), marked ? 0.28F : 0.12F);
    return marked ? with_alpha(theme().accent, 0.24F) : line == line_ ? with_alpha(theme().muted, 0.1F) : 0;
}

void CodeEditor::draw_code_lines(Rect view, ImVec2 origin, const Look& look) const {
    const Pen pen(view);
    const auto [first, end] = visible_lines(view, origin.y);
    for (int number = first; number < end; ++number) {
        const Line& line = lines_[number - 1];
        const float y = origin.y + (number - 1) * line_height();
        pen.fill({{view.min.x, y}, {view.max.x, y + line_height()}}, tint_of(number, look));
        const std::string_view code = std::string_view(text_).substr(line.start, std::min(line.length, longest_line));
        draw_code(pen, {origin.x, y}, code, line.in_comment, font_, look.language);
        const Rect row{{view.min.x, y}, {view.max.x, y + line_height()}};
        if (look.lit.first > 0 && (number < look.lit.first || number > look.lit.last))
            pen.fill(row, with_alpha(theme().canvas, 0.6F));
        draw_remark(pen, row, origin.x + text_size(code.substr(0, code.find("  //")), font_).x, number, look);
        if (number != look.marks.barrier_before) continue;
        for (int dash = 0; px(10) * dash < row.width(); ++dash)
            pen.line({row.min.x + px(10) * dash, y}, {row.min.x + px(10) * dash + px(6), y}, theme().error, 2);
        landmark(fmt::format("barrier missing before line {}", number), row);
    }
}

/// It covers a comment, and on the marked line the end of the code too.
void CodeEditor::draw_remark(const Pen& pen, Rect row, float code_end, int number, const Look& look) const {
    const auto notes = look.marks.notes.find(number);
    const bool valued = look.marks.values.contains(number);
    if (!valued && notes == look.marks.notes.end()) return;
    const LineNote* note = valued ? nullptr : notes->second.data();
    const std::string& words = valued                      ? look.marks.values.at(number)
                               : note->title == "compiler" ? note->message
                                                           : note->title;
    if (valued) landmark(fmt::format("line {}: {}", number, words), row);
    const Font font{Face::regular, font_.size};
    const float room =
        std::max(row.max.x - code_end - px(20), valued && number == look.marked_line ? row.width() / 2 : 0);
    if (room < px(48)) return;
    const std::string shown = shortened(words, font, room);
    row.min.x = std::min(code_end + px(8), row.max.x - text_size(shown, font).x - px(12));
    for (const Colour ground : {theme().canvas, tint_of(number, look)}) pen.fill(row, ground);
    pen.text({row.min.x + px(6), row.min.y}, shown, note ? colour_of(note->severity) : theme().good, font);
}

void CodeEditor::draw_margins(Rect gutter, Rect counts, float top, const Look& look) const {
    const CountColumns columns(look.marks);
    const Pen pen({gutter.min, counts.max});
    if (counts.width() > 0) pen.fill(counts, mix(theme().canvas, theme().panel, 0.6F));
    const auto [first, end] = visible_lines(gutter, top);
    for (int number = first; number < end; ++number) {
        const float y = top + (number - 1) * line_height();
        const Rect left{{gutter.min.x, y}, {gutter.max.x, y + line_height()}},
            right{{counts.min.x, y}, {counts.max.x, left.max.y}};
        for (const Rect part : {left, right}) pen.fill(part, tint_of(number, look));
        pen.text({left.max.x - px(6), y}, fmt::to_string(number),
                 number == line_ ? theme().text : with_alpha(theme().muted, 0.7F), font_, {1, 0});
        if (look.counts) columns.draw_line(right, number);
        if (number == look.marked_line) landmark(fmt::format("marked line {}", number), left);
        if (!look.marks.notes.contains(number)) continue;

        const std::vector<LineNote>& notes = look.marks.notes.at(number);
        draw_severity(pen, {left.min.x + px(9), left.centre().y}, notes[0].severity);
        for (const LineNote& note : notes) {
            landmark(fmt::format("line {} {}", number, note.title), left);
            if (pointer_in(left) && gutter.contains(ImGui::GetMousePos())) tooltip(note.message, note.title);
        }
    }
}

}  // namespace gridlens::ui
