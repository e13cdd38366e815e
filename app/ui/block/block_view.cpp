#include "ui/block/block_view.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/editor/code_excerpt.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/form.hpp"

namespace gridlens::ui {
namespace {

std::string moment_words(const Context& context, std::span<const analysis::WarpState> warps) {
    const Stepper& stepper = context.workspace.stepper;
    const analysis::BlockTrace& trace = *stepper.trace();
    const Dim3 grid = trace.job->launch.grid;
    const std::string block = "block " + position_text(grid.position(trace.block.value), grid);
    if (context.classroom.asking()) return fmt::format("{} · phase {}", block, stepper.phase() + 1);

    std::uint32_t waiting = 0, live = 0;
    int barrier = 0;
    for (const analysis::WarpState& warp : warps) {
        waiting += std::popcount(warp.waiting);
        live += std::popcount(warp.live);
        if (warp.waiting != 0) barrier = warp.line;
    }
    std::string words = fmt::format("{} · phase {} of {}{}", block, stepper.phase() + 1,
                                    trace.complete ? "" : "the first ", with_commas(trace.phases.size()));
    if (stepper.unit() != StepUnit::phase)
        words += fmt::format(" · warp {} at {}", trace.steps[stepper.step()].warp, line_words(stepper.line()));
    if (waiting > 0)
        words +=
            fmt::format(" · {} wait{} at {}", counted(waiting, "thread"), waiting == 1 ? "s" : "", line_words(barrier));
    return live == 0 ? words + " · all threads have finished" : words;
}

void choose_block(Context& context) {
    Workspace& workspace = context.workspace;
    const Dim3 grid = workspace.current()->capture().launch.grid;
    Index3 at = grid.position(workspace.stepper.trace() ? workspace.stepper.trace()->block.value : 0);
    if (const auto selected = context.selection_in(*workspace.current()).block) at = grid.position(selected->value);
    caption("blockIdx", theme().builtin);
    bool changed = false;
    for (int axis = 0; axis < grid.rank(); ++axis) {
        const std::string_view name = std::string_view("xyz").substr(axis, 1);
        ImGui::SameLine(0, px(4));
        changed |=
            drag_number(fmt::format("blockIdx {}", name), name, *std::array{&at.x, &at.y, &at.z}.at(axis), px(56), 0);
    }
    at = {std::min(at.x, grid.x - 1), std::min(at.y, grid.y - 1), std::min(at.z, grid.z - 1)};
    if (changed) workspace.selection = selection_of(workspace.current()->outcome.capture, BlockNumber{grid.linear(at)});
}

}  // namespace

Colour shade_of(Colour tint, float value) {
    return value < 0.5F ? mix(mix(rgb(0x0c0f16), tint, 0.24F), tint, 2 * value)
                        : mix(tint, rgb(0xffffff), 1.5F * (value - 0.5F));
}

std::string thread_label(const analysis::BlockTrace& trace, std::uint32_t thread) {
    const Dim3 block = trace.job->launch.block;
    return "thread " + position_text(block.position(thread), block);
}

void select_thread(Context& context, std::uint32_t thread) {
    Workspace& workspace = context.workspace;
    const analysis::BlockTrace& trace = *workspace.stepper.trace();
    const CapturePtr& capture = workspace.current()->outcome.capture;
    const ThreadNumber number{trace.block.value * capture->launch.threads_per_block() + thread};
    workspace.selection =
        workspace.selection.thread == number ? selection_of(capture, trace.block) : selection_of(capture, number);
    workspace.stepper.accept(workspace.selection);
}

void BlockView::draw(Context& context, Rect rect) {
    const Stepper& stepper = context.workspace.stepper;
    const auto& trace = stepper.trace();
    if (trace && trace_.lock() != trace) {
        trace_ = trace;
        step_.reset();
        forget();
    }
    if (!context.view.presenting || !context.classroom.player()) {
        const Toolbar toolbar(rect);
        choose_block(context);
        if (trace) draw_tools(context);
    }
    if (!trace) return placeholder(rect, stepper.why_not().empty() ? "Tracing the block…" : stepper.why_not());
    if (std::exchange(step_, stepper.step()) != stepper.step()) warps_ = warps_after(*trace, stepper.step());

    const Rect foot = rect.cut_bottom(px(26));
    const std::string words = moment_words(context, warps_);
    Pen(foot).text({foot.min.x + px(12), foot.centre().y}, shortened(words, small_bold_font, foot.width() - px(24)),
                   trace->complete ? theme().text : theme().warning, small_bold_font, left_middle);
    landmark(words, foot);
    if (stepper.race) {
        draw_race(context, rect);
    } else if (!context.code_in_sight() && stepper.unit() != StepUnit::phase) {
        draw_lines_around(context, rect, stepper.line(), lines_of_code());
    }
    draw_block(context, rect);
}

}  // namespace gridlens::ui
