#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/shell/panel.hpp"
#include "ui/views/data_pane.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// What a buffer should hold, what it holds and how far apart the two are, under one camera and one selection.
class ResultPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        if (!has_expected_values(run))
            return placeholder(rect, run.analysis ? "There is no expected result for this launch." : "Checking…");
        const auto& comparisons = run.analysis->comparisons;
        const auto named = comparisons.find(context.view.buffer);
        const auto& [name, comparison] =
            named != comparisons.end() && !named->second.expected.empty()
                ? *named
                : *std::ranges::max_element(comparisons, {}, [](const auto& each) {
                      return std::pair(!each.second.expected.empty(), each.second.differing);
                  });
        const CapturedBuffer& got = run.capture().buffer(name);
        if (compared_.lock() != comparison.differs.storage()) compare(got, comparison);
        draw_toolbar(context, rect, run, got, comparison);

        const DataMap map(run.capture().launch, tiles_[1].buffer, context.view.slice);
        legend_below(rect, data_legend(scene_of(context, run, tiles_[1].buffer), map, camera_.zoom));
        const ImVec2 size = tile_size(rect, map.fitted_size());
        const auto across = static_cast<std::uint32_t>(std::lround(rect.width() / size.x));
        const std::array<std::string, 3> titles{
            "Expected", "Got",
            comparison.differing == 0 ? "No difference"
                                      : fmt::format("Difference, up to {:.4g}", tiles_[2].buffer.range_after.high)};
        for (std::uint32_t i = 0; i < tiles_.size(); ++i) {
            const std::uint32_t row = i / across;
            const ImVec2 corner = ImFloor(rect.min + size * ImVec2(i % across, row));
            Pane pane{run, {corner, corner + ImFloor(size) - ImVec2(px(2), px(2))}, 0};
            draw_tile_title(pane.rect, titles.at(i));
            Tile& tile = tiles_.at(i);
            const Pointer pointer = pointer_on(fmt::format("result {}", i), pane);
            camera_.fitted |= std::exchange(context.view.data.fitted, false);
            steer(camera_, pointer, pane.rect, fit_data(map.fitted_size(), pane.rect), map.size, 140);
            const auto selected = cell_of(context.selection_in(run), got, map);
            if (context.view.reveal && selected) bring_into_view(camera_, pane.rect, *selected);
            Scene scene = scene_of(context, run, tile.buffer);
            if (i != 1) scene.overlays.clear();
            draw_data_pane(context, {context.shaders, tile.records}, scene, pane, camera_, pointer, tile.canvas);
        }
        context.view.data.fitted = camera_.fitted;
    }

    void update(Context& context) override {
        const Selection& selection = context.workspace.selection;
        if (!context.showing("Result") || !context.view.reveal || !selection.element) return;
        context.view.slice =
            selection.capture->buffer(selection.buffer).layout.extent.position(selection.element->value).z;
    }

private:
    struct Tile {
        CapturedBuffer buffer;  ///< Under the name of the real one, with other values.
        render::CellCanvas canvas;
        render::Records records;
    };

    static Scene scene_of(Context& context, const Run& run, const CapturedBuffer& buffer) {
        Scene scene = context.scene(run, &buffer, Colouring::value);
        scene.before = false;
        scene.playhead_ns.reset();
        scene.compared = nullptr;
        scene.compared_buffer = nullptr;
        return scene;
    }

    /// In a row, a square or a column: whichever makes the cells largest.
    static ImVec2 tile_size(Rect rect, Cell cells) {
        const std::array sizes{rect.size() / ImVec2(3, 1), rect.size() / ImVec2(1, 3), rect.size() / ImVec2(2, 2)};
        return std::ranges::max(sizes, {}, [&](ImVec2 each) {
            return std::min({(each.x - px(66)) / static_cast<float>(cells.x),
                             (each.y - px(76)) / static_cast<float>(cells.y), px(64)});
        });
    }

    void compare(const CapturedBuffer& got, const Comparison& comparison) {
        compared_ = comparison.differs.storage();
        camera_.fitted |= got.layout != tiles_[1].buffer.layout;
        const Layout& layout = got.layout;
        Buffer apart({Scalar::f32, layout.extent});
        for (std::uint64_t element = 0; element < layout.elements(); ++element) {
            float& most = apart.bytes.span<float>()[element];
            for (std::uint32_t channel = 0; channel < layout.channels && comparison.differs.all()[element]; ++channel) {
                const std::uint64_t offset = layout.offset_of(element, channel);
                const auto distance =
                    static_cast<float>(std::abs(load_scalar(layout.scalar, &got.after.all()[offset]) -
                                                load_scalar(layout.scalar, &comparison.expected.all()[offset])));
                if (!(distance <= most)) most = distance;
            }
        }
        const ValueRange range = value_range({layout, comparison.expected.all()});
        for (Tile& tile : tiles_) {
            tile.buffer = got;
            tile.buffer.writes.rule = IndexRule::none;  // So that no threads hang over the edge.
            tile.buffer.range_before = tile.buffer.range_after = range;
        }
        tiles_[0].buffer.after = comparison.expected;
        CapturedBuffer& difference = tiles_[2].buffer;
        difference.layout = apart.layout;
        difference.range_before = difference.range_after = {0, value_range(apart.view()).high};
        difference.after = Array<std::byte>(std::move(apart.bytes));
        for (Tile& tile : tiles_) tile.buffer.before = tile.buffer.after;
    }

    void draw_toolbar(Context& context, Rect& rect, const Run& run, const CapturedBuffer& buffer,
                      const Comparison& comparison) {
        const Toolbar toolbar(rect);
        if (begin_choices("result", buffer.name, px(110))) {
            for (const auto& [name, other] : run.analysis->comparisons) {
                if (choice(name, name == buffer.name, with_commas(other.differing) + " wrong"))
                    context.view.buffer = name;
            }
            ImGui::EndCombo();
        }
        ImGui::SameLine();
        choose_slice(context.view, DataMap(run.capture().launch, buffer, context.view.slice));
        caption(fmt::format("{} of {} wrong", with_commas(comparison.differing),
                            counted(buffer.layout.elements(), "element")),
                comparison.differing > 0 ? theme().error : theme().muted, small_font, px(48));
        align_right(button_width("Fit"));
        const Disabled fitted(camera_.fitted);
        if (button("Fit")) camera_.fitted = true;
    }

    std::array<Tile, 3> tiles_;
    render::Camera camera_;
    std::weak_ptr<const Storage> compared_;
};

}  // namespace

std::unique_ptr<Panel> result_panel() { return std::make_unique<ResultPanel>(); }

}  // namespace gridlens::ui
