#include "ui/classroom/exercise_card.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/platform.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/prose_text.hpp"

namespace gridlens::ui {
namespace {

constexpr float task_points = 17;

/// A tick, a cross or a ring, so that it does not rest on its hue.
void draw_state(const Pen& pen, ImVec2 centre, Check::State state) {
    const auto at = [&](float x, float y) { return centre + ImVec2(px(x), px(y)); };
    if (state == Check::State::passed) {
        pen.path(std::array{at(-5, 0), at(-1.5F, 4), at(5, -4)}, theme().good, 2);
    } else if (state == Check::State::failed) {
        pen.path(std::array{at(-4, -4), at(4, 4)}, theme().error, 2);
        pen.path(std::array{at(4, -4), at(-4, 4)}, theme().error, 2);
    } else {
        pen.circle(centre, 4, theme().muted, 1);
    }
}

void draw_paragraphs(const Exercise::Paragraphs& paragraphs) {
    Prose prose(paragraphs.size());
    std::ranges::transform(paragraphs, prose.begin(), parse_paragraph);
    prose = filled_in(std::move(prose), [](const std::string& name) { return "{" + name + "}"; });
    if (!prose.empty()) draw_prose(prose, task_points, ImGui::GetContentRegionAvail().x);
}

/// The task and its hints, beside each size and budget with its state.
class ExercisePanel : public Panel {
public:
    [[nodiscard]] std::string badge(const Context& context) const override {
        const std::vector<Check>& checks = context.classroom.attempt()->checks();
        return fmt::format("{}/{}", std::ranges::count(checks, Check::State::passed, &Check::state), checks.size());
    }

    void draw(Context& context, Rect rect) override {
        Attempt& attempt = *context.classroom.attempt();
        const Rect foot = rect.cut_bottom(px(38));
        draw_checks(attempt, rect.cut_right(std::floor(std::min(rect.width() * 0.42F, px(230)))));
        draw_task(attempt, rect);
        draw_buttons(context, attempt, foot);  // Last, since it may close the exercise.
    }

private:
    void draw_task(const Attempt& attempt, Rect rect) {
        const Exercise& exercise = attempt.exercise();
        const Region region("task", rect, {14, 8});
        wrapped(exercise.title, theme().text, bold_font);
        draw_paragraphs(exercise.task);
        for (std::size_t i = 0; i < std::min(attempt.progress().hints, exercise.hints.size()); ++i) {
            heading(fmt::format("Hint {}", i + 1));
            landmark(fmt::format("hint {}", i + 1));
            draw_paragraphs(exercise.hints[i]);
        }
        if (std::exchange(to_newest_hint_, false)) ImGui::SetScrollHereY(1);
    }

    static void draw_checks(Attempt& attempt, Rect rect) {
        const Region region("checks", rect, {6, 8});
        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(1));
        for (std::size_t i = 0; i < attempt.checks().size(); ++i) {
            const Check& check = attempt.checks()[i];
            if (i == 0) heading("Sizes");
            if (i == attempt.exercise().sizes.size()) heading("Budgets");
            const std::string figures = check.figures.empty() ? attempt.bound_of(i) : check.figures;
            ImGui::PushID(static_cast<int>(i));
            const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.F), px(figures.empty() ? 22 : 39)};
            const bool clicked = ImGui::InvisibleButton("check", size);
            ImGui::PopID();
            landmark(fmt::format("{} {}", name_of(check.state), check.name));
            hint(!check.reasons.empty()                ? check.reasons[0].text()
                 : i < attempt.exercise().sizes.size() ? check.name
                                                       : "Counted at the largest size, once every size passes");
            const Rect row = item_rect();
            const Pen pen(row);
            if (attempt.shown() == i || ImGui::IsItemHovered()) pen.fill(row, theme().field, 4);
            draw_state(pen, row.min + ImVec2(px(12), px(11)), check.state);
            const float room = row.width() - px(28);
            pen.text(row.min + ImVec2(px(26), px(2)), shortened(check.name, small_font, room), theme().text);
            pen.text(row.min + ImVec2(px(26), px(19)), shortened(figures, small_font, room), theme().muted);
            if (clicked) attempt.show(i);
        }
        ImGui::PopStyleVar();
    }

    void draw_buttons(Context& context, Attempt& attempt, Rect rect) {
        const Region region("exercise foot", rect, {14, 6}, Region::fixed);
        {
            const Disabled spent(attempt.progress().hints >= attempt.exercise().hints.size());
            to_newest_hint_ = button("Hint");
            attempt.progress().hints += to_newest_hint_;
        }
        ImGui::SameLine();
        if (button("Start over")) attempt.start_over();
        hint("Back to the starter. 'Restore my edit' brings your work back");
        ImGui::SameLine();
        if (button("Hand in…")) ask_to_hand_in(context);
        hint("Saves a copy of your work, to send to your teacher");

        const std::vector<ExerciseEntry>& all = context.classroom.exercises();
        auto next = std::ranges::find(all, attempt.exercise().file, &ExerciseEntry::file);
        if (next != all.end())
            next =
                std::find_if(next + 1, all.end(), [](const auto& each) { return !in_browser || !each.needs_compiler; });
        const bool goes_on = all_passed(attempt.checks()) && next != all.end();
        const char* label = goes_on ? "Next exercise" : attempt.judging() ? "Checking…" : "Check";
        align_right(button_width(label) + px(28) + ImGui::GetStyle().ItemSpacing.x);
        bool pressed = false;
        {
            const Disabled busy(attempt.judging());
            pressed = button(label, 0, goes_on);
        }
        ImGui::SameLine();
        if (icon_button("Leave the exercise", Icon::close)) return context.classroom.close(context);
        if (pressed) goes_on ? context.classroom.open(context, next->file) : attempt.judge();
    }

    static void ask_to_hand_in(Context& context) {
        context.files.ask({"Save a copy to hand in",
                           {".cu"},
                           context.classroom.attempt()->exercise().name + ".cu",
                           [&context](const std::filesystem::path& path) {
                               try {
                                   if (const Document* work = context.editor.document()) work->save_copy(path);
                                   context.workspace.notice = {"Saved " + path.string()};
                               } catch (const Error& error) {
                                   context.workspace.notice = {error.what(), true};
                               }
                           }});
    }

    bool to_newest_hint_ = false;
};

}  // namespace

void draw_exercise_list(Context& context) {
    const Attempt* attempt = context.classroom.attempt();
    std::filesystem::path chosen;
    for (const ExerciseEntry& entry : context.classroom.exercises()) {
        const auto progress = context.settings.exercises.find(entry.key);
        const bool begun = progress != context.settings.exercises.end();
        const Disabled impossible(in_browser && entry.needs_compiler);
        ImGui::PushID(entry.file.string().c_str());
        if (choice(entry.title, attempt && attempt->exercise().file == entry.file,
                   begun                  ? (progress->second.solved ? "solved" : "begun")
                   : entry.needs_compiler ? (in_browser ? "needs nvcc" : "")
                                          : "no compiler needed")) {
            chosen = entry.file;
        }
        ImGui::PopID();
        hint(entry.problem.empty() ? entry.summary : entry.problem);
    }
    if (!chosen.empty()) context.classroom.open(context, chosen);
}

std::unique_ptr<Panel> exercise_panel() { return std::make_unique<ExercisePanel>(); }

}  // namespace gridlens::ui
