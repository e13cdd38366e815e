#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "core/text.hpp"
#include "render/data_picture.hpp"
#include "ui/shell/panel.hpp"
#include "ui/views/data_pane.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// The shown buffer as a picture or a matrix, under the colours of the threads that wrote it.
class DataPanel : public Panel {
public:
    /// Starts afresh on another source. Steps aside for Threads when a kernel with no buffer is opened, and comes back
    /// for the next that has one.
    void update(Context& context) override {
        const Run* run = context.workspace.current();
        if (!run) return;
        if (!context.view.all_buffers) tiles_ = {};
        if (std::exchange(source_, run->setup.source) != run->setup.source && !context.workspace.pinned()) {
            context.view.buffer.clear();
            context.view.before = false;
            context.view.slice = 0;
            context.view.fit_all();
        }
        if (run->capture().buffers.empty() == bufferless_) return;
        bufferless_ = !bufferless_;
        if (bufferless_) stepped_aside_ = context.settings.view == "Data";
        if (stepped_aside_ && context.settings.view == (bufferless_ ? "Data" : "Threads"))
            context.settings.view = bufferless_ ? "Threads" : "Data";
    }

    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        const CapturedBuffer* buffer = context.shown_buffer(run.capture());
        if (!buffer)
            return placeholder(rect,
                               "This kernel takes no buffer. Threads shows its launch, and Output what it printed.");

        const bool squeezed = context.stack().size() > 1 && (context.view.presenting || rect.height() < px(340));
        if (!squeezed) draw_toolbar(context, rect, run.capture(), *buffer);
        if (context.view.all_buffers && !context.workspace.pinned()) {
            std::vector<const CapturedBuffer*> all;
            for (const CapturedBuffer& each : run.capture().buffers) all.push_back(&each);
            return tiles_.draw(context, rect, run, all, *run.capture().main_buffer(), context.view.colouring);
        }
        buffer = context.shown_buffer(run.capture());
        const DataMap map(run.capture().launch, *buffer, context.view.slice);
        legend_below(rect, data_legend(context.scene(run, buffer), map, context.view.data.zoom));

        // The panes share one camera, fitted to the larger of the two.
        const std::vector<Pane> panes = context.panes(rect);
        Cell fitted, plane;
        for (const Pane& pane : panes) {
            const CapturedBuffer* shown = context.shown_buffer(pane.run.capture());
            if (!shown) continue;
            const DataMap own(pane.run.capture().launch, *shown, context.view.slice);
            fitted = {std::max(fitted.x, own.fitted_size().x), std::max(fitted.y, own.fitted_size().y)};
            plane = {std::max(plane.x, own.size.x), std::max(plane.y, own.size.y)};
        }
        if (buffer->layout.extent != extent_) context.view.data.fitted = true;
        extent_ = buffer->layout.extent;
        if (const auto asked = std::exchange(context.view.asked_camera, std::nullopt)) context.view.data = *asked;
        if (const std::optional<Dim3> corner = std::exchange(context.view.corner, std::nullopt)) {
            context.view.data = fit_data({corner->x, corner->y}, panes[0].rect);
            context.view.data.fitted = false;
        }

        std::array<Pointer, 2> pointers;
        for (const Pane& pane : panes) {
            pointers.at(pane.index) = pointer_on("data", pane);
            steer(context.view.data, pointers.at(pane.index), pane.rect, fit_data(fitted, panes[0].rect), plane, 140);
        }
        follow_keys(context, panes[0], *buffer, map);
        for (const Pane& pane : panes) {
            const CapturedBuffer* shown = context.shown_buffer(pane.run.capture());
            shown ? draw_data_pane(context, context.graphics(pane), context.scene(pane.run, shown), pane,
                                   context.view.data, pointers.at(pane.index), canvases_.at(pane.index))
                  : placeholder(pane.rect, "No buffer");
        }
    }

private:
    static void draw_toolbar(Context& context, Rect& rect, const Capture& capture, const CapturedBuffer& buffer) {
        ViewState& view = context.view;
        const Toolbar toolbar(rect);
        if (begin_choices("buffer", view.all_buffers ? "All buffers" : buffer.name, px(110))) {
            for (const CapturedBuffer& other : capture.buffers) {
                const std::string detail = to_string(other.layout) + (other.writes.written > 0 ? ", written" : "");
                if (!choice(other.name, &other == &buffer && !view.all_buffers, detail)) continue;
                view.buffer = other.name;
                view.all_buffers = false;
            }
            if (capture.buffers.size() > 1 && choice("All buffers", view.all_buffers, "side by side"))
                view.all_buffers = true;
            ImGui::EndCombo();
        }
        ImGui::SameLine();
        std::size_t after = !view.before;
        if (segments(std::to_array<std::string_view>({"Before", "After"}), after)) view.before = after == 0;

        const DataMap map(capture.launch, buffer, view.slice);
        ImGui::SameLine();
        choose_slice(view, map);
        if (view.colouring == Colouring::sm) choose_sm(context);
        caption(to_string(buffer.layout) +
                    (map.wrapped && map.size.y > 1 ? fmt::format(", in rows of {}", with_commas(map.size.x)) : ""),
                theme().muted, small_font, px(48));
        align_right(button_width("Fit"));
        const Disabled fitted(view.data.fitted);
        if (button("Fit")) view.data.fitted = true;
    }

    static void choose_sm(Context& context) {
        Workspace& workspace = context.workspace;
        const Run& run = *workspace.current();
        const std::uint32_t sms = run.capture().device.sms, was = context.scene(run, nullptr).lit_sm().value;
        std::uint32_t sm = was;
        if (icon_button("Previous SM", Icon::back)) sm = (sm + sms - 1) % sms;
        ImGui::SameLine(0, 0);
        drag_number("lit SM", "", sm, px(44), 0);
        ImGui::SameLine(0, 0);
        if (icon_button("Next SM", Icon::forward)) sm = (sm + 1) % sms;
        ImGui::SameLine();
        if (sm != was) workspace.selection = selection_of(run.outcome.capture, SmId{std::min(sm, sms - 1)});
    }

    static void follow_keys(Context& context, const Pane& pane, const CapturedBuffer& buffer, const DataMap& map) {
        ViewState& view = context.view;
        const Selection selection = context.selection_in(pane.run);
        if (view.reveal && selection.element && selection.buffer == buffer.name)
            view.slice = map.extent.position(selection.element->value).z;
        if (view.nudge == Cell{} && !view.reveal) return;
        const std::optional<Cell> from = cell_of(selection, buffer, DataMap(map.launch, buffer, view.slice));
        if (view.reveal) {
            if (from) bring_into_view(view.data, pane.rect, *from);
            return;
        }
        const Cell to = from ? Cell{from->x + view.nudge.x, from->y + view.nudge.y} : Cell{};
        if (const Selection next = selection_at_cell(pane.run, buffer, map, to)) {
            context.workspace.selection = next;
            bring_into_view(view.data, pane.rect, to);
        }
    }

    std::array<CellCanvas, 2> canvases_;
    DataTiles tiles_;
    std::optional<Source> source_;
    Dim3 extent_;
    bool bufferless_ = false, stepped_aside_ = false;
};

}  // namespace

std::unique_ptr<Panel> data_panel() { return std::make_unique<DataPanel>(); }

}  // namespace gridlens::ui
