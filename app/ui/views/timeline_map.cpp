#include "ui/views/timeline_map.hpp"

#include <algorithm>

namespace gridlens::ui {

Extent Extent::zoomed(double share, double factor, double least) const {
    const double shrunk = std::clamp(length() / factor, std::min(least, 1.0), 1.0),
                 start = from + share * (length() - shrunk);
    return Extent{start, start + shrunk}.moved(0);
}

Extent Extent::moved(double share) const {
    const double start = std::max(std::min(from + share * length(), 1 - length()), 0.0);
    return {start, start + length()};
}

float TimelineMap::x_of(double ns) const {
    // Kept near the screen: ImGui's floats cannot place a far end precisely.
    const double share = std::clamp((ns / duration_ns - window.time.from) / window.time.length(), -0.1, 1.1);
    return static_cast<float>(rect.min.x + share * rect.width());
}

double TimelineMap::ns_at(float x) const {
    return (window.time.from + (x - rect.min.x) / rect.width() * window.time.length()) * duration_ns;
}

float TimelineMap::row_height() const {
    return static_cast<float>(rect.height() / (window.rows.length() * schedule.used.size()));
}

float TimelineMap::top_of(std::size_t row) const {
    return static_cast<float>(rect.min.y + (row - window.rows.from * schedule.used.size()) * row_height());
}

std::size_t TimelineMap::row_at(float y) const {
    return static_cast<std::size_t>(std::clamp<double>((y - top_of(0)) / row_height(), 0, schedule.used.size() - 1));
}

bool TimelineMap::folded() const { return row_height() < 2.0 * schedule.most_tracks; }

std::optional<render::Rect> TimelineMap::rect_of(SmId sm) const {
    const auto row = std::ranges::lower_bound(schedule.used, sm);
    if (row == schedule.used.end() || *row != sm) return std::nullopt;
    const float top = top_of(row - schedule.used.begin());
    return render::Rect{{rect.min.x, top}, {rect.max.x, top + row_height()}};
}

std::optional<render::Rect> TimelineMap::rect_of(BlockNumber block, const BlockRecord& record) const {
    std::optional<render::Rect> bar = rect_of(record.sm);
    if (!bar) return bar;
    bar->min.x = x_of(record.start_ns);
    bar->max.x = x_of(record.end_ns);
    const std::vector<Track>& tracks = schedule.sms[record.sm.value];
    for (std::size_t i = 0; i < tracks.size() && !folded(); ++i) {
        const auto same_start = std::ranges::equal_range(tracks[i], record.start_ns, {}, &Bar::start_ns);
        if (std::ranges::find(same_start, block, &Bar::block) == same_start.end()) continue;
        const float band = row_height() / schedule.most_tracks;
        bar->min.y += i * band;
        bar->max.y = bar->min.y + band;
    }
    return bar;
}

const Bar* TimelineMap::bar_near(ImVec2 point) const {
    const std::size_t row = row_at(point.y);
    const std::vector<Track>& tracks = schedule.sms[schedule.used[row].value];
    const auto band =
        static_cast<std::size_t>(std::max(point.y - top_of(row), 0.F) / row_height() * schedule.most_tracks);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        const std::span<const Bar> rest = bars_after(tracks[(band + i) % tracks.size()], ns_at(point.x));
        if (!rest.empty() && rest.front().start_ns < ns_at(point.x + 1)) return rest.data();
    }
    return nullptr;
}

}  // namespace gridlens::ui
