#include <fmt/format.h>

#include <algorithm>

#include "core/platform.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "report/launch_code.hpp"
#include "setup/changes.hpp"
#include "setup/examples.hpp"
#include "setup/recordings.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/panel.hpp"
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

/// What to run, how and where; and the same as code.
class LaunchPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        Workspace& workspace = context.workspace;
        const Region region("launch", rect, {12, 10});
        Form form(workspace);
        draw_kernel(context, form);

        // The last picture may be of another source, whose shapes say nothing of this one.
        const Run* run = workspace.current();
        const bool own =
            run && run->setup.source == workspace.setup().source && run->setup.kernel == workspace.setup().kernel;
        {
            const Disabled saved(own && !run->repeatable());
            if (own && data_argument(run->capture())) draw_data(context, form, run->capture());
            draw_shapes(workspace, form, own ? &run->capture() : nullptr);
            draw_engine(workspace, form, run);
        }
        if (!run) return form.other_problem();
        const bool about_parameter = own && workspace.problem() &&
                                     (workspace.problem()->subject().starts_with("arg ") || form.problem_is("shared"));
        if (!about_parameter) form.other_problem();
        if (!context.classroom.asking()) draw_result(context, *run);

        ImGui::Spacing();
        if (about_parameter) ImGui::SetNextItemOpen(true);
        const bool open = own && disclosure("Parameters");
        if (open) {
            const Disabled saved(!run->repeatable());
            draw_parameters(context, form);
        }
        form.other_problem();
    }

