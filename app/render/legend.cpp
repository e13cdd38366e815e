#include "render/legend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace gridlens::render {
namespace {

using Kind = Key::Kind;
constexpr float line_height = 22, sample_side = 14, spacing = 14;

Key ramp(std::string low, std::string high, float from = 0) {
    Key key{Kind::ramp, std::move(high), {}, std::move(low)};
    for (int i = 0; i <= 9; ++i) key.colours.push_back(ramp_colour(std::lerp(from, 1.F, i / 9.F)));
    return key;
}

Key swatches(std::uint32_t count, Colour (*colour_of)(std::uint32_t), std::string low, std::string label) {
    Key key{Kind::swatches, std::move(label), {}, std::move(low)};
    for (std::uint32_t i = 0; i < std::min(count, 8U); ++i) key.colours.push_back(colour_of(i));
    return key;
}

Legend value_keys(const Scene& scene) {
    const ValueRange range = scene.shown_range(scene.before);
    return {{Kind::heading, scene.in_colour()                   ? "Red, green, blue"
                            : scene.buffer->layout.channels > 1 ? "Channel 0"
                                                                : "Value"},
            {Kind::ramp, fmt::format("{:.6g}", range.high), {rgb(0), rgb(0xffffff)}, fmt::format("{:.6g}", range.low)}};
}

Legend read_keys(const Scene& scene) {
    const char* const heading =
        scene.analysis && scene.analysis->blocks_checked ? "Times read, by the checked blocks only" : "Times read";
    if (scene.most_reads > 0) {
        return {{Kind::heading, heading},
                ramp("0", with_commas(scene.most_reads)),
                {Kind::swatches, "never", {theme().field}}};
    }
    const bool checked = scene.analysis && (scene.analysis->memory || !scene.analysis->reads.empty());
    return {{Kind::heading, heading},
            {Kind::note, !scene.analysis ? "not counted yet"
                         : checked       ? "no thread read this buffer"
                                         : "not counted: the deeper pass did not run"}};
}

Legend colour_keys(const Scene& scene, Legibility legibility) {
    const Capture& capture = scene.capture;
    const Launch& launch = capture.launch;
    const std::string_view origin = placement_of(capture.engine);
    switch (scene.drawn_colouring()) {
        case Colouring::block:
            if (legibility.blocks_in_order)
                return {{Kind::heading, "Block number"}, ramp("0", with_commas(scene.last_block()))};
            if (launch.has_clusters()) {
                return {{Kind::heading, "Cluster"},
                        swatches(
                            launch.clusters().count(), [](std::uint32_t x) { return block_colour({x}); }, "",
                            "a hue for each"),
                        swatches(
                            2, [](std::uint32_t x) { return block_colour({x}, {2}); }, "",
                            fmt::format("its {} blocks", to_string(launch.cluster)))};
            }
            return {{Kind::heading, "Block"},
                    swatches(
                        launch.blocks(), [](std::uint32_t x) { return block_colour({x}); }, "",
                        launch.grid.rank() == 1   ? "blockIdx.x"
                        : launch.grid.rank() == 2 ? "blockIdx (x, y)"
                                                  : "blockIdx (x, y, z)")};
        case Colouring::thread:
            return {{Kind::heading, "Thread in its block"}, ramp("0", fmt::to_string(scene.last_thread()))};
        case Colouring::warp:
            return {
                {Kind::heading, "Warp in its block"},
                swatches(launch.warps_per_block(), distinct_colour, "0",
                         fmt::format("{}{}", launch.warps_per_block() > 8 ? "… " : "", launch.warps_per_block() - 1))};
        case Colouring::lane: return {{Kind::heading, "Lane"}, ramp("0", "31")};
        case Colouring::sm:
            if (legibility.one_sm) {
                const std::uint32_t sm = scene.lit_sm().value, blocks = capture.counts.blocks_on_sm.at(sm);
                return {{Kind::heading, fmt::format("SM {} ran {}, {:.2g}%, {}", sm, counted(blocks, "block"),
                                                    100.0 * blocks / launch.blocks(), origin)},
                        ramp("first", "last", one_sm_ramp_from)};
            }
            return {{Kind::heading, fmt::format("SM, {}", origin)},
                    swatches(capture.device.sms, distinct_colour, "",
                             fmt::format("{} of {} used", capture.counts.sms_used(), capture.device.sms))};
        case Colouring::time:
            return {{Kind::heading, fmt::format("Block's start, {}", origin)},
                    ramp("0", duration_text(scene.duration_ns()))};
        case Colouring::writes:
            return {{Kind::heading, "Writers"},
                    {Kind::swatches, "one", {one_writer_colour}},
                    {Kind::rising_hatch, "several", {several_writers_colour}},
                    {Kind::falling_hatch, "colliding stores", {collision_colour}}};
        case Colouring::reads: return read_keys(scene);
        default: return value_keys(scene);
    }
}

Font font_of(const Key& key) { return key.kind == Kind::heading ? small_bold_font : small_font; }

float sample_width(const Key& key) {
    return key.kind == Kind::ramp ? px(96) : px(key.colours.size() > 1 ? 10 : sample_side) * key.colours.size();
}

float key_width(const Key& key) {
    const float low = key.low.empty() ? 0 : text_size(key.low, small_font).x + px(5);
    return low + (key.colours.empty() ? 0 : sample_width(key) + px(5)) + text_size(key.label, font_of(key)).x;
}

/// Each key's top left corner, from the legend's.
std::vector<ImVec2> flow(const Legend& legend, float width) {
    std::vector<ImVec2> corners;
    ImVec2 at;
    for (const Key& key : legend) {
        if (at.x > 0 && at.x + key_width(key) > width) at = {0, at.y + px(line_height)};
        corners.push_back(at);
        at.x += key_width(key) + px(key.kind == Kind::heading ? 9 : spacing);
    }
    return corners;
}

void draw_sample(const Pen& pen, const Key& key, Rect rect) {
    const std::vector<Colour>& colours = key.colours;
    switch (key.kind) {
        case Kind::ramp:
            for (std::size_t i = 1; i < colours.size(); ++i) {
                Rect part = rect.cut_left(rect.width() / (colours.size() - i));
                for (int left = 48 / static_cast<int>(colours.size() - 1), all = left; left > 0; --left)
                    pen.fill(part.cut_left(part.width() / left), mix(colours[i], colours[i - 1], (left - 0.5F) / all));
            }
            break;
        case Kind::swatches:
            for (std::size_t i = 0; i < colours.size(); ++i) {
                pen.fill(rect.cut_left(rect.width() / (colours.size() - i)), colours[i], colours.size() > 1 ? 0 : 2);
            }
            break;
        case Kind::ring: pen.ring(rect.inset(px(1)), colours[0]); break;
        case Kind::frame: pen.outline(rect, colours[0], 1.5F, 2); break;
        case Kind::hollow: pen.circle(rect.centre(), 4, colours[0], 1); break;
        case Kind::cross: draw_cross(pen, rect, colours[0]); break;
        default:
            pen.fill(rect, colours[0]);
            pen.hatch(rect, with_alpha(ink_on(colours[0]), 0.5F), key.kind == Kind::rising_hatch);
    }
}

}  // namespace

