#include <fmt/format.h>

#include <algorithm>

#include "core/platform.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "setup/examples.hpp"
#include "setup/recordings.hpp"
#include "ui/shell/bars.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/standing.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/form.hpp"

namespace gridlens::ui {
namespace {

void choose_source(Context& context, float width) {
    const Source source = context.workspace.setup().source;
    const Example* shown = source.example();
    if (!begin_choices("example", shown ? shown->title : source.name(), width)) return;
    if (choice("Open a file…", false, ".cu, .ptx or .gridlens")) run_command(context, "Open…");
    std::string_view group;
    for (const Example& example : examples()) {
        if (std::exchange(group, example.group) != example.group) heading(example.group);
        if (choice(example.title, &example == shown)) context.open(example.name);
        hint(example.summary);
    }
    if (!recordings().empty()) heading("Recorded on a real GPU");
    for (const Recording& recording : recordings()) {
        if (choice(recording.name, recording.path == source.text())) context.open(recording.name);
        hint(recording.summary);
    }
    ImGui::EndCombo();
}

void choose_among_kernels(Workspace& workspace, std::string name, float width) {
    if (!begin_choices("kernel", name.empty() ? "Kernel" : name, width)) return;
    for (const std::string& kernel : std::vector(workspace.source().kernels)) {
        if (choice(kernel, kernel == name)) choose_kernel(workspace, kernel);
    }
    heading("Template instance");
    if (name.find('<') == std::string::npos) name.clear();
    if (text_field("instance", name, px(260), "reduce<float, 256>")) {
        choose_kernel(workspace, std::string(trim(name)));
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndCombo();
}

/// As CUDA writes them: <<< grid, block >>>.
void draw_shapes(Workspace& workspace, const Run* run, float width) {
    Setup setup = workspace.setup();
    const Launch last = run ? run->capture().launch : Launch{};
    const Disabled saved(run && !run->repeatable());
    const auto sign = [](std::string_view words) {
        ImGui::SameLine(0, px(4));
        caption(words, theme().builtin, code_font);
    };
    const auto extent = [&](const char* name, std::optional<Dim3>& asked, Dim3 ran) {
        ImGui::SameLine(0, px(4));
        const bool refused = workspace.problem() && workspace.problem()->subject() == name;
        if (refused) ImGui::PushStyleColor(ImGuiCol_FrameBg, mix(theme().field, theme().error, 0.5F));
        Dim3 shown = asked.value_or(ran);
        const bool changed =
            drag_extent(name, shown, (width - px(80)) / 2, width < px(330) ? std::max(shown.rank(), 2) : 3);
        ImGui::PopStyleColor(refused ? 1 : 0);
        if (changed) asked = shown;
        return changed;
    };
    sign("<<<");
    explain("launch");
    if (extent("grid", setup.grid, last.grid)) setup.fit = false;
    sign(",");
    extent("block", setup.block, last.block);
    sign(">>>");
    explain("launch");
    if (setup != workspace.setup()) workspace.change(std::move(setup));
}

void choose_engine(Workspace& workspace, float width) {
    const Capture* capture = workspace.current() ? &workspace.current()->capture() : nullptr;
    const bool on_gpu = capture && capture->engine == EngineKind::gpu;
    const std::string origin = capture ? fmt::format(" · {}", placement_of(capture->engine)) : "";
    std::string_view name = capture ? std::string_view(capture->device.name) : "…";
    for (const std::string_view maker : {"NVIDIA ", "GeForce "})
        name.remove_prefix(name.starts_with(maker) ? maker.size() : 0);
    const float room = width - px(32) - text_size(origin, body_font).x;
    const std::string shown = room < px(40) ? std::string(name) : shortened(name, body_font, room) + origin;
    const bool open = begin_choices("engine", shown, width);
    if (capture) landmark(fmt::format("{}{}", capture->device.name, origin), landmarks().at("engine"));
    if (!open) return;
    const auto take = [&](EngineChoice engine, const std::string& device) {
        Setup setup = workspace.setup();
        setup.engine = engine;
        setup.device = device;
        setup.sms.reset();
        workspace.change(std::move(setup));
    };
    heading("This machine");
    if (const auto& gpu = workspace.gpu(); gpu && gpu->device) {
        if (choice(gpu->device->name, on_gpu, counted(gpu->device->sms, "SM"))) take(EngineChoice::automatic, "");
    } else {
        text(in_browser ? "In a browser, kernels run on the CPU" : "No NVIDIA GPU; kernels run on the CPU",
             theme().muted, small_font);
        if (gpu) hint(gpu->why_not);
    }
    heading("Modelled");
    static std::vector<Device> presets;
    if (ImGui::IsWindowAppearing()) presets = device_presets();
    for (const Device& preset : presets) {
        const std::string detail = fmt::format("{}, CC {}.{}", counted(preset.sms, "SM"), preset.major, preset.minor);
        if (choice(preset.name, capture && !on_gpu && capture->device.id == preset.id, detail))
            take(EngineChoice::emulator, preset.id);
    }
    ImGui::EndCombo();
}

}  // namespace

void draw_launch_bar(Context& context, Rect rect) {
    Workspace& workspace = context.workspace;
    rect.cut_right(px(8));
    draw_verdict_chip(context, rect);
    const Run* run = own_run(workspace);
    const std::string kernel =
        !workspace.setup().kernel.empty() || !run ? workspace.setup().kernel : run->capture().kernel.name;
    const bool several = workspace.source().kernels.size() > 1 || kernel.find('<') != std::string::npos;

    const Region region("launch bar", rect, {8, 5}, Region::fixed);
    const float fit = std::min((rect.width() - px(several ? 44 : 36)) / px(several ? 960 : 860), 1.F);
    choose_source(context, std::floor(px(several ? 190 : 240) * fit));
    if (several) {
        ImGui::SameLine();
        choose_among_kernels(workspace, kernel, std::floor(px(150) * fit));
    }
    draw_shapes(workspace, run, px(420) * fit);
    align_right(std::floor(px(200) * fit));
    choose_engine(workspace, std::floor(px(200) * fit));
}

}  // namespace gridlens::ui
