#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/capture.hpp"
#include "core/progress.hpp"

namespace gridlens {

/// One block's stay on its SM. It is resident from its start up to, but not at, its end.
struct Bar {
    float start_ns = 0, end_ns = 0;
    BlockNumber block;
};

/// Bars that follow each other without overlapping: one of an SM's places for a block.
using Track = std::vector<Bar>;

/// The bars of a track from the first that ends after `ns`.
[[nodiscard]] std::span<const Bar> bars_after(std::span<const Bar> track, double ns);
/// Null where the track is free at that time.
[[nodiscard]] const Bar* bar_at(const Track& track, double ns);

/// A capture's blocks by SM and time, so that what is on the screen is found without a pass over the launch.
struct Schedule {
    Schedule() = default;
    Schedule(const Capture& capture, const Progress& progress);

    std::vector<std::vector<Track>> sms;  ///< By SmId.
    std::vector<SmId> used;               ///< Those with a block, in order.
    std::size_t most_tracks = 0;

    /// The nearest start or end of a block after `ns`, or before it.
    [[nodiscard]] std::optional<float> next_event(float ns, bool forward) const;
    [[nodiscard]] std::uint32_t finished(float ns) const;
    [[nodiscard]] std::uint32_t resident(float ns) const;
};

/// The blocks that the chip holds at once.
[[nodiscard]] std::uint32_t wave_size(const Capture& capture);

/// "1 full wave of 264 blocks and a tail of 1 block".
[[nodiscard]] std::string waves_text(const Capture& capture);

/// How many blocks two captures of one launch ran on different SMs.
[[nodiscard]] std::uint32_t blocks_moved(const Capture& first, const Capture& second);

}  // namespace gridlens
