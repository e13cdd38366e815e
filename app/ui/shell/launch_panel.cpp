#include <fmt/format.h>

#include <algorithm>

#include "core/platform.hpp"
#include "core/text.hpp"
#include "report/launch_code.hpp"
#include "setup/changes.hpp"
#include "setup/examples.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/panel.hpp"
#include "ui/shell/parameter_form.hpp"
#include "ui/widgets/form.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// The code on a plate; a line that is too long breaks after a comma or before the arguments.
void code_box(std::string_view code) {
    const float width = ImGui::GetContentRegionAvail().x, height = px(18), advance = text_size("0", code_font).x;
    const auto columns = static_cast<std::size_t>(std::max((width - px(16)) / advance, 8.F));
    std::vector<std::pair<std::string_view, float>> lines;
    for (std::string_view line : split(trim(code), "\n")) {
        for (std::size_t indent = 0; !line.empty(); indent = 2) {
            const std::size_t room = columns - indent,
                              cut = line.size() <= room ? line.size() : line.find_last_of(" (", room - 1);
            const std::string_view part = line.substr(0, cut == std::string_view::npos ? room : cut + 1);
            lines.emplace_back(part, indent * advance);
            line.remove_prefix(part.size());
        }
    }
    ImGui::Dummy({width, lines.size() * height + px(12)});
    const Rect box = item_rect();
    const Pen pen(box);
    pen.fill(box, theme().canvas, 5);
    for (std::size_t i = 0; i < lines.size(); ++i)
        draw_code(pen, box.min + ImVec2(px(8) + lines[i].second, px(7) + i * height), lines[i].first);
}

void figure(const std::string& number, std::string_view name, float width) {
    ImGui::Dummy({width, px(40)});
    landmark(fmt::format("{} {}", number, name));
    const Rect rect = item_rect();
    const Pen pen(rect);
    pen.text(rect.min + ImVec2(width / 2, px(11)), number, theme().text,
             text_size(number, title_font).x < width ? title_font : small_bold_font, centred);
    pen.text(rect.min + ImVec2(width / 2, px(31)), name, theme().muted, small_font, centred);
}

/// The launch's data and parameters, what it comes to, and the same as code.
class LaunchPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        Workspace& workspace = context.workspace;
        const Region region("launch", rect, {12, 8});
        Form form(workspace);
        const Run* run = own_run(workspace);
        if (const Example* example = workspace.setup().source.example()) wrapped(example->summary, theme().muted);
        if (!run) return;
        {
            const Disabled saved(!run->repeatable());
            if (data_argument(run->capture())) draw_data(context, run->capture());
            if (!run->capture().buffers.empty()) draw_fit(workspace, run->capture());
        }
        if (!context.classroom.asking()) draw_result(context, *run);

        if (workspace.problem() && (workspace.problem()->subject().starts_with("arg ") || form.problem_is("shared") ||
                                    form.problem_is("cluster")))
            ImGui::SetNextItemOpen(true);
        if (disclosure("Parameters")) {
            const Disabled saved(!run->repeatable());
            draw_parameters(context, form);
        }
        if (!context.classroom.asking()) code_box(launch_code(run->capture()));
    }

private:
    static void draw_data(Context& context, const Capture& capture) {
        Workspace& workspace = context.workspace;
        const Argument& argument = *data_argument(capture);
        Dim3 size = data_size(workspace.setup(), capture);
        const int axes = std::max({capture.buffer(argument.name).layout.extent.rank(), capture.launch.block.rank(),
                                   capture.launch.grid.rank()});
        const float width = Form::row("Data") - px(164), open_width = px(62);
        if (drag_extent("data", size, std::max(width - open_width - px(4), px(90)), axes))
            workspace.change(with_data_size(workspace.setup(), capture, size));
        ImGui::SameLine(0, px(4));
        ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
        if (button("Open…", open_width)) run_command(context, "Open data…");
        ImGui::PopStyleVar();
        hint(fmt::format("A picture, .npy or .csv file for '{}'", argument.name));
        ImGui::SameLine(0, px(10));
    }

    static void draw_fit(Workspace& workspace, const Capture& capture) {
        Setup setup = workspace.setup();
        bool fit = !setup.grid && (setup.fit || !capture.kernel.fitted_to.empty());
        const bool changed = checkbox("Fit the grid to the data", fit);
        explain("fit");
        if (!changed) return;
        setup.fit = fit;
        setup.grid = fit ? std::nullopt : std::optional(capture.launch.grid);
        workspace.change(std::move(setup));
    }

    static void draw_result(Context& context, const Run& run) {
        const Capture& capture = run.capture();
        const Launch& launch = capture.launch;
        const float width = ImGui::GetContentRegionAvail().x;
        figure(with_commas(launch.blocks()), launch.blocks() == 1 ? "block" : "blocks", width * 0.3F);
        explain("block");
        ImGui::SameLine(0, 0);
        figure(with_commas(launch.threads()), launch.threads() == 1 ? "thread" : "threads", width * 0.4F);
        explain("thread");
        ImGui::SameLine(0, 0);
        figure(with_commas(capture.idle_threads()), "idle", width * 0.3F);
        explain("idle thread");
        if (!capture.faults.empty()) {
            const Finding& fault = capture.faults.front();
            callout(fmt::format("On {}: {}", line_words(fault.line, fault.header), fault.message), theme().error);
        }

        const int across = width < px(460) ? 2 : 4;
        const float each = std::floor((width - (across - 1) * ImGui::GetStyle().ItemSpacing.x) / across);
        int placed = 0;
        for (const char* name :
             {"Run again", "Pin to compare", "Copy code", in_browser ? "Copy link" : "Copy command"}) {
            if (placed++ % across > 0) ImGui::SameLine();
            command_button(context, name, each);
        }
        if (run.blocks_moved) {
            const std::string moved =
                fmt::format("{} of {} changed SM", with_commas(*run.blocks_moved), counted(launch.blocks(), "block"));
            callout(fmt::format("{} ({}). CUDA promises no placement.", moved, placement_of(capture.engine)),
                    theme().accent);
            landmark(moved);
        }
    }
};

}  // namespace

std::unique_ptr<Panel> launch_panel() { return std::make_unique<LaunchPanel>(); }

}  // namespace gridlens::ui
