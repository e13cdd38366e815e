#pragma once

#include <memory>

#include "render/gl.hpp"
#include "render/scene.hpp"
#include "ui/views/timeline_map.hpp"
#include "workspace/workspace.hpp"

namespace gridlens::ui {

/// By its block, by its SM or, for any other colouring, by its start.
[[nodiscard]] render::Colour bar_colour(const Capture& capture, Colouring colouring, SmId sm, const Bar& bar,
                                        double duration_ns);

/// The Timeline's bars, as one picture. Bars that share a pixel are passed over, so the cost follows the pixels.
class TimelineBars {
public:
    /// Into the current ImGui window; painted again only when an argument has changed.
    void draw(const Run& run, const TimelineMap& map, Colouring colouring);

private:
    struct Inputs {
        TimelineWindow window;
        render::PixelSize size;
        double duration_ns = 0;
        Colouring colouring{};
        render::Colour ground = 0;

        bool operator==(const Inputs&) const = default;
    };
    Inputs painted_;
    std::weak_ptr<const Schedule> schedule_;
    render::Texture texture_;
};

}  // namespace gridlens::ui
