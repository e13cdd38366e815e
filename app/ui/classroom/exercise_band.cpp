#include <fmt/format.h>

#include <algorithm>

#include "run/trials.hpp"
#include "ui/classroom/exercise_card.hpp"
#include "ui/editor/finding_place.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

/// Returns where its links begin.
ImVec2 draw_band(Rect& rect, Colour colour, const std::string& title, std::string_view message) {
    const float width = rect.width() - px(28);
    const std::string words = shortened(message, small_font, 2.8F * width);
    const Rect band = rect.cut_top(px(34) + (words.empty() ? 0 : paragraph_size(words, small_font, width).y + px(2)));
    const Pen pen(band);
    pen.fill(band, mix(theme().panel, colour, 0.15F));
    pen.text(band.min + ImVec2(px(14), px(7)), shortened(title, small_bold_font, width - px(words.empty() ? 0 : 220)),
             colour, small_bold_font);
    pen.paragraph(band.min + ImVec2(px(14), px(28)), words, theme().text, small_font, width);
    if (words != message && pointer_in(band)) tooltip(message);
    landmark("exercise " + title, band);
    return {band.max.x, band.min.y + px(7)};
}

bool link_before(ImVec2& at, const char* words) {
    at.x -= text_size(words, small_font).x + px(14);
    ImGui::SetCursorScreenPos(at);
    return link(words, words);
}

}  // namespace

void draw_exercise_band(Context& context, Rect& rect) {
    const Attempt* attempt = context.classroom.attempt();
    if (!attempt || !attempt->shown() || context.workspace.problem()) return;
    if (all_passed(attempt->checks())) {
        draw_band(rect, theme().good,
                  attempt->exercise().budgets.empty() ? "Solved: right at every size"
                                                      : "Solved: right at every size, and within budget",
                  "");
        return;
    }
    const Check& check = attempt->checks()[*attempt->shown()];
    if (check.reasons.empty()) return;
    const Reason& reason = check.reasons[0];
    ImVec2 links = draw_band(rect, theme().error, fmt::format("{} at {}", reason.kind, reason.size), reason.message);

    const Run& run = *context.workspace.current();
    const std::vector<Finding> findings = run.findings();
    const auto finding = std::ranges::find_if(findings, fails_a_trial);
    if (finding == findings.end()) {
        if (link_before(links, "Show the traffic")) context.show("Speed");
        if (reason.line > 0 && link_before(links, "Show the line")) context.view.line = reason.line;
        return;
    }
    const bool has_thread = thread_of(*finding, run.capture()).has_value();
    if (has_thread && link_before(links, "Step through")) {
        point_at(context, run, *finding);
        step_through(context, *finding);
    }
    if ((has_thread || element_of(*finding, run.capture())) &&
        link_before(links, has_thread ? "Show the thread" : "Show the element")) {
        point_at(context, run, *finding);
        context.show(finding->kind == FindingKind::wrong_result ? "Result" : "Data");
    }
}

}  // namespace gridlens::ui
