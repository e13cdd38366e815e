#include "ui/views/data_pane.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <ranges>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

Selection selection_at_cell(const Run& run, const CapturedBuffer& buffer, const DataMap& map, Cell cell) {
    if (const auto element = map.element_at(cell)) return selection_of(run.outcome.capture, buffer, *element);
    if (const auto thread = map.overhang_at(cell)) return selection_of(run.outcome.capture, *thread);
    return {};
}

std::optional<Cell> cell_of(const Selection& selection, const CapturedBuffer& buffer, const DataMap& map) {
    if (selection.element && selection.buffer == buffer.name) {
        return map.in_slice(selection.element->value)
                   ? std::optional(map.cell_of(std::int64_t{selection.element->value}))
                   : std::nullopt;
    }
    return selection.thread ? map.cell_of(*selection.thread) : std::nullopt;
}

void draw_data_pane(Context& context, Graphics graphics, const Scene& scene, const Pane& pane, const Camera& camera,
                    const Pointer& pointer, CellCanvas& canvas) {
    const CapturedBuffer* buffer = scene.buffer;
    const DataMap map(pane.run.capture().launch, *buffer, context.view.slice);
    const Viewport viewport{pane.rect, camera};
    const Cell under = viewport.cell_at(pointer.over.value_or(ImVec2()));
    const Selection hovered = pointer.over ? selection_at_cell(pane.run, *buffer, map, under) : Selection{};
    offer(context, pointer, hovered);
    draw_data(graphics, canvas, scene, map, viewport);

    const Pen pen(pane.rect);
    if (hovered && viewport.camera.zoom >= px(3))
        pen.outline(viewport.rect_of(under), with_alpha(rgb(0xffffff), 0.9F), 1.5F);
    if (const auto cell = cell_of(context.selection_in(pane.run), *buffer, map))
        pen.ring(viewport.rect_of(*cell), rgb(0xffffff));
}

void draw_tile_title(Rect& tile, const std::string& words) {
    const Rect title = tile.cut_top(px(22));
    landmark("tile " + words, title);
    Pen(title).text({title.min.x + px(10), title.centre().y}, shortened(words, small_bold_font, title.width() - px(12)),
                    theme().text, small_bold_font, left_middle);
}

void choose_slice(ViewState& view, const DataMap& map) {
    if (map.slices < 2) return;
    auto slice = static_cast<float>(map.slice);
    if (slider("slice", slice, 0, map.slices - 1.F, px(110))) view.slice = std::lround(slice);
    ImGui::SameLine();
    caption(fmt::format("slice z = {}", map.slice), theme().text);
    ImGui::SameLine();
}

/// In as many columns as make them largest. One that nothing wrote shows its values.
void DataTiles::draw(Context& context, Rect rect, const Run& run, const std::vector<const CapturedBuffer*>& buffers,
                     const CapturedBuffer& main, Colouring colouring,
                     const std::function<std::string(const CapturedBuffer&)>& note) {
    const Scene main_scene = context.scene(run, &main, colouring);
    legend_below(rect, data_legend(main_scene, DataMap(run.capture().launch, main, context.view.slice),
                                   tiles_[main.name].camera.zoom));
    const auto count = static_cast<std::uint32_t>(buffers.size());
    const auto size_in = [&](std::uint32_t columns) { return rect.size() / ImVec2(columns, ceil_div(count, columns)); };
    const std::uint32_t columns = std::ranges::max(std::views::iota(1U, count + 1), {}, [&](std::uint32_t each) {
        return std::min(size_in(each).x, size_in(each).y);
    });
    const bool fit = std::exchange(context.view.data.fitted, false);
    std::erase_if(tiles_, [&](const auto& tile) { return !run.capture().find_buffer(tile.first); });
    for (std::uint32_t i = 0; i < count; ++i) {
        const CapturedBuffer& buffer = *buffers[i];
        const std::uint32_t row = i / columns;
        const ImVec2 corner = ImFloor(rect.min + size_in(columns) * ImVec2(i % columns, row));
        Pane pane{run, {corner, corner + ImFloor(size_in(columns)) - ImVec2(px(2), px(2))}, 0};
        draw_tile_title(pane.rect, fmt::format("{} · {}", buffer.name, note ? note(buffer) : to_string(buffer.layout)));
        const DataMap map(run.capture().launch, buffer, context.view.slice);
        Tile& tile = tiles_[buffer.name];
        tile.camera.fitted |= fit;
        const Pointer pointer = pointer_on("data " + buffer.name, pane);
        steer(tile.camera, pointer, pane.rect, fit_data(map.fitted_size(), pane.rect), map.size, 140);
        Scene scene = context.scene(run, &buffer, colouring);
        if (note) scene.most_reads = main_scene.most_reads;
        if (buffer.writes.written == 0 && scene.colouring != Colouring::reads) scene.colouring = Colouring::value;
        draw_data_pane(context, {context.shaders, &buffer == &main ? context.records[0] : tile.records}, scene, pane,
                       tile.camera, pointer, tile.canvas);
    }
    context.view.data.fitted = std::ranges::all_of(tiles_, [](const auto& tile) { return tile.second.camera.fitted; });
}

}  // namespace gridlens::ui
