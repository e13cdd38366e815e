#pragma once

#include <optional>

namespace gridlens {

/// The one playhead of all views.
struct Playback {
    /// At speed 1, whatever the launch really took.
    static constexpr double seconds_per_launch = 8;

    std::optional<float> at_ns;  ///< Empty at rest, which shows the finished launch.
    bool playing = false;
    float speed = 1;

    void toggle() {
        playing = !playing;
        if (!at_ns) at_ns = 0;
    }
    /// Pauses there; the end of the launch is rest.
    void seek(double ns, double duration_ns) {
        playing = false;
        at_ns = ns >= duration_ns ? std::nullopt : std::optional(ns < 0 ? 0 : static_cast<float>(ns));
    }
    void advance(double seconds, double duration_ns) {
        if (!playing) return;
        seek(*at_ns + duration_ns * speed * seconds / seconds_per_launch, duration_ns);
        playing = at_ns.has_value();
    }
    void rest() { *this = {.speed = speed}; }
};

}  // namespace gridlens
