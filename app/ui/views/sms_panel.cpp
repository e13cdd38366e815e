#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "setup/changes.hpp"
#include "ui/shell/panel.hpp"
#include "ui/views/chip.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// The chip, and beside it one SM opened.
class SmsPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        Rect opened;
        const bool with_opened = !context.workspace.pinned() && !context.classroom.asking();
        if (with_opened) opened = rect.cut_right(std::clamp(rect.width() * 0.44F, px(300), px(760)));
        draw_toolbar(context, rect, run);
        rect = {rect.min + ImVec2(px(4), 0), rect.max - ImVec2(0, px(2))};
        for (const Pane& pane : context.panes(rect)) draw_chip(context, pane);
        if (!with_opened || !run.schedule) return;

        const SmId sm = context.selection_in(run).sm.value_or(
            context.workspace.hover.sm.value_or(run.capture().blocks.all()[0].sm));
        draw_opened_sm(context, run, sm, {opened.min + ImVec2(px(12), px(6)), opened.max - ImVec2(px(10), px(4))});
    }

private:
    static void draw_toolbar(Context& context, Rect& rect, const Run& run) {
        Workspace& workspace = context.workspace;
        const Capture& capture = run.capture();
        const Toolbar toolbar(rect);
        std::uint32_t sms = workspace.setup().sms.value_or(capture.device.sms);
        if (capture.engine == EngineKind::emulator && run.repeatable()) {
            if (drag_number("sms", "", sms, px(48))) {
                Setup setup = workspace.setup();
                setup.sms = sms;
                workspace.change(std::move(setup));
            }
        } else {
            caption(fmt::to_string(capture.device.sms), theme().text, small_bold_font);
        }
        ImGui::SameLine(0, px(5));
        caption(fmt::format("SMs, {}", placement_of(capture.engine)), theme().text, small_bold_font);
        explain("SM");
        ImGui::SameLine();
        caption(workspace.playback.at_ns     ? "a mark for each resident block"
                : context.classroom.asking() ? ""
                                             : waves_text(capture),
                theme().muted, small_font, button_width("Several waves") + px(8));
        explain("wave");
        align_right(button_width("Several waves"));
        const Disabled saved(!run.repeatable());
        if (button("Several waves")) workspace.change(with_several_waves(run.setup, capture));
        hint("Sets up a launch with more blocks than the chip holds at once");
    }
};

}  // namespace

std::unique_ptr<Panel> sms_panel() { return std::make_unique<SmsPanel>(); }

}  // namespace gridlens::ui
