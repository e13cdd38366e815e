#include "ui/classroom/lesson_card.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/prose_text.hpp"

namespace gridlens::ui {
namespace {

constexpr float box_padding = 9;

/// What the card says at this moment.
struct Words {
    Prose title, text, question, answer, explanation;
    Colour tint = theme().accent;
    bool typed_guess = false;

    [[nodiscard]] float height(float size, float width) const {
        const float spacing = ImGui::GetStyle().ItemSpacing.y, inner = width - 2 * px(box_padding);
        float total = prose_height(title, size + 3, width) + spacing;
        for (const Prose* prose : {&text, &explanation})
            total += prose->empty() ? 0 : prose_height(*prose, size, width) + spacing;
        if (question.empty()) return total;
        return total + prose_height(question, size, inner) + prose_height(answer, size, inner) + 2 * px(box_padding) +
               2 * spacing + (typed_guess ? ImGui::GetFrameHeight() : 0);
    }
};

Paragraph verdict_of(const Player::Result& result) {
    const Span answer{.text = result.answer, .figure = true};
    if (result.right) return {{{.text = "Right: ", .term = true}, answer}};
    if (result.guess.empty()) return {{{.text = "Answer: ", .term = true}, answer}};
    return {{{.text = "Not "}, {.text = result.guess}, {.text = ", but "}, answer}};
}

Words words_of(Player& player) {
    const Step& step = player.step();
    Words words{.title = {{{{.text = step.title, .term = true}}}}};
    if (!player.revealed()) words.text = player.words(step.text);
    if (!step.question) return words;
    words.question = player.words(step.question->text);
    words.typed_guess = player.asking() && !step.question->place;
    if (!player.revealed()) return words;
    words.explanation = player.words(step.question->explanation);
    words.answer = {verdict_of({"…"})};
    if (const auto result = player.result()) {
        words.answer = {verdict_of(*result)};
        if (!result->guess.empty()) words.tint = result->right ? theme().good : theme().warning;
        landmark(fmt::format("answer {}", plain_text(words.answer)));
    }
    return words;
}

void draw_question(Classroom& classroom, const Words& words, float size) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, mix(theme().panel, words.tint, 0.13F));
    ImGui::PushStyleColor(ImGuiCol_Border, words.tint);
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(6));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(box_padding), px(box_padding)});
    ImGui::BeginChild("question", {}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_Borders);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor(2);
    const float width = ImGui::GetContentRegionAvail().x;
    draw_prose(words.question, size, width);
    if (!words.answer.empty()) draw_prose(words.answer, size, width);
    if (words.typed_guess) {
        ImGui::SetNextItemWidth(width);
        const bool entered = ImGui::InputTextWithHint("##guess", "Type a guess, then Enter", &classroom.typed,
                                                      ImGuiInputTextFlags_EnterReturnsTrue);
        landmark("guess");
        if (entered) classroom.player()->guess(std::string(trim(classroom.typed)));
    }
    ImGui::EndChild();
}

void draw_head(Context& context, Rect rect) {
    Player& player = *context.classroom.player();
    const Region region("lesson head", rect, {14, 4}, Region::fixed);
    caption(player.lesson().title, theme().muted, small_bold_font, px(34));
    align_right(px(24));
    const bool leave = icon_button("Leave the lesson", Icon::close);

    const std::size_t steps = player.lesson().steps.size();
    const float each = ImGui::GetContentRegionAvail().x / steps;
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(8));
    for (std::size_t i = 0; i < steps; ++i) {
        if (i > 0) ImGui::SameLine(0, 0);
        const std::string name = fmt::format("step {}", i + 1);
        if (ImGui::InvisibleButton(name.c_str(), {std::max(each, 1.F), px(14)})) player.go_to(i);
        landmark(name);
        hint(player.lesson().steps[i].title);
        const Rect mark{ImGui::GetItemRectMin() + ImVec2(0, px(4)), ImGui::GetItemRectMax() - ImVec2(px(3), px(5))};
        Pen(rect).fill(mark, i <= player.index() ? theme().accent : theme().field, 2);
    }
    if (leave) context.classroom.close(context);
}

void draw_foot(Context& context, Rect rect) {
    Classroom& classroom = context.classroom;
    const Player& player = *classroom.player();
    const Region region("lesson foot", rect, {14, 6}, Region::fixed);
    const auto command = [&](const char* label, const char* name, float width, bool lit) {
        const Disabled unavailable(!command_named(name).available(context));
        if (button(label, width, lit)) run_command(context, name);
        hint("Key: " + command_named(name).key_text());
    };
    command("Back", "Previous step", px(62), false);
    ImGui::SameLine();
    if (player.strayed() && player.problem().empty())
        return command("Return to the step", "Return to the step", -FLT_MIN, true);
    caption(fmt::format("{} of {}", player.index() + 1, player.lesson().steps.size()));
    align_right(px(104));
    if (!player.at_end()) return command(player.asking() ? "Reveal" : "Next", "Next step", px(104), true);

    const std::vector<LessonEntry>& library = classroom.library();
    const auto own = std::ranges::find(library, player.lesson().file, &LessonEntry::file);
    if (own == library.end() || own + 1 == library.end()) {
        if (button("Finish", px(104), true)) classroom.close(context);
        return;
    }
    const bool pressed = button("Next lesson", px(104), true);
    hint(own[1].title);
    if (pressed) classroom.open(context, own[1].file);
}

class LessonPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override { draw_lesson(context, rect); }
};

}  // namespace

void draw_lesson(Context& context, Rect rect) {
    Classroom& classroom = context.classroom;
    const Rect head = rect.cut_top(px(46)), foot = rect.cut_bottom(px(38));
    {
        const Region region("lesson", rect, {14, 2});
        const Words words = words_of(*classroom.player());
        const float width = ImGui::GetContentRegionAvail().x, room = ImGui::GetContentRegionAvail().y;
        int size = context.view.presenting ? 23 : 19;
        while (size > 16 && words.height(size, width) > room) --size;
        if (size < 18 || ImGui::GetScrollMaxY() > 0) landmark("lesson cramped", rect);

        if (!classroom.player()->problem().empty()) callout(classroom.player()->problem(), theme().error);
        draw_prose(words.title, size + 3, width);
        if (!words.text.empty()) draw_prose(words.text, size, width);
        if (!words.question.empty()) draw_question(classroom, words, size);
        if (!words.explanation.empty()) draw_prose(words.explanation, size, width);
    }
    // Each of these may close the lesson.
    draw_foot(context, foot);
    if (classroom.player()) draw_head(context, head);
}

void draw_lesson_offer(Context& context, Rect rect) {
    const std::string_view answer = banner(rect, "lesson offer", "New to CUDA, or teaching it?", theme().accent,
                                           {"Start the first lesson", "Not now"});
    if (answer.empty()) return;
    context.view.offer_lesson = false;
    const std::vector<LessonEntry>& library = context.classroom.library();
    if (answer != "Not now" && !library.empty()) context.classroom.open(context, library.front().file);
}

std::unique_ptr<Panel> lesson_panel() { return std::make_unique<LessonPanel>(); }

}  // namespace gridlens::ui
