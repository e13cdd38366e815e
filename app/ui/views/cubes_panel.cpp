#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/global_index.hpp"
#include "core/text.hpp"
#include "render/cube_picture.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/pointer.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

Selection selection_at(const Context& context, const Run& run, const Scene& scene, CubeSubject subject, Index3 at) {
    const CapturePtr& capture = run.outcome.capture;
    const Launch& launch = capture->launch;
    switch (subject) {
        case CubeSubject::blocks: return selection_of(capture, BlockNumber{launch.grid.linear(at)});
        case CubeSubject::threads: return selection_of(capture, thread_over(launch, at));
        case CubeSubject::one_block: {
            const BlockNumber shown = context.selection_in(run).block.value_or(BlockNumber{});
            return selection_of(capture, launch.thread_at(launch.grid.position(shown.value), at));
        }
        default: return selection_of(capture, *scene.buffer, ElementNumber{scene.buffer->layout.extent.linear(at)});
    }
}

/// Where the selection is among the cubes, if it is one of them.
std::optional<Index3> position_of(const Selection& selection, const Scene& scene, CubeSubject subject) {
    const Launch& launch = scene.capture.launch;
    if (subject == CubeSubject::elements) {
        if (!selection.element || selection.buffer != scene.buffer->name) return std::nullopt;
        return scene.buffer->layout.extent.position(selection.element->value);
    }
    if (subject == CubeSubject::blocks && selection.block) return launch.grid.position(selection.block->value);
    if (!selection.thread) return std::nullopt;
    return subject == CubeSubject::threads ? global_idx(launch, *selection.thread)
                                           : launch.thread_idx(*selection.thread);
}

void follow_keys(Context& context, const Run& run, const Scene& scene, const CubeMap& map) {
    const Cell by = context.view.nudge;
    if (by == Cell{}) return;
    const std::optional<Index3> from = position_of(context.selection_in(run), scene, map.subject);
    const auto moved = [](std::uint32_t at, std::int64_t step, std::uint32_t size) {
        return static_cast<std::uint32_t>(std::clamp<std::int64_t>(at + step, 0, size - 1));
    };
    const Index3 to = from ? Index3{moved(from->x, by.x, map.extent.x), moved(from->y, by.y, map.extent.y), from->z}
                           : Index3{0, 0, map.first_layer * map.fold.z};
    context.workspace.selection = selection_at(context, run, scene, map.subject, to);
}

void turn(Orbit& orbit, const Pointer& pointer, Rect rect) {
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::GetIO().KeyShift) {
        orbit.yaw -= pointer.drag.x / px(160);
        orbit.pitch = std::clamp(orbit.pitch + pointer.drag.y / px(160), -1.5F, 1.5F);
    } else {
        orbit.shift += pointer.drag;
    }
    if (pointer.zoom == 1) return;
    const float zoom = std::clamp(orbit.zoom * pointer.zoom, 0.3F, 400.F);
    const ImVec2 anchor = *pointer.over - rect.centre();
    orbit.shift = anchor + (orbit.shift - anchor) * (zoom / orbit.zoom);
    orbit.zoom = zoom;
}

/// Grids, blocks and volumes as cubes.
class CubesPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        const CubeSubject usual =
            run.capture().launch.threads() <= CubeMap::most_cubes ? CubeSubject::threads : CubeSubject::blocks;
        const CubeSubject subject = subject_for(context, run, context.view.cubes.value_or(usual));
        const Scene scene = scene_of(context, run, subject);
        const CubeMap whole(scene, subject, context.view.orbit, rect);
        draw_toolbar(context, rect, scene, whole);
        legend_below(rect, cube_legend(scene, whole));
        follow_keys(context, run, scene, whole);

        for (const Pane& pane : context.panes(rect)) {
            const Pointer pointer = pointer_on("cubes", pane);
            turn(context.view.orbit, pointer, pane.rect);
            const CubeSubject own = subject_for(context, pane.run, subject);
            const Scene shown = scene_of(context, pane.run, own);
            const CubeMap map(shown, own, context.view.orbit, pane.rect);
            const std::optional<Index3> under = pointer.over ? map.pick(*pointer.over) : std::nullopt;
            offer(context, pointer, under ? selection_at(context, pane.run, shown, own, *under) : Selection{});
            canvases_.at(pane.index).draw(context.graphics(pane), shown, map);
            if (own == CubeSubject::one_block) {
                const Dim3 grid = pane.run.capture().launch.grid;
                const Index3 block = grid.position(shown.highlight.block.value_or(BlockNumber{}).value);
                Pen(pane.rect).text(pane.rect.min + ImVec2(px(12), px(8)), "block " + position_text(block, grid),
                                    theme().text, small_bold_font);
            }
        }
    }

private:
    static CubeSubject subject_for(const Context& context, const Run& run, CubeSubject wanted) {
        return wanted == CubeSubject::elements && !context.shown_buffer(run.capture()) ? CubeSubject::threads : wanted;
    }

    static Scene scene_of(Context& context, const Run& run, CubeSubject subject) {
        Scene scene =
            context.scene(run, subject == CubeSubject::elements ? context.shown_buffer(run.capture()) : nullptr);
        const bool by_block = scene.colouring == Colouring::sm || scene.colouring == Colouring::time;
        if (subject == CubeSubject::blocks && !by_block) scene.colouring = Colouring::block;
        return scene;
    }

    static void draw_toolbar(Context& context, Rect& rect, const Scene& scene, const CubeMap& map) {
        static constexpr auto names =
            std::to_array<std::string_view>({"Blocks", "All threads", "One block", "Elements"});
        const Toolbar toolbar(rect);
        auto index = static_cast<std::size_t>(map.subject);
        if (segments(std::span(names).first(context.shown_buffer(scene.capture) ? 4 : 3), index))
            context.view.cubes = static_cast<CubeSubject>(index);
        ImGui::SameLine();
        if (ImGui::GetContentRegionAvail().x > px(map.extent.z > 1 ? 250 : 130)) {
            caption("Pull apart");
            ImGui::SameLine();
        }
        const float room = ImGui::GetContentRegionAvail().x,
                    width = std::min(map.extent.z > 1 ? (room - px(60)) / 2 : room, px(130));
        slider("apart", context.view.orbit.apart, 0, 1, width);
        hint("Pull apart");
        if (map.extent.z == 1) return;
        ImGui::SameLine();
        const std::uint32_t shown = std::min(context.view.slice, map.extent.z - 1);
        auto slice = static_cast<float>(shown);
        if (slider("slice", slice, 0, map.extent.z - 1.F, width)) context.view.slice = std::lround(slice);
        hint("Cut away the layers in front");
        ImGui::SameLine();
        caption(fmt::format("z ≥ {}", shown));
    }

    std::array<CubeCanvas, 2> canvases_;
};

}  // namespace

std::unique_ptr<Panel> cubes_panel() { return std::make_unique<CubesPanel>(); }

}  // namespace gridlens::ui
