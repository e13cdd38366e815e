#include "ui/timeline_bars.hpp"

#include <algorithm>
#include <cmath>

#include "render/cell_canvas.hpp"
#include "render/pen.hpp"

namespace gridlens::ui {
namespace {

using namespace render;

/// One line of pixels: how many tracks are busy at each, and the colour of the bar that started last.
struct Line {
    std::vector<Colour> colours;
    std::vector<float> starts;
    std::vector<std::uint8_t> busy;

    void clear(std::size_t width) {
        colours.resize(width);
        starts.assign(width, -1);
        busy.assign(width, 0);
    }
};

template <typename ColourOf>
void add_track(Line& line, const Track& track, const TimelineMap& map, ColourOf colour_of) {
    const auto width = static_cast<double>(line.busy.size());
    const double first_ns = map.ns_at(map.rect.min.x), ns_per_px = (map.ns_at(map.rect.max.x) - first_ns) / width;
    std::span<const Bar> rest = bars_after(track, std::nextafter(first_ns, -1.0));
    for (int x = 0; !rest.empty() && x < width;) {
        const Bar& bar = rest.front();
        const auto pixel = [&](double ns) {
            return static_cast<int>(std::clamp((ns - first_ns) / ns_per_px, 0.0, width));
        };
        const int from = std::max(x, pixel(bar.start_ns));
        x = std::min(std::max(pixel(bar.end_ns), from + 1), static_cast<int>(width));
        const int to = x - from > 4 ? x - 1 : x;  // A gap shows where one block ends and the next begins.
        const Colour colour = colour_of(bar);
        for (int i = from; i < to; ++i) {
            ++line.busy[i];
            if (bar.start_ns < line.starts[i]) continue;
            line.starts[i] = bar.start_ns;
            line.colours[i] = colour;
        }
        rest = rest.subspan(1);
        if (!rest.empty() && rest.front().end_ns < first_ns + x * ns_per_px)
            rest = bars_after(rest, first_ns + x * ns_per_px);
    }
}

}  // namespace

Colouring bar_colouring(Colouring chosen, Colouring otherwise) {
    return chosen == Colouring::block || chosen == Colouring::sm || chosen == Colouring::time ? chosen : otherwise;
}

Colour bar_colour(const Capture& capture, Colouring colouring, SmId sm, const Bar& bar) {
    if (colouring == Colouring::sm) return distinct_colour(sm.value);
    if (colouring == Colouring::block) return block_colour(capture.launch.grid.position(bar.block.value));
    return ramp_colour(bar.start_ns / std::max<std::uint64_t>(capture.counts.duration_ns, 1));
}

void TimelineBars::draw(const Run& run, const TimelineMap& map, Colouring colouring) {
    const Inputs inputs{map.window, pixel_size(map.rect), map.duration_ns, colouring, theme().canvas};
    if (inputs != painted_ || schedule_.lock() != run.schedule) {
        paint(run.capture(), map, colouring, inputs.size);
        texture_.assign(inputs.size, pixels_.data());
        painted_ = inputs;
        schedule_ = run.schedule;
    }
    Pen(map.rect).image(map.rect, texture_.name());
}

void TimelineBars::paint(const Capture& capture, const TimelineMap& map, Colouring colouring, PixelSize size) {
    // Of the tracks folded into one band, only some are drawn: fewer where each has more bars than the eye can count.
    const double bars_in_view = map.window.time.length() * capture.launch.blocks() / wave_size(capture);
    const std::size_t most_sampled = bars_in_view > 48 ? 2 : bars_in_view > 16 ? 4 : 8;
    const Schedule& schedule = map.schedule;
    const Colour ground = theme().canvas;
    const std::size_t width = size.width, bands = map.folded() ? 1 : schedule.most_tracks;
    const std::size_t places = std::clamp<std::size_t>(capture.run_blocks_per_sm, 1, schedule.most_tracks);
    const std::size_t stride = map.folded() ? ceil_div(places, most_sampled) : schedule.most_tracks;
    const auto full = static_cast<float>(ceil_div(places, stride));
    const float band_height = map.row_height() * pixel_density() / bands;
    pixels_.assign(width * size.height, ground);

    Line line;
    for (std::size_t row = map.row_at(map.rect.min.y); row <= map.row_at(map.rect.max.y); ++row) {
        const SmId sm = schedule.used[row];
        const std::vector<Track>& tracks = schedule.sms[sm.value];
        for (std::size_t band = 0; band < std::min(bands, tracks.size()); ++band) {
            const float top = (map.top_of(row) - map.rect.min.y) * pixel_density() + band * band_height;
            const bool gap = band_height >= 4 || (band + 1 == bands && band_height * bands >= 4);
            const int first = static_cast<int>(std::floor(top)),
                      end = std::max(static_cast<int>(std::floor(top + band_height)) - gap, first + 1);
            if (end <= 0 || first >= size.height) continue;

            line.clear(width);
            for (std::size_t track = band; track < tracks.size(); track += stride) {
                add_track(line, tracks[track], map,
                          [&](const Bar& bar) { return bar_colour(capture, colouring, sm, bar); });
            }
            // Rows thinner than a pixel share one, and an idle stretch must not wipe out a neighbour's bar.
            Colour* const pixels = &pixels_[std::max(first, 0) * width];
            for (std::size_t x = 0; x < width; ++x) {
                if (line.busy[x] == 0) continue;
                pixels[x] = line.busy[x] >= full ? line.colours[x]
                                                 : mix(ground, line.colours[x], 0.55F + 0.45F * line.busy[x] / full);
            }
            for (int y = std::max(first, 0) + 1; y < std::min(end, size.height); ++y)
                std::copy_n(pixels, width, &pixels_[y * width]);
        }
    }
}

}  // namespace gridlens::ui
