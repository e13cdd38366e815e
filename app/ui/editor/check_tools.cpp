#include "ui/editor/check_tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/data_file.hpp"
#include "run/awkward_sizes.hpp"
#include "setup/examples.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

void draw_twin(Context& context) {
    const Source source = context.workspace.setup().source;
    const auto broken = std::ranges::find(examples(), source.text(), &Example::mended);
    const Example* example = source.example();
    const float width = ImGui::GetContentRegionAvail().x;
    if (example && !example->mended.empty()) {
        if (button("Open the mended twin", width)) context.open(example->mended);
    } else if (broken != examples().end()) {
        if (button("Back to the bug", width)) context.open(broken->name);
    }
}

void ask_for_reference(Context& context, const std::string& buffer) {
    context.files.ask({"Open the right contents of " + buffer, data_file_endings(), "",
                       [&context, buffer](const std::filesystem::path& path) {
                           Setup setup = context.workspace.setup();
                           setup.expected[buffer] = path;
                           context.workspace.change(std::move(setup));
                           context.view.buffer = buffer;
                       }});
}

}  // namespace

void CheckTools::update(const Workspace& workspace) {
    const Setup& setup = workspace.setup();
    if (setup.source == source_ && setup.kernel == kernel_) return;
    *this = {};
    source_ = setup.source;
    kernel_ = setup.kernel;
}

void CheckTools::draw(Context& context) {
    const Run& run = *context.workspace.current();
    {
        const Disabled other(run.setup.source != context.workspace.setup().source);
        draw_awkward_sizes(context.workspace, run);
        draw_reference(context, run);
    }
    draw_twin(context);
}

void CheckTools::draw_awkward_sizes(Workspace& workspace, const Run& run) {
    const float width = ImGui::GetContentRegionAvail().x;
    Setup setup = workspace.setup();
    // Only the sizes change either way, so an edit made in between stays.
    const auto take_sizes = [&](const Setup& from) {
        setup.arguments = from.arguments;
        setup.grid = from.grid;
        setup.expected = from.expected;
        workspace.change(setup);
    };
    if (before_) {
        if (button("Undo awkward sizes", width, true)) take_sizes(*std::exchange(before_, std::nullopt));
        return wrapped(summary_, theme().muted);
    }
    if (button("Try awkward sizes", width)) {
        try {
            const AwkwardSizes awkward = with_awkward_sizes(run.setup, run.outcome);
            before_ = setup;
            refusal_.clear();
            summary_ = awkward.summary;
            take_sizes(awkward.setup);
        } catch (const Error& error) {
            refusal_ = error.what();
        }
    }
    hint("Runs again on data that is neither square nor a multiple of the block. Tidy sizes hide most indexing bugs.");
    if (refusal_.empty()) return;
    wrapped(refusal_, theme().warning);
    landmark("no awkward sizes");
}

void CheckTools::draw_reference(Context& context, const Run& run) {
    Workspace& workspace = context.workspace;
    if (run.capture().buffers.empty()) return;
    if (begin_choices("reference", "Compare with a file", ImGui::GetContentRegionAvail().x)) {
        for (const CapturedBuffer& buffer : run.capture().buffers) {
            if (choice(buffer.name, false, to_string(buffer.layout) + (buffer.writes.written > 0 ? ", written" : "")))
                ask_for_reference(context, buffer.name);
        }
        ImGui::EndCombo();
    }
    Setup setup = workspace.setup();
    if (setup.expected.empty()) return;
    for (const auto& [buffer, file] : std::map(setup.expected)) {
        caption(fmt::format("{}: {}", buffer, file.filename().string()), theme().text, small_font, px(36));
        align_right(px(28));
        if (icon_button(("Stop comparing " + buffer).c_str(), Icon::close)) setup.expected.erase(buffer);
    }
    if (setup != workspace.setup()) workspace.change(std::move(setup));
    if (!run.analysis && workspace.notice && workspace.notice->failed) {
        callout(workspace.notice->text, theme().error);
        landmark("reference problem");
    }
    caption("Tolerance");
    ImGui::SameLine();
    draw_tolerance(workspace, ImGui::GetContentRegionAvail().x);
}

void CheckTools::draw_tolerance(Workspace& workspace, float width) {
    Setup setup = workspace.setup();
    std::string typed = setup.tolerance ? fmt::to_string(*setup.tolerance) : "";
    if (text_field("tolerance", typed, width, "rounding only")) {
        setup.tolerance = parse_number<double>(trim(typed));
        const bool good = trim(typed).empty() || (setup.tolerance >= 0 && std::isfinite(*setup.tolerance));
        bad_tolerance_ = good ? "" : fmt::format("'{}' is not a number of 0 or more", typed);
        if (good) workspace.change(std::move(setup));
    }
    hint("How far a value may be from the file's. Left empty, floats may differ by rounding and integers not at all.");
    if (bad_tolerance_.empty()) return;
    callout(bad_tolerance_, theme().error);
    landmark("tolerance problem");
}

}  // namespace gridlens::ui
