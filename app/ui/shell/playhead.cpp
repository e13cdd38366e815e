#include "ui/shell/playhead.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/shell/commands.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

bool in_block(const Context& context) { return context.place() == Place::block; }

void draw_step_units(Stepper& stepper, float room) {
    constexpr auto units = std::to_array<std::string_view>({"phase", "line", "warp"});  // By StepUnit.
    auto share = static_cast<float>(stepper.trace() ? stepper.share() : 0);
    if (slider("playhead", share, 0, 1, room - px(208))) {
        stepper.playing = false;
        stepper.seek(share);
    }
    ImGui::SameLine(0, px(6));
    caption("by");
    ImGui::SameLine(0, px(6));
    auto unit = static_cast<std::size_t>(stepper.unit());
    if (segments(units, unit, "by ")) stepper.set_unit(static_cast<StepUnit>(unit));
}

void draw_time(Context& context, float room) {
    Playback& playback = context.workspace.playback;
    const double duration = context.workspace.duration_ns();
    float share = playback.at_ns ? static_cast<float>(*playback.at_ns / duration) : 1;
    if (slider("playhead", share, 0, 1, room - px(144))) playback.seek(share * duration, duration);
    ImGui::SameLine(0, px(6));
    caption(context.showing("Schedulers") ? "by cycle" : duration_text(playback.at_ns.value_or(duration)),
            theme().text);
    align_right(px(72));
    if (!begin_choices("speed", fmt::format("{:g}×", playback.speed), px(72))) return;
    for (const float speed : {0.125F, 0.25F, 0.5F, 1.F, 2.F, 4.F}) {
        if (choice(fmt::format("{:g}×", speed), speed == playback.speed)) playback.speed = speed;
    }
    ImGui::EndCombo();
}

}  // namespace

bool is_playing(const Context& context) {
    return in_block(context) ? context.workspace.stepper.playing : context.workspace.playback.playing;
}

void toggle_playing(Context& context) {
    Workspace& workspace = context.workspace;
    if (!in_block(context)) return workspace.playback.toggle();
    if (workspace.stepper.trace()) workspace.stepper.toggle_playing();
}

void play_on(Context& context, double seconds) {
    Workspace& workspace = context.workspace;
    if (in_block(context)) return workspace.stepper.play(seconds * workspace.playback.speed);
    workspace.playback.advance(seconds, workspace.duration_ns());
}

void step_playhead(Context& context, bool forward) {
    Stepper& stepper = context.workspace.stepper;
    if (in_block(context)) {
        stepper.playing = false;
        if (stepper.trace()) stepper.move(forward);
    } else if (context.showing("Schedulers")) {
        context.view.cycle_step = forward ? 1 : -1;
    } else {
        context.workspace.step(forward);
    }
}

void step_by_line(Context& context, bool forward) {
    if (context.showing("Schedulers")) return step_playhead(context, forward);
    context.workspace.stepper.set_unit(StepUnit::line);
    if (in_block(context)) return step_playhead(context, forward);
    context.show("Warp");
    context.workspace.stepper.aim({});
}

void play_to_end(Context& context) {
    Workspace& workspace = context.workspace;
    if (!in_block(context)) return workspace.playback.rest();
    workspace.stepper.playing = false;
    if (workspace.stepper.trace()) workspace.stepper.seek(1);
}

void draw_play_bar(Context& context, Rect rect) {
    Pen(rect).fill(Rect(rect).cut_top(px(1)), theme().border);
    const Region region("play", rect, {10, 5}, Region::fixed);
    const Disabled nothing(!has_run(context) || (in_block(context) && !context.workspace.stepper.trace()));
    const auto command = [&](const char* name, Icon icon, bool lit = false) {
        if (icon_button(name, icon, lit)) run_command(context, name);
        ImGui::SameLine(0, px(2));
    };
    command("Step back", Icon::back);
    command("Play or pause", is_playing(context) ? Icon::pause : Icon::play, true);
    command("Step forward", Icon::forward);
    const float room = ImGui::GetContentRegionAvail().x;
    in_block(context) ? draw_step_units(context.workspace.stepper, room) : draw_time(context, room);
}

}  // namespace gridlens::ui
