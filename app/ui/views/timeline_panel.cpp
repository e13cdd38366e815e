#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/shell/panel.hpp"
#include "ui/views/chip.hpp"
#include "ui/views/timeline_bars.hpp"
#include "ui/widgets/pointer.hpp"
#include "ui/widgets/time_axis.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

void steer(TimelineWindow& window, const Pointer& pointer, const TimelineMap& map, bool rows_only) {
    const Rect rect = map.rect;
    window.time = window.time.moved(rows_only ? 0 : -pointer.drag.x / rect.width());
    window.rows = window.rows.moved(-pointer.drag.y / rect.height());
    if (pointer.zoom == 1) return;
    const ImVec2 share = (*pointer.over - rect.min) / rect.size();
    if (rows_only || ImGui::GetIO().KeyCtrl) {
        window.rows = window.rows.zoomed(share.y, pointer.zoom, 1.0 / map.schedule.used.size());
    } else {
        window.time = window.time.zoomed(share.x, pointer.zoom, std::max(50 / map.duration_ns, 1e-6));
    }
}

void draw_row_labels(const TimelineMap& map, Rect strip) {
    const Pen pen(strip);
    const auto step = static_cast<std::size_t>(round_step(std::max(px(16) / map.row_height(), 1.F)));
    for (std::size_t row = round_up(map.row_at(strip.min.y), step); row <= map.row_at(strip.max.y); row += step) {
        const float y = std::clamp(map.top_of(row) + map.row_height() / 2, strip.min.y + px(6),
                                   std::max(strip.max.y - px(6), strip.min.y + px(6)));
        pen.text({strip.max.x - px(6), y}, fmt::format("SM {}", map.schedule.used[row].value), theme().muted,
                 {Face::regular, 15}, right_middle);
    }
}

void draw_bar_labels(const Pen& pen, const Capture& capture, const TimelineMap& map, Colouring colouring) {
    const float band = map.row_height() / map.schedule.most_tracks;
    if (band < px(14)) return;
    const Font font{Face::regular, band < px(19) ? 14.F : 16.F};
    const float stride = px(30);  // No narrower bar has room for a label, so none is missed.
    for (std::size_t row = map.row_at(map.rect.min.y); row <= map.row_at(map.rect.max.y); ++row) {
        const SmId sm = map.schedule.used[row];
        float y = map.top_of(row) + band / 2;
        for (const Track& track : map.schedule.sms[sm.value]) {
            const Bar* labelled = nullptr;
            for (int i = 0; i * stride < map.rect.width(); ++i) {
                const Bar* bar = bar_at(track, map.ns_at(map.rect.min.x + i * stride));
                if (!bar || bar == std::exchange(labelled, bar)) continue;
                const std::string label =
                    "block " + position_text(capture.launch.grid.position(bar->block.value), capture.launch.grid);
                const float left = std::max(map.x_of(bar->start_ns), map.rect.min.x) + px(6);
                if (left + text_size(label, font).x + px(4) > map.x_of(bar->end_ns)) continue;
                pen.text({left, y}, label, ink_on(bar_colour(capture, colouring, sm, *bar, map.duration_ns)), font,
                         left_middle);
            }
            y += band;
        }
    }
}

/// A tail of a few blocks is a hair's breadth among a hundred rows, so each of them is ringed.
void mark_tail(const Pen& pen, const Capture& capture, const TimelineMap& map) {
    const std::uint32_t wave = wave_size(capture), tail = capture.launch.blocks() % wave;
    if (capture.launch.blocks() < wave || tail == 0 || tail > 8 || map.row_height() > px(6)) return;
    std::vector<Bar> last;
    for (const std::vector<Track>& tracks : map.schedule.sms) {
        for (const Track& track : tracks) last.push_back(track.back());
    }
    const auto latest = last.begin() + std::min<std::ptrdiff_t>(tail, std::ssize(last));
    std::ranges::partial_sort(last, latest, std::greater(), &Bar::start_ns);
    for (auto bar = last.begin(); bar != latest; ++bar) {
        const Rect rect = *map.rect_of(bar->block, capture.blocks.all()[bar->block.value]);
        pen.outline(rect.inset(-px(2)), theme().warning, 1.5F, 2);
        landmark("tail", rect);
        if (bar != last.begin() || rect.width() < px(90)) continue;
        const bool below = rect.centre().y < map.rect.centre().y;
        pen.text({rect.centre().x, below ? rect.max.y + px(4) : rect.min.y - px(4)}, "tail: " + counted(tail, "block"),
                 theme().warning, small_bold_font, {0.5F, below ? 0.F : 1.F});
    }
}

/// A row for each SM and a bar for each block, with the chip beside them where there is room.
class TimelinePanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        const Colouring colouring = colouring_for(context, run, rect.height());
        legend_below(rect, legend_of(context, run, colouring));
        rect.cut_top(px(6));
        if (!context.workspace.pinned() && rect.width() > px(700)) {
            draw_chip(context,
                      {run, rect.cut_right(std::min(rect.width() * 0.25F, rect.height() * 1.6F)).inset(px(2)), 0});
        }
        for (const Pane& pane : context.panes(rect)) {
            if (pane.run.schedule) draw_pane(context, pane, colouring);
        }
    }

