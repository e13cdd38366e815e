#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "render/thread_picture.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/pointer.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// Cells from `first` on.
struct Area {
    Cell first, size;
};

Area area_of(const ThreadMap& map, BlockNumber block) { return {map.cell_of(block), map.tile}; }

Area area_of(const ThreadMap& map, WarpNumber warp) {
    const std::uint32_t warps = map.launch.warps_per_block(), first_id = warp.value % warps * warp_size;
    const Cell tile = map.cell_of(BlockNumber{warp.value / warps});
    const std::int64_t top = first_id / map.tile.x, bottom = (first_id + warp_size - 1) / map.tile.x;
    if (top == bottom) return {{tile.x + first_id % map.tile.x, tile.y + top}, {warp_size, 1}};
    return {{tile.x, tile.y + top}, {map.tile.x, bottom - top + 1}};
}

/// The launch itself, in one zoom from the grid down to a thread.
class ThreadsPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        const ThreadMap map(run.capture().launch);
        Camera& camera = context.view.threads;
        if (map.launch != launch_) camera.fitted = true;
        launch_ = map.launch;
        if (const auto asked = std::exchange(context.view.asked_camera, std::nullopt)) camera = *asked;

        const std::optional<Area> wanted = draw_breadcrumb(context, rect, run, map);
        legend_below(rect, thread_legend(context.scene(run, nullptr), map, camera.zoom));
        const std::vector<Pane> panes = context.panes(rect);
        if (wanted) look_at(camera, *wanted, panes[0].rect);

        Cell plane;
        for (const Pane& pane : panes) {
            const Cell size = ThreadMap(pane.run.capture().launch).size;
            plane = {std::max(plane.x, size.x), std::max(plane.y, size.y)};
        }
        std::array<Pointer, 2> pointers;
        for (const Pane& pane : panes) {
            pointers.at(pane.index) = pointer_on("threads", pane);
            steer(camera, pointers.at(pane.index), pane.rect, fit_threads({}, plane, panes[0].rect), plane, 200);
        }
        follow_keys(context, panes[0], map);
        for (const Pane& pane : panes) draw_pane(context, pane, pointers.at(pane.index));
    }

private:
    static void look_at(Camera& camera, Area area, Rect rect) {
        camera = fit_threads(area.first, area.size, rect);
        camera.fitted = false;
    }

    /// The path to the selection or, with none, to the middle of the view as far as the zoom shows it.
    static Selection path_of(const Context& context, const Run& run, const ThreadMap& map) {
        if (Selection selection = context.selection_in(run); selection.block) return selection;
        const Camera& camera = context.view.threads;
        const Cell middle{static_cast<std::int64_t>(camera.centre.x), static_cast<std::int64_t>(camera.centre.y)};
        const auto block = map.block_at(middle);
        const auto thread = map.thread_at(middle);
        if (camera.fitted || !block || camera.zoom * map.tile.x < px(160)) return {};
        if (thread && camera.zoom >= px(100)) return selection_of(run.outcome.capture, *thread);
        if (thread && camera.zoom >= px(40)) return selection_of(run.outcome.capture, map.launch.warp_of(*thread));
        return selection_of(run.outcome.capture, *block);
    }

    /// Returns the area of the step that was clicked.
    static std::optional<Area> draw_breadcrumb(Context& context, Rect& rect, const Run& run, const ThreadMap& map) {
        const Launch& launch = map.launch;
        const Selection path = path_of(context, run, map);
        const Toolbar toolbar(rect);
        std::optional<Area> wanted;
        const auto step = [&](const char* term, const std::string& detail) {
            const bool pressed = ImGui::Button(fmt::format("{0} {1}###{0}", term, detail).c_str());
            landmark(fmt::format("crumb {}", term));
            explain(term);
            ImGui::SameLine();
            return pressed;
        };
        const auto next = [&](const char* term, const std::string& detail, Area area) {
            caption("›", theme().muted, body_font);
            ImGui::SameLine();
            if (step(term, detail)) wanted = area;
        };
        if (step("Grid", to_string(launch.grid))) context.view.threads.fitted = true;
        if (path.block)
            next("Block", position_text(launch.grid.position(path.block->value), launch.grid),
                 area_of(map, *path.block));
        if (path.warp)
            next("Warp", fmt::to_string(path.warp->value % launch.warps_per_block()), area_of(map, *path.warp));
        if (path.thread)
            next("Thread", position_text(launch.thread_idx(*path.thread), launch.block),
                 {map.cell_of(*path.thread), {1, 1}});
        const bool layered = launch.grid.z > 1 || launch.block.z > 1;
        if (!path.block)
            caption(layered ? "x runs across, y down, and each z below the last"
                            : "x runs across and y down; double-click a block to go in");
        return wanted;
    }

    static void follow_keys(Context& context, const Pane& pane, const ThreadMap& map) {
        ViewState& view = context.view;
        const Selection from = context.selection_in(pane.run);
        if (view.reveal && from.block)
            bring_into_view(view.threads, pane.rect,
                            from.thread ? map.cell_of(*from.thread) : map.cell_of(*from.block));
        if (view.nudge == Cell{}) return;

        const bool by_block = from.block && !from.thread;
        Cell at = from.thread ? map.cell_of(*from.thread) : map.cell_of(from.block.value_or(BlockNumber{}));
        const Cell stride{view.nudge.x * (by_block ? map.tile.x + 1 : 1),
                          view.nudge.y * (by_block ? map.tile.y + 1 : 1)};
        // On over gaps and missing lanes.
        for (std::uint32_t tries = 0; tries <= warp_size + 1; ++tries) {
            if (from.block) at = {at.x + stride.x, at.y + stride.y};
            const std::optional<ThreadNumber> thread = map.thread_at(at);
            if (!thread) continue;
            const CapturePtr& capture = pane.run.outcome.capture;
            context.workspace.selection =
                by_block ? selection_of(capture, map.launch.block_of(*thread)) : selection_of(capture, *thread);
            return bring_into_view(view.threads, pane.rect, at);
        }
    }

    void draw_pane(Context& context, const Pane& pane, const Pointer& pointer) {
        const CapturePtr& capture = pane.run.outcome.capture;
        const ThreadMap map(capture->launch);
        const Viewport viewport{pane.rect, context.view.threads};
        const bool close = viewport.camera.zoom >= px(3);
        Selection under;
        if (pointer.over) {
            const Cell cell = viewport.cell_at(*pointer.over);
            if (const auto thread = map.thread_at(cell); thread && close) {
                under = selection_of(capture, *thread);
            } else if (const auto block = map.block_at(cell)) {
                under = selection_of(capture, *block);
            }
        }
        offer(context, pointer, under);
        draw_threads(context.graphics(pane), canvases_.at(pane.index), context.scene(pane.run, nullptr), map, viewport);

        const Pen pen(pane.rect);
        if (under) {
            const Area area = under.thread ? Area{map.cell_of(*under.thread), {1, 1}} : area_of(map, *under.block);
            pen.outline(viewport.rect_of(area.first, area.size), theme().text, 1.5F, 2);
            if (pointer.double_clicked) look_at(context.view.threads, area_of(map, *under.block), pane.rect);
        }
        if (const auto block = context.selection_in(pane.run).block; block && !close) {
            pen.ring(viewport.rect_of(map.cell_of(*block), map.tile), rgb(0xffffff));
        }
    }

    std::array<CellCanvas, 2> canvases_;
    Launch launch_;
};

}  // namespace

std::unique_ptr<Panel> threads_panel() { return std::make_unique<ThreadsPanel>(); }

}  // namespace gridlens::ui
