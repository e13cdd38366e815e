#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "render/cube_picture.hpp"
#include "ui/panel.hpp"
#include "ui/pointer.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {
namespace {

Selection selection_at(const Context& context, const Run& run, const Scene& scene, CubeSubject subject, Index3 at) {
    const CapturePtr& capture = run.outcome.capture;
    const Launch& launch = capture->launch;
    const Dim3 block = launch.block;
    switch (subject) {
        case CubeSubject::blocks: return selection_of(capture, BlockNumber{launch.grid.linear(at)});
        case CubeSubject::threads:
            return selection_of(capture, launch.thread_at({at.x / block.x, at.y / block.y, at.z / block.z},
                                                          {at.x % block.x, at.y % block.y, at.z % block.z}));
        case CubeSubject::one_block: {
            const BlockNumber shown = context.selection_in(run).block.value_or(BlockNumber{});
            return selection_of(capture, launch.thread_at(launch.grid.position(shown.value), at));
        }
        default: return selection_of(capture, *scene.buffer, ElementNumber{scene.buffer->layout.extent.linear(at)});
    }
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
        const CubeSubject subject = subject_for(context, run, chosen_.value_or(usual));
        const Scene scene = scene_of(context, run, subject);
        const CubeMap whole(scene, subject, context.view.orbit, rect);
        draw_toolbar(context, rect, scene, whole);
        legend_below(rect, cube_legend(scene, whole));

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

    void draw_toolbar(Context& context, Rect& rect, const Scene& scene, const CubeMap& map) {
        static constexpr auto names =
            std::to_array<std::string_view>({"Blocks", "All threads", "One block", "Elements"});
        const Toolbar toolbar(rect);
        auto index = static_cast<std::size_t>(map.subject);
        if (segments(std::span(names).first(context.shown_buffer(scene.capture) ? 4 : 3), index))
            chosen_ = static_cast<CubeSubject>(index);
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

    std::optional<CubeSubject> chosen_;
    std::array<CubeCanvas, 2> canvases_;
};

}  // namespace

std::unique_ptr<Panel> cubes_panel() { return std::make_unique<CubesPanel>(); }

}  // namespace gridlens::ui
