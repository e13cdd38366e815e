#include "ui/views/timeline_bars.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "render/cell_canvas.hpp"
#include "render/pen.hpp"

namespace gridlens::ui {
namespace {

using namespace render;

/// One line of pixels, onto which tracks are laid.
class Line {
public:
    Line(const TimelineMap& map, int width)
        : first_ns_(map.ns_at(map.rect.min.x)),
          px_per_ns_(width / (map.ns_at(map.rect.max.x) - first_ns_)),
          width_(width),
          latest_(width),
          arrivals_(width + 1) {}

    /// For a track that is not drawn bar by bar: it counts as busy from its start, and only its last bar has a colour.
    template <typename ColourOf>
    void add_roughly(const Track& track, ColourOf colour_of) {
        ++arrivals_[pixel(track.front().start_ns)];
        --arrivals_[pixel(track.back().start_ns)];
        add(std::span(track).last(1), colour_of);
    }

    template <typename ColourOf>
    void add(std::span<const Bar> track, ColourOf colour_of) {
        std::span<const Bar> rest = bars_after(track, std::nextafter(first_ns_, -1.0));
        for (int x = 0; !rest.empty() && x < width_;) {
            const Bar& bar = rest.front();
            const int from = std::max(x, pixel(bar.start_ns));
            x = std::min(std::max(pixel(bar.end_ns), from + 1), width_);
            const int to = x - from > 4 ? x - 1 : x;  // A gap shows where one block ends and the next begins.
            const std::uint64_t key = std::uint64_t{std::bit_cast<std::uint32_t>(bar.start_ns)} << 32 | colour_of(bar);
            for (std::uint64_t& latest : std::span(latest_).subspan(from, to - from)) latest = std::max(latest, key);
            ++arrivals_[from];
            --arrivals_[to];
            rest = rest.subspan(1);
            if (!rest.empty() && pixel(rest.front().end_ns) < x) rest = bars_after(rest, first_ns_ + x / px_per_ns_);
        }
    }

    /// Paints a band of `lines`, which `full` tracks fill, and empties the line. Idle pixels are left alone: rows
    /// thinner than a pixel share one.
    void flush(Colour* pixels, int lines, Colour ground, int full) {
        int busy = 0;
        for (int x = 0; x < width_; ++x) {
            busy += std::exchange(arrivals_[x], 0);
            const auto colour = static_cast<Colour>(std::exchange(latest_[x], 0));
            if (colour == 0) continue;
            // The band fills from the bottom, and its top line is as strong as its share of that line.
            const float height = std::min(static_cast<float>(busy) / full, 1.F) * lines;
            for (int line = 0; line < height; ++line)
                pixels[(lines - 1 - line) * width_ + x] =
                    height - line >= 1 ? colour : mix(ground, colour, 0.2F + 0.8F * (height - line));
        }
    }

private:
    [[nodiscard]] int pixel(double ns) const {
        return static_cast<int>(std::clamp<double>((ns - first_ns_) * px_per_ns_, 0, width_));
    }

    double first_ns_, px_per_ns_;
    int width_;
    /// The start and the colour of the bar that began last. Floats that are not negative sort as their bits do.
    std::vector<std::uint64_t> latest_;
    std::vector<int> arrivals_;  ///< Bars that begin at each pixel, less those that end there.
};

std::vector<Colour> paint(const Capture& capture, const TimelineMap& map, Colouring colouring, PixelSize size) {
    // Of the tracks folded into one band, only some are drawn: fewer where each has more bars than the eye can count.
    const double bars_in_view = map.window.time.length() * capture.launch.blocks() / wave_size(capture);
    const std::size_t most_sampled = bars_in_view > 64 ? 1 : bars_in_view > 24 ? 2 : bars_in_view > 8 ? 4 : 8;
    const Schedule& schedule = map.schedule;
    const Colour ground = theme().canvas;
    const std::size_t width = size.width, bands = map.folded() ? 1 : schedule.most_tracks;
    const std::size_t places = std::clamp<std::size_t>(capture.run_blocks_per_sm, 1, schedule.most_tracks);
    const std::size_t stride = map.folded() ? ceil_div(places, most_sampled) : schedule.most_tracks;
    const auto full = static_cast<int>(map.folded() ? places : 1);
    const double band_height = static_cast<double>(map.row_height()) * pixel_density() / bands;
    const double top = (map.top_of(0) - map.rect.min.y) * pixel_density();
    const auto edge = [&](std::size_t band) { return static_cast<int>(std::floor(top + band * band_height)); };
    std::vector<Colour> picture(width * size.height, ground);

    Line line(map, size.width);
    for (std::size_t row = map.row_at(map.rect.min.y); row <= map.row_at(map.rect.max.y); ++row) {
        const SmId sm = schedule.used[row];
        const std::vector<Track>& tracks = schedule.sms[sm.value];
        for (std::size_t band = 0; band < std::min(bands, tracks.size()); ++band) {
            const bool gap = band_height >= 4 || (band + 1 == bands && band_height * bands >= 4);
            const int first = edge(row * bands + band), end = std::max(edge(row * bands + band + 1) - gap, first + 1);
            if (end <= 0 || first >= size.height) continue;

            const auto colour_of = [&](const Bar& bar) {
                return bar_colour(capture, colouring, sm, bar, map.duration_ns);
            };
            for (std::size_t track = band; track < (map.folded() ? tracks.size() : band + 1); ++track)
                (track - band) % stride == 0 ? line.add(tracks[track], colour_of)
                                             : line.add_roughly(tracks[track], colour_of);
            line.flush(&picture[std::max(first, 0) * width], std::min(end, size.height) - std::max(first, 0), ground,
                       full);
        }
    }
    return picture;
}

}  // namespace

Colour bar_colour(const Capture& capture, Colouring colouring, SmId sm, const Bar& bar, double duration_ns) {
    if (colouring == Colouring::sm) return distinct_colour(sm.value);
    if (colouring == Colouring::block)
        return block_colour(capture.launch.grid.position(bar.block.value), capture.launch.cluster);
    return ramp_colour(bar.start_ns / duration_ns);
}

void TimelineBars::draw(const Run& run, const TimelineMap& map, Colouring colouring) {
    const Inputs inputs{map.window, pixel_size(map.rect), map.duration_ns, colouring, theme().canvas};
    if (inputs != painted_ || schedule_.lock() != run.schedule) {
        texture_.assign(inputs.size, paint(run.capture(), map, colouring, inputs.size).data());
        painted_ = inputs;
        schedule_ = run.schedule;
    }
    Pen(map.rect).image(map.rect, texture_);
}

}  // namespace gridlens::ui
