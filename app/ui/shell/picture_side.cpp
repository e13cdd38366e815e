#include <algorithm>
#include <cmath>

#include "ui/classroom/exercise_card.hpp"
#include "ui/editor/code_excerpt.hpp"
#include "ui/shell/bars.hpp"
#include "ui/shell/desk.hpp"
#include "ui/shell/playhead.hpp"
#include "ui/shell/standing.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

/// Side by side where there is room, or else as a list.
void choose_view(Context& context, Place place, Rect rect) {
    const std::vector<const PanelKind*> stack = context.stack();
    std::vector<const PanelKind*> kinds;
    std::vector<std::string_view> labels;
    std::size_t chosen = SIZE_MAX;
    float width = 0;
    for (const PanelKind& kind : panel_kinds()) {
        const bool shown = std::ranges::count(stack, &kind) > 0;
        if (kind.place != place || !(shown || kind.is_offered(context))) continue;
        if (shown) chosen = kinds.size();
        kinds.push_back(&kind);
        width += segment_width(labels.emplace_back(kind.tab()));
    }
    if (kinds.size() < 2) return;
    const Region region("views", rect, {0, 5}, Region::fixed);
    if (width <= rect.width()) {
        if (segments(labels, chosen, "tab ")) context.show(kinds[chosen]->name);
    } else if (begin_choices("view", chosen < labels.size() ? labels[chosen] : "View",
                             std::min(rect.width(), px(124)))) {
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            if (choice(labels[i], i == chosen)) context.show(kinds[i]->name);
        }
        ImGui::EndCombo();
    }
}

void draw_place_bar(Context& context, Rect strip) {
    Pen(strip).fill(Rect(strip).cut_bottom(px(1)), theme().border);
    const Place place = context.place();
    const std::vector<const PanelKind*> stack = context.stack();
    strip.cut_left(px(4));
    for (const PlaceLabel& each : place_labels) {
        if (tab(strip, "place", each.name, each.place == place && !stack.empty(), bold_font)) context.go_to(each.place);
        hint(each.question);
    }
    strip.cut_left(px(10));
    if (place == Place::block) {
        draw_variable_bar(context, strip);
    } else if (std::ranges::any_of(stack, &PanelKind::coloured)) {
        draw_colour_bar(context, strip);
    }
    strip.cut_right(px(8));
    choose_view(context, place, strip);
}

/// The Inspector stands beside a picture, and under what needs the whole width.
void draw_stack(Context& context, Panels& panels, Rect rect) {
    const std::vector<const PanelKind*> stack = context.stack();
    const PanelKind& first = *stack.front();
    Rect lower, inspector;
    if (stack.size() > 1) {
        lower = rect.cut_bottom(std::round(rect.height() * (context.view.asked.empty() ? 0.52F : 0.44F)));
        Pen(rect).fill(Rect(rect).cut_bottom(px(3)), theme().window);
        rect.cut_bottom(px(3));
    }
    const bool narrow = rect.width() < px(context.workspace.pinned() ? 1100 : 600);
    if (first.place == Place::grid && (!narrow || stack.size() > 1)) {
        inspector = split_off("right splitter", rect, &Rect::cut_right, context.settings.right, 222, 0.36F);
    } else if (first.place == Place::grid || first.coloured || first.under_picture) {
        inspector = rect.cut_bottom(std::clamp(rect.height() - px(400), px(80), px(150)));
        Pen(inspector).fill(Rect(inspector).cut_top(px(1)), theme().border);
    }
    panels.draw(context, first, rect);
    if (stack.size() > 1) panels.draw(context, *stack[1], lower);
    // Last, since it shows what the others found under the pointer.
    if (inspector.width() > 0) panels.draw(context, panel_named("Inspector"), inspector);
}

}  // namespace

void draw_picture_side(Context& context, Panels& panels, Rect rect) {
    if (context.view.code_only || !context.code_in_sight()) draw_code_excerpt(context, rect);
    if (context.view.code_only) return;
    draw_problem(context, rect);
    draw_exercise_band(context, rect);
    offer_program(context, rect);
    if (awaits_kernel(context.workspace) && !context.showing("Program")) return offer_kernels(context, rect);
    draw_place_bar(context, rect.cut_top(px(bar_height)));
    if (std::ranges::any_of(context.stack(), &PanelKind::timed))
        draw_play_bar(context, rect.cut_bottom(px(bar_height)));
    draw_stack(context, panels, rect);
}

}  // namespace gridlens::ui
