#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "ui/block/thread_grid.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/pointer.hpp"

namespace gridlens::ui {
namespace {

/// The source's variables in each lane of one warp, and one of them over the whole block.
class VariablesPanel : public BlockView {
private:
    void draw_tools(Context& /*context*/) override {
        ImGui::SameLine(0, px(12));
        caption("Click a name to colour the block by it, or a thread to see its warp.");
    }

    void draw_block(Context& context, Rect rect) override {
        const Stepper& stepper = context.workspace.stepper;
        const std::vector<std::string> names = variable_names(*stepper.trace());
        if (names.empty()) {
            return placeholder(rect, stepper.trace()->job->kernel.ptx_as_written
                                         ? "This kernel has no variables of its own."
                                         : "This code does not say what its variables are called. Open its .cu file, "
                                           "or PTX that was made with -G.");
        }
        const std::string chosen =
            std::ranges::count(names, context.view.variable) > 0 ? context.view.variable : names[0];
        draw_colouring(context, rect.cut_right(std::min(px(270), rect.width() * 0.36F)), chosen);
        draw_table(context, {rect.min + ImVec2(px(8), 0), rect.max}, names, chosen);
    }

    void draw_colouring(Context& context, Rect rect, const std::string& variable) {
        const analysis::BlockTrace& trace = *context.workspace.stepper.trace();
        const Pen pen(rect);
        rect = rect.inset(px(10));
        CellGrid grid = thread_grid(trace.job->launch);
        const float cell = std::min({rect.width() / grid.columns, (rect.height() - px(70)) / grid.rows, px(40)});
        grid.rect = {rect.min, rect.min + ImVec2(grid.columns, grid.rows) * std::max(cell, 0.1F)};
        landmark("block by " + variable, grid.rect);
        draw_legend(draw_block_threads(pen, context, grid, rect, warps(), variable),
                    {{rect.min.x, grid.rect.max.y + px(6)}, rect.max});
        const auto thread = pointer_in(grid.rect) ? grid.cell_at(ImGui::GetMousePos()) : std::nullopt;
        if (!thread || *thread >= trace.job->launch.threads_per_block()) return;
        tooltip(thread_tooltip(context.workspace.stepper, *thread), thread_label(trace, *thread));
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) select_thread(context, *thread);
    }

    void draw_table(Context& context, Rect rect, const std::vector<std::string>& names, const std::string& chosen) {
        const Stepper& stepper = context.workspace.stepper;
        const analysis::BlockTrace& trace = *stepper.trace();
        const Dim3 block = trace.job->launch.block;
        const std::uint32_t warp = stepper.thread() / warp_size, lanes = std::popcount(warps()[warp].existing);
        const float height = px(20), first_width = px(block.rank() > 2 ? 92 : 74);
        if (std::exchange(thread_, stepper.thread()) != stepper.thread())
            ImGui::SetNextWindowScroll({-1, std::max((thread_ % warp_size + 3) * height - rect.height(), 0.F)});
        const Region region("variables", rect, {}, ImGuiWindowFlags_HorizontalScrollbar);
        const ImVec2 origin = ImGui::GetCursorScreenPos();
        const Rect body{rect.min + ImVec2(0, height + px(4)), rect.max};
        const auto top_of = [&](std::uint32_t lane) { return origin.y + (lane + 1) * height + px(4); };

        float x = origin.x + first_width;
        for (const std::string& name : names) {
            const analysis::VariableLanes values(trace, name, warp, stepper.step());
            std::vector<std::string> words;
            float width = std::max(text_size(name, small_bold_font).x, px(22));
            for (std::uint32_t lane = 0; lane < lanes; ++lane)
                width = std::max(width, text_size(words.emplace_back(values.words(lane)), small_font).x);
            const float right = x + (width = std::ceil(width / px(12)) * px(12) + px(14));
            const Pen columns({{rect.min.x + first_width, rect.min.y}, rect.max});
            const Rect head{{x, rect.min.y}, {right, body.min.y}};
            columns.text({right - px(6), head.centre().y}, name, name == chosen ? theme().accent : theme().text,
                         small_bold_font, right_middle);
            landmark("variable " + name, head);
            if (pointer_in(head) && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) context.view.variable = name;
            const Pen pen(body);
            for (std::uint32_t lane = 0; lane < lanes && x < rect.max.x && right > rect.min.x; ++lane) {
                const Rect cell{{x, top_of(lane)}, {right, top_of(lane + 1)}};
                const bool fresh = values.step_set(lane) >= stepper.now().first;
                if (fresh) pen.fill(cell.inset(px(1)), with_alpha(theme().accent, 0.16F), 3);
                pen.text({right - px(6), cell.centre().y}, words[lane].empty() ? "–" : words[lane],
                         words[lane].empty() ? theme().border : theme().text, small_font, right_middle);
                if (warp * warp_size + lane == thread_) landmark(fmt::format("{} is {}", name, words[lane]), cell);
            }
            x = right;
        }
        ImGui::Dummy({x - origin.x, (lanes + 1) * height + px(8)});

        const Pen all(rect);
        all.text({rect.min.x + px(4), rect.min.y + px(3)}, fmt::format("warp {}", warp), theme().muted,
                 small_bold_font);
        all.fill({{rect.min.x, body.min.y - px(1)}, {std::min(x, rect.max.x), body.min.y}}, theme().border);
        const Pen pen(body);
        for (std::uint32_t lane = 0; lane < lanes; ++lane) {
            const std::uint32_t thread = warp * warp_size + lane;
            const Rect row{{rect.min.x, top_of(lane)}, {std::min(x, rect.max.x - px(12)), top_of(lane + 1)}};
            pen.text({row.min.x + px(4), row.centre().y}, position_text(block.position(thread), block), theme().muted,
                     small_font, left_middle);
            if (thread == thread_) pen.outline(row, theme().muted, 1, 3);
            if (pointer_in(row) && pointer_in(body) && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
                select_thread(context, thread);
        }
    }

    std::uint32_t thread_ = 0;
};

}  // namespace

std::unique_ptr<Panel> variables_panel() { return std::make_unique<VariablesPanel>(); }

}  // namespace gridlens::ui
