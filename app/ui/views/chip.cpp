#include "ui/views/chip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/text.hpp"
#include "query/clusters.hpp"
#include "ui/views/timeline_bars.hpp"
#include "ui/widgets/pointer.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// Equal cells that fill a rectangle as well as their number allows, centred in it.
struct Tiling {
    Tiling(Rect rect, std::size_t count, float aspect, float widest) {
        for (std::size_t across = 1; across <= count; ++across) {
            const float width =
                std::min({rect.width() / across, rect.height() / ceil_div(count, across) * aspect, widest});
            if (width <= pitch.x) continue;
            columns = across;
            pitch.x = width;
        }
        const auto rows = static_cast<float>(ceil_div(count, columns));
        pitch = {std::floor(std::min(rect.width() / columns, pitch.x * 1.4F)),
                 std::floor(std::min(rect.height() / rows, pitch.x / aspect * 1.25F))};
        const ImVec2 start = rect.centre() - pitch * ImVec2(static_cast<float>(columns), rows) / 2;
        corner = {std::round(start.x), std::round(start.y)};
    }

    [[nodiscard]] Rect cell(std::size_t index, float gap) const {
        const std::size_t row = index / columns;
        const ImVec2 at = corner + pitch * ImVec2(static_cast<float>(index % columns), static_cast<float>(row));
        return {at, at + pitch - ImVec2(gap, gap)};
    }

    std::size_t columns = 1;
    ImVec2 corner, pitch;
};

/// A place for each block that the SM can hold, filling from the bottom as its block runs.
void draw_residents(const Pen& pen, const Run& run, SmId sm, Rect rect, float ns, Colouring colouring) {
    const std::vector<Track>& tracks = run.schedule->sms[sm.value];
    const std::size_t places = std::max<std::size_t>(run.capture().run_blocks_per_sm, run.schedule->most_tracks);
    const auto columns =
        places <= 3 ? places : static_cast<std::size_t>(std::bit_ceil(static_cast<unsigned>(std::sqrt(2.0 * places))));
    const ImVec2 pitch =
        rect.size() / ImVec2(static_cast<float>(columns), static_cast<float>(ceil_div(places, columns)));
    const float gap = std::min(pitch.x, pitch.y) >= 4 ? px(1) : 0;
    for (std::size_t i = 0; i < places; ++i) {
        const std::size_t row = i / columns;
        const ImVec2 at = rect.min + pitch * ImVec2(static_cast<float>(i % columns), static_cast<float>(row));
        Rect place{at, at + pitch - ImVec2(gap, gap)};
        const Bar* bar = i < tracks.size() ? bar_at(tracks[i], ns) : nullptr;
        if (!bar) {
            if (gap > 0) pen.fill(place, mix(theme().field, theme().canvas, 0.6F));
            continue;
        }
        const Colour colour = bar_colour(run.capture(), colouring, sm, *bar, 1);
        const bool roomy = place.height() >= px(8);
        pen.fill(place, roomy ? mix(theme().field, colour, 0.6F) : colour);
        if (roomy)
            pen.fill(place.cut_bottom(place.height() * (ns - bar->start_ns) / (bar->end_ns - bar->start_ns)), colour);
    }
}

void draw_tile(const Pen& pen, const Context& context, const Run& run, SmId sm, Rect tile, bool dimmed) {
    const std::uint32_t blocks = run.capture().counts.blocks_on_sm[sm.value];
    const std::optional<float>& playhead = context.workspace.playback.at_ns;
    const bool live = playhead && run.schedule;
    const bool large = tile.width() >= px(58) && tile.height() >= px(38);
    const Colour ground =
        live || blocks == 0 ? theme().field : mix(distinct_colour(sm.value), theme().panel, dimmed ? 0.62F : 0);
    const Colour ink = live || blocks == 0 ? theme().muted : ink_on(ground);
    pen.fill(tile, ground, tile.height() >= px(14) ? 3 : 0);
    if (live) {
        Rect inner = tile.inset(px(tile.height() >= px(20) ? 2 : 1));
        if (large)
            pen.text(inner.cut_top(px(17)).min + ImVec2(px(2), 0), fmt::format("SM {}", sm.value), ink,
                     {Face::regular, 15});
        draw_residents(pen, run, sm, inner, *playhead,
                       context.view.colouring == Colouring::block ? Colouring::block : Colouring::sm);
    } else if (large) {
        pen.text(tile.centre() - ImVec2(0, px(8)), fmt::format("SM {}", sm.value), ink, small_bold_font, centred);
        const std::string load = blocks == 0 ? "idle" : counted(blocks, "block");
        pen.text(tile.centre() + ImVec2(0, px(8)),
                 text_size(load, {Face::regular, 15}).x < tile.width() ? load : with_commas(blocks), ink,
                 {Face::regular, 15}, centred);
    } else if (tile.width() >= px(21) && tile.height() >= px(13)) {
        pen.text(tile.centre(), fmt::to_string(sm.value), ink, {Face::regular, tile.width() >= px(30) ? 15.F : 13.F},
                 centred);
    }
}

/// Rings the SMs that ran one cluster together, and names them in `key`.
void draw_cluster(const Pen& pen, const Capture& capture, const Selection& selection, const Tiling& tiling, float gap,
                  Rect key) {
    const std::uint32_t cluster = cluster_in_view(capture, selection);
    std::vector<std::uint32_t> numbers;
    for (const SmId sm : sms_of_cluster(capture, cluster)) {
        pen.ring(tiling.cell(sm.value, gap), running_colour);
        numbers.push_back(sm.value);
    }
    const Dim3 clusters = capture.launch.clusters();
    const std::string words =
        fmt::format("Cluster {} ran on SM{} {}", position_text(clusters.position(cluster), clusters),
                    numbers.size() > 1 ? "s" : "", fmt::join(numbers, ", "));
    render::draw_legend({{Key::Kind::ring, words, {running_colour}}}, {key.min + ImVec2(px(8), 0), key.max});
    landmark(words, key);
}

}  // namespace

void draw_chip(Context& context, const Pane& pane) {
    const Run& run = pane.run;
    const std::size_t count = run.capture().counts.blocks_on_sm.size();
    const bool with_cluster = run.capture().launch.has_clusters() && !context.classroom.asking();
    Rect chip = pane.rect;
    const Rect key = chip.cut_bottom(with_cluster ? px(24) : 0);
    const Tiling tiling(chip.inset(px(4)), count, 1.3F, px(130));
    const float gap = px(tiling.pitch.y >= px(22) ? 3 : 2);
    const Pointer pointer = pointer_on("chip", pane);
    const std::optional<SmId> selected = context.selection_in(run).sm;

    const Pen pen(pane.rect);
    Selection under;
    for (std::uint32_t sm = 0; sm < count; ++sm) {
        const Rect tile = tiling.cell(sm, gap);
        draw_tile(pen, context, run, {sm}, tile, selected && selected->value != sm);
        if (pane.index == 0) landmark(fmt::format("SM {}", sm), tile);
        if (!pointer.over || !tiling.cell(sm, 0).contains(*pointer.over)) continue;
        under = selection_of(run.outcome.capture, SmId{sm});
        pen.outline(tile, theme().text, 1, 3);
    }
    if (with_cluster) draw_cluster(pen, run.capture(), under ? under : context.selection_in(run), tiling, gap, key);
    if (selected) pen.outline(tiling.cell(selected->value, gap).inset(-px(1)), theme().text, 2, 4);
    offer(context, pointer, under);
}

}  // namespace gridlens::ui
