#include "ui/shell/bars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/platform.hpp"
#include "core/text.hpp"
#include "ui/shell/standing.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

struct ColouringLabel {
    std::string_view name, detail;
};

/// By Colouring.
constexpr std::array<ColouringLabel, colouring_names.size()> colouring_labels{{{"Block", "of the thread that wrote it"},
                                                                               {"Thread", "its linear id in the block"},
                                                                               {"Warp", "its number in the block"},
                                                                               {"Lane", "its place in the warp"},
                                                                               {"SM", "where the block ran"},
                                                                               {"Start time", "when the block began"},
                                                                               {"Writers", "none, one or several"},
                                                                               {"Reads", "how often it was read"},
                                                                               {"Value", "the data alone"}}};

void draw_activity(Context& context, const Activity& activity) {
    const std::string stage = std::string(activity.stage.empty() ? "Working" : activity.stage) + "…";
    align_right(text_size(stage, small_font).x + px(166));
    caption(stage, theme().text);
    ImGui::SameLine();
    ImGui::Dummy({px(120), ImGui::GetFrameHeight()});
    landmark("progress");
    const ImVec2 corner = ImGui::GetItemRectMin() + ImVec2(0, ImGui::GetFrameHeight() / 2 - px(3));
    const Rect track{corner, corner + ImVec2(px(120), px(6))};
    const Pen pen(track);
    pen.fill(track, theme().border, 3);
    const float from = activity.fraction < 0 ? static_cast<float>(std::fmod(activity.seconds * 0.6, 1.3)) - 0.3F : 0;
    const float to = activity.fraction < 0 ? from + 0.3F : activity.fraction;
    pen.fill({corner + ImVec2(from * track.width(), 0), {corner.x + to * track.width(), track.max.y}}, theme().accent,
             3);
    ImGui::SameLine();
    if (icon_button("Stop", Icon::close)) context.workspace.cancel();
}

/// Empty unless the GPU would have run what is shown, had there been one.
std::string_view why_no_gpu(const Workspace& workspace) {
    const Run* run = workspace.current();
    if (in_browser || !run || !run->repeatable() || workspace.problem() || !workspace.gpu()) return {};
    const Setup& setup = run->setup;
    if (!setup.takes_either_engine()) return {};
    return workspace.gpu()->why_not;
}

}  // namespace

void draw_status_bar(Context& context, Rect rect) {
    constexpr double patience_s = 0.2;
    const Workspace& workspace = context.workspace;
    Pen(rect).fill(rect, theme().window);
    const Region region("status", rect, {12, 0}, Region::fixed);
    const auto part = [](std::string_view words, Colour colour, Font font) {
        caption(words, colour, font);
        landmark(fmt::format("status {}", words));
        explain(words);
        ImGui::SameLine(0, px(6));
    };
    if (const Run* run = workspace.current()) {
        const Capture& capture = run->capture();
        const bool measured = capture.engine == EngineKind::gpu;
        std::vector<std::string_view> details;
        if (!run->repeatable()) {
            details.emplace_back("saved capture");
        } else if (run->outcome.carried) {
            details.emplace_back("saved in this page, until you change it");
        } else if (!measured) {
            details.emplace_back("run on the CPU");
        } else if (const Transfer transfer = context.records[0].transfer(); transfer != Transfer::none) {
            details.emplace_back(transfer == Transfer::interop ? "interop" : "host copy");
        }
        const std::string duration =
            duration_text(capture.counts.duration_ns) + (capture.light_probes ? " with light probes" : " with probes");
        if (measured) details.emplace_back(duration);

        if (context.view.presenting) {
            part(capture.device.name, theme().text, small_font);
            part("·", theme().muted, small_font);
        }
        part(placement_of(capture.engine), measured ? theme().good : theme().accent, small_bold_font);
        for (const std::string_view detail : details) {
            part("·", theme().muted, small_font);
            part(detail, theme().text, small_font);
        }
    }
    ImGui::Dummy({px(12), 0});
    ImGui::SameLine();
    const std::optional<Activity> activity = workspace.activity();
    const bool slow = activity && activity->seconds > patience_s;
    if (workspace.notice) {
        caption(workspace.notice->text, workspace.notice->failed ? theme().error : theme().muted, small_font,
                slow ? px(300) : 0);
    } else if (const std::string_view why = why_no_gpu(workspace); !why.empty() && !context.view.presenting) {
        caption(why, theme().muted, small_font, slow ? px(300) : 0);
        landmark("why no GPU");
    } else {
        caption(workspace.problem() && workspace.current() && !awaits_kernel(workspace)
                    ? "The picture is of the last launch that ran."
                    : "",
                theme().warning);
    }
    if (slow) return draw_activity(context, *activity);
    if (!context.view.presenting || workspace.notice) return;
    const std::string_view keys = context.classroom.player()
                                      ? "Page Down goes on · Home returns to the step · F11 leaves"
                                      : "? lists the keys · F11 leaves";
    align_right(text_size(keys, small_font).x + 1);
    caption(keys);
}

void draw_colour_bar(Context& context, Rect& rect) {
    const float room = rect.width() - px(context.place() == Place::gpu ? 340 : 180);
    const bool with_opacity = room >= px(230), with_label = room >= px(300);
    const Region region("colour", rect.cut_right(px(136 + (with_opacity ? 92 : 0) + (with_label ? 68 : 0))), {0, 5},
                        Region::fixed);
    if (with_label) {
        caption("Colour by");
        ImGui::SameLine(px(68));
    }
    const auto chosen = static_cast<std::size_t>(context.view.colouring);
    if (begin_choices("colouring", colouring_labels.at(chosen).name, px(126))) {
        for (std::size_t i = 0; i < colouring_labels.size(); ++i) {
            if (choice(colouring_labels[i].name, i == chosen, colouring_labels[i].detail))
                context.view.colouring = static_cast<Colouring>(i);
        }
        ImGui::EndCombo();
    }
    if (!with_opacity) return;
    ImGui::SameLine();
    slider("opacity", context.settings.opacity, 0, 1, px(84));
    hint("How far the colours cover the data");
}

void draw_variable_bar(Context& context, Rect& rect) {
    const auto& trace = context.workspace.stepper.trace();
    if (!trace || context.showing("Tree")) return;
    const Region region("colour", rect.cut_right(px(136)), {0, 5}, Region::fixed);
    std::string& chosen = context.view.variable;
    const std::vector<std::string> names = variable_names(*trace);
    const bool known = chosen == "banks" || std::ranges::count(names, chosen) > 0;
    if (!begin_choices("block colouring", known ? "By " + chosen : "Colour by", px(126))) return;
    if (choice("Activity", !known, "what each thread is doing")) chosen.clear();
    if (choice("Banks", chosen == "banks", "of the shared cells")) chosen = "banks";
    if (!names.empty()) heading("A variable");
    for (const std::string& name : names) {
        if (choice(name, name == chosen)) chosen = name;
    }
    ImGui::EndCombo();
}

}  // namespace gridlens::ui