private:
    static void draw_kernel(Context& context, Form& form) {
        Workspace& workspace = context.workspace;
        const Setup setup = workspace.setup();
        const Example* shown = setup.source.example();
        if (begin_choices("example", shown ? shown->title : setup.source.name(), Form::row("Kernel"))) {
            if (choice("Open a file…", false, ".cu, .ptx or .gridlens")) run_command(context, "Open…");
            std::string_view group;
            for (const Example& example : examples()) {
                if (std::exchange(group, example.group) != example.group) heading(example.group);
                if (choice(example.title, &example == shown)) context.open(example.name);
                hint(example.summary);
            }
            if (!recordings().empty()) heading("Recorded on a real GPU");
            for (const Recording& recording : recordings()) {
                if (choice(recording.name, recording.path == setup.source.text())) context.open(recording.name);
                hint(recording.summary);
            }
            ImGui::EndCombo();
        }
        form.problem({"source"});

        const std::vector<std::string>& kernels = workspace.source().kernels;
        if (kernels.size() > 1) {
            const bool ran = workspace.current() && workspace.current()->setup.source == setup.source;
            const std::string name = !setup.kernel.empty() ? setup.kernel
                                     : ran                 ? workspace.current()->capture().kernel.name
                                                           : "choose one";
            if (begin_choices("kernel", name, Form::row(""))) {
                for (const std::string& kernel : kernels) {
                    if (!choice(kernel, kernel == name)) continue;
                    Setup next = setup;
                    next.kernel = kernel;
                    next.arguments.clear();
                    workspace.change(std::move(next));
                }
                ImGui::EndCombo();
            }
        }
        form.problem({"kernel"});
        if (shown) wrapped(shown->summary, theme().muted);
        ImGui::Spacing();
    }

    static void draw_data(Context& context, Form& form, const Capture& capture) {
        Workspace& workspace = context.workspace;
        const Argument& argument = *data_argument(capture);
        Dim3 size = data_size(workspace.setup(), capture);
        const int axes = std::max({capture.buffer(argument.name).layout.extent.rank(), capture.launch.block.rank(),
                                   capture.launch.grid.rank()});
        const float width = Form::row("Data"), open_width = std::floor((width - px(8)) / (axes == 3 ? 4 : 3));
        if (drag_extent("data", size, width - open_width - px(4), axes))
            workspace.change(with_data_size(workspace.setup(), capture, size));
        ImGui::SameLine(0, px(4));
        ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
        if (button(axes == 3 ? "Open" : "Open…", open_width)) run_command(context, "Open data…");
        ImGui::PopStyleVar();
        hint(fmt::format("A picture, .npy or .csv file for '{}'", argument.name));
        form.problem({"arg " + argument.name});
    }

    static void draw_shapes(Workspace& workspace, Form& form, const Capture* capture) {
        Setup setup = workspace.setup();
        const Launch last = capture ? capture->launch : Launch{};
        Dim3 block = setup.block.value_or(last.block), grid = setup.grid.value_or(last.grid);
        if (drag_extent("block", block, Form::row("Block"))) setup.block = block;
        form.problem({"block"});
        if (drag_extent("grid", grid, Form::row("Grid"))) {
            setup.grid = grid;
            setup.fit = false;
        }
        bool fit = !setup.grid && (setup.fit || !capture || !capture->kernel.fitted_to.empty());
        if (!capture || !capture->buffers.empty()) {
            Form::row("");
            if (checkbox("Fit the grid to the data", fit)) {
                setup.fit = fit;
                setup.grid = fit ? std::nullopt : std::optional(grid);
            }
            explain("fit");
        }
        form.problem({"grid"});
        if (setup != workspace.setup()) workspace.change(std::move(setup));
    }

    void draw_engine(Workspace& workspace, Form& form, const Run* run) {
        const Capture* capture = run ? &run->capture() : nullptr;
        const bool on_gpu = capture && capture->engine == EngineKind::gpu;
        if (begin_choices("engine",
                          !capture ? "…"
                          : on_gpu ? capture->device.name
                                   : "Model of " + capture->device.name,
                          Form::row("Runs on"))) {
            const auto take = [&](EngineChoice engine, const std::string& device) {
                Setup setup = workspace.setup();
                setup.engine = engine;
                setup.device = device;
                setup.sms.reset();
                workspace.change(std::move(setup));
            };
            heading("This machine");
            if (const auto& gpu = workspace.gpu(); gpu && gpu->device) {
                if (choice(gpu->device->name, on_gpu, counted(gpu->device->sms, "SM")))
                    take(EngineChoice::automatic, "");
            } else {
                text(in_browser ? "In a browser, kernels run on the CPU" : "No NVIDIA GPU; kernels run on the CPU",
                     theme().muted, small_font);
                if (gpu) hint(gpu->why_not);
            }
            heading("Modelled");
            if (presets_.empty()) presets_ = device_presets();
            for (const Device& preset : presets_) {
                const std::string detail =
                    fmt::format("{}, CC {}.{}", counted(preset.sms, "SM"), preset.major, preset.minor);
                if (choice(preset.name, capture && !on_gpu && capture->device.id == preset.id, detail))
                    take(EngineChoice::emulator, preset.id);
            }
            ImGui::EndCombo();
        }
        form.problem({"engine", "device"});
    }

    static void draw_result(Context& context, const Run& run) {
        const Capture& capture = run.capture();
        const Launch& launch = capture.launch;
        ImGui::Spacing();
        const float width = ImGui::GetContentRegionAvail().x,
                    half = std::floor((width - ImGui::GetStyle().ItemSpacing.x) / 2);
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
            callout(fmt::format("Line {}: {}", fault.line, fault.message), theme().error);
        }

        code_box(launch_code(capture));
        command_button(context, "Copy code", half);
        ImGui::SameLine();
        command_button(context, in_browser ? "Copy link" : "Copy command", half);
        command_button(context, "Run again", half);
        ImGui::SameLine();
        command_button(context, "Pin to compare", half);
        if (run.blocks_moved) {
            const std::string moved =
                fmt::format("{} of {} changed SM", with_commas(*run.blocks_moved), counted(launch.blocks(), "block"));
            callout(fmt::format("{} ({}). CUDA promises no placement.", moved, placement_of(capture.engine)),
                    theme().accent);
            landmark(moved);
        }
    }

    std::vector<Device> presets_;
};

}  // namespace

std::unique_ptr<Panel> launch_panel() { return std::make_unique<LaunchPanel>(); }

}  // namespace gridlens::ui
