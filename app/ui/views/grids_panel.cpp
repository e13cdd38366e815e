#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// The launch, and under it the grids that its threads launched, and theirs.
class GridsPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        const Capture& capture = run.capture();
        if (capture.children.empty()) return placeholder(rect, "No thread of this kernel launched a grid.");
        draw_summary(capture, rect.cut_top(px(36)));

        const ChildGrid root{.kernel = capture.kernel.name, .launch = capture.launch, .depth = 0};
        most_threads_ = root.launch.threads();
        for (const ChildGrid& child : capture.children)
            if (child.refusal.empty()) most_threads_ = std::max<std::uint64_t>(most_threads_, child.launch.threads());
        const Region region("grids", rect, {10, 0});
        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
        ImGuiListClipper rows;
        rows.Begin(static_cast<int>(capture.children.size()) + 1, px(row_points));
        while (rows.Step()) {
            for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) {
                ImGui::PushID(i);
                const bool clicked =
                    ImGui::InvisibleButton("grid", {std::max(ImGui::GetContentRegionAvail().x, 1.F), px(row_points)});
                ImGui::PopID();
                landmark(fmt::format("grid {}", i));
                draw_row(i == 0 ? root : capture.children[i - 1], item_rect());
                if (i == 0 || !ImGui::IsItemHovered()) continue;
                const Selection origin = selection_of(run.outcome.capture, capture.children[i - 1].ancestor);
                context.workspace.hover = origin;
                if (clicked) context.workspace.selection = origin;
            }
        }
        ImGui::PopStyleVar();
    }

private:
    static constexpr float row_points = 44, indent_points = 22;

    static void draw_summary(const Capture& capture, Rect strip) {
        const std::string words =
            fmt::format("Device code launched {}{}", counted(capture.child_grids(), "grid"),
                        capture.children_left_out > 0
                            ? fmt::format("; these are the first {}", with_commas(capture.children.size()))
                            : "");
        Pen(strip).text({strip.min.x + px(10), strip.centre().y}, words, theme().text, small_bold_font, left_middle);
        landmark(words, strip);
    }

    [[nodiscard]] static std::string origin_of(const ChildGrid& grid) {
        if (grid.depth == 0) return "from the host";
        const auto place = [](Index3 at) { return position_text(at, {at.x + 1, at.y + 1, at.z + 1}); };
        return fmt::format(
            "{} thread {} of block {}; {}", grid.is_tail ? "a tail launch of" : "from", place(grid.thread),
            place(grid.block),
            grid.refusal.empty() ? "wrote " + counted(grid.written, "element") : "did not start: " + grid.refusal);
    }

    void draw_row(const ChildGrid& grid, Rect row) const {
        const Pen pen(row);
        if (ImGui::IsItemHovered()) pen.fill(row, theme().field, 4);
        const Colour colour = grid.refusal.empty() ? distinct_colour(grid.depth) : theme().error;
        const Rect bar = row.cut_right(std::min(row.width() / 4, px(200))).inset(px(15));
        ImVec2 at{row.min.x + px(10), row.min.y + px(13)};
        for (std::uint32_t level = 0; level < grid.depth; ++level, at.x += px(indent_points)) {
            pen.line({at.x, row.min.y}, {at.x, row.max.y}, theme().border);
            if (level + 1 == grid.depth) pen.line(at, at + ImVec2(px(indent_points), 0), theme().border);
        }
        pen.circle(at, 5, colour);
        at.x += px(12);
        const std::string call =
            fmt::format("{}<<<{}, {}>>>", grid.kernel, to_string(grid.launch.grid), to_string(grid.launch.block));
        pen.text(at, shortened(call, code_font, row.max.x - at.x), theme().text, code_font, left_middle);
        pen.text(at + ImVec2(0, px(19)), shortened(origin_of(grid), small_font, row.max.x - at.x), theme().muted,
                 small_font, left_middle);
        if (!grid.refusal.empty()) return hint(grid.refusal);
        const float width = bar.width() * static_cast<float>(grid.launch.threads()) / static_cast<float>(most_threads_);
        pen.fill({bar.min - ImVec2(0, px(6)), {bar.min.x + std::max(width, px(2)), bar.min.y + px(4)}}, colour, 2);
        pen.text({bar.min.x, at.y + px(19)}, counted(grid.launch.threads(), "thread"), theme().muted, small_font,
                 left_middle);
    }

    std::uint64_t most_threads_ = 1;
};

}  // namespace

std::unique_ptr<Panel> grids_panel() { return std::make_unique<GridsPanel>(); }

}  // namespace gridlens::ui