private:
    /// Colours by block or SM turn to noise among thin bars, where start times show the waves.
    static Colouring colouring_for(const Context& context, const Run& run, float height) {
        const Colouring colouring = context.view.colouring;
        if (colouring != Colouring::block && colouring != Colouring::sm) return Colouring::time;
        const Capture& capture = run.capture();
        const bool thin = colouring == Colouring::block
                              ? capture.launch.blocks() > 250
                              : height < px(4) * capture.counts.sms_used() * context.view.timeline.rows.length();
        return thin ? Colouring::time : colouring;
    }

    static Legend legend_of(Context& context, const Run& run, Colouring colouring) {
        const Capture& capture = run.capture();
        Legend legend = colouring_legend(
            {.capture = capture, .colouring = colouring, .compared = context.scene(run, nullptr).compared}, {});
        if (colouring == Colouring::block) legend[0].label += fmt::format(", {} times", placement_of(capture.engine));
        const std::optional<float> at = context.workspace.playback.at_ns;
        if (at && run.schedule) {
            const std::uint32_t done = run.schedule->finished(*at), resident = run.schedule->resident(*at);
            legend.push_back({Key::Kind::heading, fmt::format("{} finished · {} resident · {} waiting",
                                                              with_commas(done), with_commas(resident),
                                                              with_commas(capture.launch.blocks() - done - resident))});
        } else {
            legend.push_back({Key::Kind::heading, waves_text(capture)});
        }
        const std::uint32_t used = capture.counts.sms_used();
        if (used < capture.device.sms)
            legend.push_back({Key::Kind::note, counted(capture.device.sms - used, "idle SM") + " not shown"});
        return legend;
    }

    void draw_pane(Context& context, const Pane& pane, Colouring colouring) {
        Workspace& workspace = context.workspace;
        const CapturePtr& capture = pane.run.outcome.capture;
        Rect plot = pane.rect;
        const Schedule& schedule = *pane.run.schedule;
        // Few bars need not be fat.
        plot = plot.cut_top(px(20) + px(drawing_picture() ? 120 : 36) * schedule.used.size() * schedule.most_tracks);
        plot.cut_right(px(10));
        Rect axis = plot.cut_bottom(px(20));
        const Rect labels = plot.cut_left(px(58));
        axis.cut_left(px(58));
        if (plot.width() < 4 || plot.height() < 4) return;

        TimelineMap map{schedule, plot, context.view.timeline, workspace.duration_ns()};
        const Pointer on_bars = pointer_on("timeline", {pane.run, plot, pane.index});
        const Pointer on_labels = pointer_on("timeline rows", {pane.run, labels, pane.index});
        hint("The wheel zooms the rows here, and time over the bars");
        static_cast<void>(pointer_on("timeline axis", {pane.run, axis, pane.index}));
        if (ImGui::IsItemActive()) workspace.playback.seek(map.ns_at(ImGui::GetMousePos().x), map.duration_ns);
        steer(context.view.timeline, on_bars, map, false);
        steer(context.view.timeline, on_labels, map, true);
        map.window = context.view.timeline;

        const Bar* under = on_bars.over ? map.bar_near(*on_bars.over) : nullptr;
        offer(context, on_bars, under ? selection_of(capture, under->block) : Selection{});
        if (on_labels.over)
            offer(context, on_labels, selection_of(capture, map.schedule.used[map.row_at(on_labels.over->y)]));

        bars_.at(pane.index).draw(pane.run, map, colouring);
        draw_time_axis(axis, map.ns_at(axis.min.x), map.ns_at(axis.max.x));
        draw_row_labels(map, labels);
        const Pen pen(plot.inset(-px(3)));
        draw_bar_labels(Pen(plot), *capture, map, colouring);
        mark_tail(pen, *capture, map);
        if (const std::optional<float> at = workspace.playback.at_ns) {
            const float x = map.x_of(*at);
            Pen(plot).fill({{x, plot.min.y}, plot.max}, with_alpha(theme().canvas, 0.72F));
            pen.line({x, plot.min.y - px(3)}, {x, plot.max.y + px(3)}, theme().text, 2);
        }

        const auto bar_of = [&](BlockNumber block) { return *map.rect_of(block, capture->blocks.all()[block.value]); };
        if (under) pen.outline(bar_of(under->block), theme().text);
        const Selection selection = context.selection_in(pane.run);
        const std::optional<Rect> lit = selection.block ? bar_of(*selection.block)
                                        : selection.sm  ? map.rect_of(*selection.sm)
                                                        : std::nullopt;
        if (lit) pen.ring(*lit, rgb(0xffffff));
        if (lit && pane.index == 0) landmark("selected bar", *lit);
    }

    std::array<TimelineBars, 2> bars_;
};

}  // namespace

std::unique_ptr<Panel> timeline_panel() { return std::make_unique<TimelinePanel>(); }

}  // namespace gridlens::ui
