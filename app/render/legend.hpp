#pragma once

#include <string>
#include <vector>

#include "render/pen.hpp"
#include "render/scene.hpp"

namespace gridlens::render {

/// One entry of a legend: a sample, then its label.
struct Key {
    enum class Kind { heading, note, swatches, ramp, rising_hatch, falling_hatch, ring, frame, hollow, cross };

    Kind kind = Kind::note;
    std::string label;
    std::vector<Colour> colours;
    std::string low;  ///< Written before the sample: a ramp's lower end.
};

using Legend = std::vector<Key>;

/// What the colours of the scene mean, with the states of its buffer and of playback.
[[nodiscard]] Legend colouring_legend(const Scene& scene, Legibility legibility);
[[nodiscard]] Key idle_key();

/// The keys flow into as many lines as they need.
[[nodiscard]] float legend_height(const Legend& legend, float width);
void draw_legend(const Legend& legend, Rect rect);

/// The mark of an access outside a buffer.
void draw_cross(const Pen& pen, Rect rect, Colour colour);

}  // namespace gridlens::render
