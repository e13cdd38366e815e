#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/classroom/lesson_card.hpp"
#include "ui/shell/bars.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/desk.hpp"
#include "ui/widgets/form.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr Font strip_font{Face::bold, 26};
constexpr float gap = 3;

/// Cuts a part off one side, with a line between it and the rest.
Rect part_of(Rect& rect, Rect (Rect::*cut)(float), float size) {
    const Rect part = (rect.*cut)(std::round(size)), line = (rect.*cut)(px(gap));
    Pen(line).fill(line, theme().window);
    return part;
}

/// Grid and block in large figures, which can be changed for a question from the room.
void draw_launch_strip(Context& context, Rect rect) {
    Workspace& workspace = context.workspace;
    if (!workspace.current()) return;
    const Run& run = *workspace.current();
    const Capture& capture = run.capture();
    const Region region("launch strip", rect, {14, 6}, Region::fixed);
    const UseFont font(strip_font);
    Setup setup = workspace.setup();
    const bool own = setup.source == run.setup.source;
    const int axes = std::max({capture.launch.grid.rank(), capture.launch.block.rank(), 2});

    const auto extent = [&](const char* name, const char* label, std::optional<Dim3>& asked, Dim3 last) {
        ImGui::SameLine(0, px(20));
        caption(label, theme().text, {Face::regular, 22});
        explain(name);
        ImGui::SameLine();
        Dim3 shown = own ? asked.value_or(last) : last;
        // A recording cannot change, but its figures must stay as legible.
        ImGui::PushStyleVar(ImGuiStyleVar_DisabledAlpha, 1);
        const Disabled fixed(!own || !run.repeatable());
        if (drag_extent(name, shown, px(axes == 3 ? 64 : 80) * axes, axes)) asked = shown;
        ImGui::PopStyleVar();
    };
    caption(shortened(capture.kernel.name, strip_font, px(axes == 3 ? 130 : 200)), theme().accent, strip_font);
    extent("grid", "Grid", setup.grid, capture.launch.grid);
    extent("block", "Block", setup.block, capture.launch.block);
    if (setup.grid != workspace.setup().grid) setup.fit = false;

    if (!context.classroom.asking()) {
        const std::uint64_t idle = capture.idle_threads();
        const std::string counts =
            counted(capture.launch.threads(), "thread") + (idle > 0 ? fmt::format(", {} idle", with_commas(idle)) : "");
        align_right(text_size(counts, title_font).x + 1);
        caption(counts, theme().text, title_font);
    }
    if (setup != workspace.setup()) workspace.change(std::move(setup));
}

/// What stands in for the tabs.
void draw_view_bar(Context& context, Rect rect) {
    Pen(rect).fill(Rect(rect).cut_bottom(px(1)), theme().border);
    const PanelKind& first = chosen_in(context.settings, context.view.dock_maximised ? Place::dock : Place::centre);
    {
        const Region region("views", rect.cut_left(px(146)), {10, 5}, Region::fixed);
        if (begin_choices("view", first.name, px(126))) {
            for (const std::string_view name : view_names) {
                if (choice(name, context.showing(name))) context.show_only({std::string(name)});
            }
            ImGui::EndCombo();
        }
    }
    if (first.coloured || context.showing("Timeline")) draw_colour_bar(context, rect.cut_left(px(206)));
    rect.cut_right(px(8));
    draw_play_bar(context, rect.cut_right(px(360)));
}

void draw_problem(const Workspace& workspace, Rect& rect) {
    if (!workspace.problem()) return;
    const Rect band = rect.cut_top(px(34));
    const Pen pen(band);
    pen.fill(band, mix(theme().panel, theme().error, 0.16F));
    pen.text({band.min.x + px(14), band.centre().y},
             shortened(workspace.problem()->what(), bold_font, band.width() - px(28)), theme().error, bold_font,
             left_middle);
    landmark("problem", band);
}

}  // namespace

void draw_presenting(Context& context, Panels& panels, Rect rect) {
    draw_launch_strip(context, part_of(rect, &Rect::cut_top, px(46)));
    draw_problem(context.workspace, rect);
    if (context.classroom.player()) draw_lesson(context, part_of(rect, &Rect::cut_left, px(296)));
    draw_code_excerpt(context, rect);
    if (context.view.code_only) return;

    // A lower panel, or two runs side by side, need the whole width; the Inspector then goes underneath.
    const bool upper = !context.view.dock_maximised, lower = !upper || context.settings.dock_open;
    const bool side_by_side = context.workspace.pinned() && !lower;
    const Rect dock = upper && lower ? part_of(rect, &Rect::cut_bottom, rect.height() * 0.4F) : Rect{};
    const float under = std::clamp(rect.height() - px(side_by_side ? 430 : 350), px(80), px(150));
    const Rect inspector =
        upper && !side_by_side ? part_of(rect, &Rect::cut_right, px(222)) : part_of(rect, &Rect::cut_bottom, under);
    draw_view_bar(context, rect.cut_top(px(36)));
    if (upper) panels.draw(context, chosen_in(context.settings, Place::centre), rect);
    if (lower) panels.draw(context, chosen_in(context.settings, Place::dock), upper ? dock : rect);
    panels.draw(context, panel_named("Inspector"), inspector);
}

}  // namespace gridlens::ui