Legend colouring_legend(const Scene& scene, Legibility legibility) {
    const bool by_writer = scene.buffer && scene.colouring < Colouring::reads;
    if (by_writer && scene.buffer->writes.written == 0) {
        Legend legend = value_keys(scene);
        legend.push_back({Kind::note, "no thread wrote this buffer"});
        return legend;
    }
    Legend legend = colour_keys(scene, legibility);
    if (legibility.contrast < 0.6F) legend.push_back({Kind::note, "finer than the pixels: zoom in"});
    if (by_writer && scene.buffer->writes.written < scene.buffer->layout.elements()) {
        legend.push_back({Kind::falling_hatch, "unwritten", {theme().unwritten}});
    }
    if (scene.playhead_ns) {
        legend.push_back({Kind::swatches, "running", {running_colour}});
        legend.push_back({Kind::swatches, "not started", {theme().field}});
    }
    return legend;
}

Key idle_key() { return {Kind::rising_hatch, "idle thread", {mix(theme().canvas, block_colour({}), 0.3F)}}; }

float legend_height(const Legend& legend, float width) {
    return legend.empty() ? 0 : flow(legend, width).back().y + px(line_height);
}

void draw_legend(const Legend& legend, Rect rect) {
    const Pen pen(rect);
    const std::vector<ImVec2> corners = flow(legend, rect.width());
    for (std::size_t i = 0; i < legend.size(); ++i) {
        const Key& key = legend[i];
        ImVec2 at = rect.min + corners[i] + ImVec2(0, px(line_height / 2));
        if (!key.low.empty()) at.x = pen.text(at, key.low, theme().muted, small_font, left_middle).max.x + px(5);
        if (!key.colours.empty()) {
            const float half = px(sample_side / 2);
            draw_sample(pen, key, {at - ImVec2(0, half), at + ImVec2(sample_width(key), half)});
            at.x += sample_width(key) + px(5);
        }
        pen.text(at, key.label, key.kind == Kind::heading ? theme().text : theme().muted, font_of(key), left_middle);
    }
}

void draw_cross(const Pen& pen, Rect rect, Colour colour) {
    pen.fill(rect, colour, 2);
    const Rect inner = rect.inset(rect.width() / 4);
    pen.line(inner.min, inner.max - ImVec2(1, 1), rgb(0xffffff), 2);
    pen.line({inner.min.x, inner.max.y - 1}, {inner.max.x - 1, inner.min.y}, rgb(0xffffff), 2);
}

}  // namespace gridlens::render
