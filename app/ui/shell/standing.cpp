#include "ui/shell/standing.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "core/text.hpp"
#include "ptx/diagnostics.hpp"
#include "ui/widgets/fields.hpp"
#include "workspace/program_run.hpp"

namespace gridlens::ui {
namespace {

constexpr Colour alarm_ground = rgb(0xc22a33);

/// The file's own main() has not been asked what it launches.
bool launch_is_a_guess(const Workspace& workspace) {
    return workspace.source().has_main && !workspace.setup().recorded;
}

struct Standing {
    std::string words, detail;
    std::optional<Severity> severity;
    Colour colour = theme().muted;
};

Standing standing_of(const Context& context) {
    const Workspace& workspace = context.workspace;
    const Run* run = workspace.current();
    if (awaits_kernel(workspace) || context.classroom.asking()) return {};
    if (workspace.problem()) return {"did not run", "", Severity::error, theme().error};
    if (!run) return {};
    if (const Attempt* attempt = context.classroom.attempt(); attempt && (attempt->judging() || attempt->shown())) {
        if (attempt->judging()) return {"checking…"};
        if (all_passed(attempt->checks())) return {"solved", "", std::nullopt, theme().good};
        return {"not solved", "", Severity::warning, theme().warning};
    }
    if (launch_is_a_guess(workspace))
        return {"guessed launch", "What the checks say of a guess says little of the program.", Severity::warning,
                theme().warning};
    const std::vector<Finding> findings = run->findings();
    const std::string detail = run->analysis ? verdict(run->capture(), *run->analysis) : "";
    const ProgramRecord* program = workspace.program.record.get();
    for (const Severity severity : {Severity::error, Severity::warning}) {
        const auto count =
            std::ranges::count(findings, severity, [](const Finding& each) { return severity_of(each.kind); }) +
            (program ? std::ranges::count(program->findings, severity, &HostFinding::severity) : 0);
        if (count > 0)
            return {counted(count, severity == Severity::error ? "error" : "warning"),
                    findings.empty() && run->analysis ? "In the host code; the kernel has " + detail : detail, severity,
                    colour_of(severity)};
    }
    if (!run->analysis) return {workspace.activity() ? "checking…" : "not checked"};
    if (!run->analysis->memory) return {"partly checked", detail};
    return {"no errors", detail, std::nullopt, theme().good};
}

}  // namespace

bool awaits_kernel(const Workspace& workspace) {
    return workspace.problem() && workspace.problem()->subject() == "kernel" && workspace.setup().kernel.empty() &&
           workspace.source().kernels.size() > 1;
}

void choose_kernel(Workspace& workspace, const std::string& kernel) {
    Setup setup = workspace.setup();
    const Run* run = workspace.current();
    const bool same_template = run && split(run->capture().kernel.name, "<")[0] == split(kernel, "<")[0];
    if (!setup.kernel.empty() && !same_template) setup.arguments.clear();
    setup.kernel = kernel;
    workspace.change(std::move(setup));
}

void offer_kernels(Context& context, Rect rect) {
    Workspace& workspace = context.workspace;
    const std::vector<std::string> kernels = workspace.source().kernels;
    landmark("choice of kernel", rect);
    const float margin = std::max((rect.width() / ui_scale() - 440) / 2, 16.F);
    const Region region("kernels", rect, {margin, 48});
    wrapped(fmt::format("{} has {} kernels. Which one shall run?", workspace.setup().source.name(), kernels.size()),
            theme().text, title_font);
    ImGui::Spacing();
    for (const std::string& kernel : kernels) {
        ImGui::PushID(kernel.c_str());
        if (ImGui::Button("##kernel", {-FLT_MIN, px(40)})) choose_kernel(workspace, kernel);
        ImGui::PopID();
        landmark("run " + kernel);
        const Rect plate = item_rect();
        Pen(plate).text({plate.min.x + px(14), plate.centre().y}, shortened(kernel, code_font, plate.width() - px(28)),
                        theme().text, code_font, left_middle);
    }
}

void draw_problem(const Context& context, Rect& rect) {
    const Workspace& workspace = context.workspace;
    if (!workspace.problem() || awaits_kernel(workspace)) return;
    const std::string_view message = workspace.problem()->what();
    const bool of_compiler = workspace.problem()->subject() == "source" && !ptx::diagnostics_in(message).empty();
    const float width = rect.width() - px(28);
    // The findings have all of it.
    const std::string words = of_compiler ? "The code does not compile." : shortened(message, bold_font, 3.6F * width);
    const Rect band = rect.cut_top(paragraph_size(words, bold_font, width).y + px(16));
    const Pen pen(band);
    pen.fill(band, alarm_ground);
    pen.paragraph(band.min + ImVec2(px(14), px(8)), words, rgb(0xffffff), bold_font, width);
    landmark("problem", band);
}

void offer_program(Context& context, Rect& rect) {
    Workspace& workspace = context.workspace;
    if (!launch_is_a_guess(workspace) || context.showing("Program")) return;
    const std::string_view answer = banner(rect.cut_top(px(bar_height)), "guessed launch",
                                           "Only main() knows the real launch. It runs here with your rights.",
                                           theme().warning, {"Run the program"});
    if (answer.empty()) return;
    run_program(workspace);
    context.show("Program");
}

void draw_verdict_chip(Context& context, Rect& rect) {
    const Rect chip = rect.cut_right(px(128));
    const Standing standing = standing_of(context);
    if (standing.words.empty()) return;
    const Rect plate{chip.min + ImVec2(0, px(5)), chip.max - ImVec2(0, px(5))};
    ImGui::SetCursorScreenPos(plate.min);
    if (ImGui::InvisibleButton("verdict", ImMax(plate.size(), {1, 1}))) context.show("Findings");
    landmark("verdict");
    landmark("standing " + standing.words);
    if (!standing.detail.empty()) hint(standing.detail);
    const bool alarm = standing.severity == Severity::error;
    const Pen pen(plate);
    pen.fill(plate, alarm ? alarm_ground : mix(theme().window, standing.colour, ImGui::IsItemHovered() ? 0.26F : 0.16F),
             13);
    pen.text(plate.centre(), standing.words, alarm ? rgb(0xffffff) : standing.colour, small_bold_font, centred);
}

}  // namespace gridlens::ui
