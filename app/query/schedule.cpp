#include "query/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace gridlens {
namespace {

std::vector<Track> pack(std::vector<Bar> bars) {
    std::ranges::stable_sort(bars, {}, &Bar::start_ns);
    std::vector<Track> tracks;
    for (const Bar& bar : bars) {
        const auto free =
            std::ranges::find_if(tracks, [&](const Track& track) { return track.back().end_ns <= bar.start_ns; });
        (free == tracks.end() ? tracks.emplace_back() : *free).push_back(bar);
    }
    return tracks;
}

template <typename Count>
std::uint32_t sum_over_tracks(const Schedule& schedule, Count count) {
    std::uint32_t sum = 0;
    for (const std::vector<Track>& tracks : schedule.sms) {
        for (const Track& track : tracks) sum += count(track);
    }
    return sum;
}

}  // namespace

std::span<const Bar> bars_after(std::span<const Bar> track, double ns) {
    return {std::ranges::partition_point(track, [&](const Bar& bar) { return bar.end_ns <= ns; }), track.end()};
}

const Bar* bar_at(const Track& track, double ns) {
    const std::span<const Bar> rest = bars_after(track, ns);
    return !rest.empty() && rest.front().start_ns <= ns ? rest.data() : nullptr;
}

Schedule::Schedule(const Capture& capture, const Progress& progress) {
    std::vector<std::vector<Bar>> bars(capture.counts.blocks_on_sm.size());
    for (std::size_t sm = 0; sm < bars.size(); ++sm) bars[sm].reserve(capture.counts.blocks_on_sm[sm]);
    std::uint32_t block = 0;
    for (const BlockRecord& record : capture.blocks.all()) {
        const float end_ns = record.end_ns > record.start_ns ? record.end_ns : record.start_ns + capture.timer_step_ns;
        bars.at(record.sm.value).push_back({record.start_ns, end_ns, {block++}});
    }
    for (std::uint32_t sm = 0; sm < bars.size(); ++sm) {
        progress.throw_if_cancelled();
        if (!bars[sm].empty()) used.push_back({sm});
        most_tracks = std::max(most_tracks, sms.emplace_back(pack(std::move(bars[sm]))).size());
    }
}

std::optional<float> Schedule::next_event(float ns, bool forward) const {
    std::optional<float> nearest;
    const auto consider = [&](float event) {
        const auto beyond = [&](float a, float b) { return forward ? a > b : a < b; };
        if (beyond(event, ns) && (!nearest || beyond(*nearest, event))) nearest = event;
    };
    for (const std::vector<Track>& tracks : sms) {
        for (const Track& track : tracks) {
            const auto next = std::ranges::partition_point(
                track, [&](const Bar& bar) { return forward ? bar.end_ns <= ns : bar.end_ns < ns; });
            if (next != track.begin()) consider(std::prev(next)->end_ns);
            if (next == track.end()) continue;
            consider(next->start_ns);
            consider(next->end_ns);
        }
    }
    return nearest;
}

std::uint32_t Schedule::finished(float ns) const {
    return sum_over_tracks(*this, [&](const Track& track) { return track.size() - bars_after(track, ns).size(); });
}

std::uint32_t Schedule::resident(float ns) const {
    return sum_over_tracks(*this, [&](const Track& track) { return bar_at(track, ns) != nullptr; });
}

std::uint32_t wave_size(const Capture& capture) { return std::max(capture.device.sms * capture.run_blocks_per_sm, 1U); }

std::string waves_text(const Capture& capture) {
    const std::uint32_t wave = wave_size(capture), blocks = capture.launch.blocks();
    if (blocks < wave)
        return fmt::format("{}, in a wave with room for {}", counted(blocks, "block"), with_commas(wave));
    const std::string full = fmt::format("{} of {}", counted(blocks / wave, "full wave"), counted(wave, "block"));
    return blocks % wave == 0 ? full : fmt::format("{} and a tail of {}", full, counted(blocks % wave, "block"));
}

std::uint32_t blocks_moved(const Capture& first, const Capture& second) {
    const std::span<const BlockRecord> a = first.blocks.all(), b = second.blocks.all();
    std::uint32_t moved = 0;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) moved += a[i].sm != b[i].sm;
    return moved;
}

}  // namespace gridlens
