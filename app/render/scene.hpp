#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"
#include "render/camera.hpp"
#include "render/colouring.hpp"
#include "render/shaders.hpp"

namespace gridlens::render {

/// What lights up. With only an SM, all its blocks do.
struct Highlight {
    std::optional<ThreadNumber> thread;
    std::optional<WarpNumber> warp;
    std::optional<BlockNumber> block;
    std::optional<SmId> sm;
};

/// Elements of one buffer to mark in the Data view, with an entry in its legend.
struct Overlay {
    std::string label, buffer;
    Colour colour = collision_colour;
    /// Each gets a ring; one outside the buffer is drawn past its edge, and crossed. For up to a few thousand.
    std::vector<std::int64_t> elements;
    /// Or, for any number: 1 for each element to tint. Only the first overlay with a mask has it drawn.
    Array<std::uint8_t> mask;
};

/// A capture and how to show it.
struct Scene {
    static constexpr float default_opacity = 0.65F;

    const Capture& capture;
    const Analysis* analysis = nullptr;      ///< Null while it is being made.
    const CapturedBuffer* buffer = nullptr;  ///< Null for a view of threads alone.
    Colouring colouring = Colouring::block;
    float opacity = default_opacity;
    bool before = false;  ///< The buffer's values before the launch.
    std::uint32_t slice = 0;
    std::optional<float> playhead_ns;
    Highlight highlight;
    std::vector<Overlay> overlays;  ///< Those of `buffer`.
    std::uint32_t most_reads = 0;   ///< The top of the scale for Colouring::reads; see most_reads_of.
    /// The run beside this one, and its buffer. The two share every scale.
    const Capture* compared = nullptr;
    const CapturedBuffer* compared_buffer = nullptr;

    [[nodiscard]] std::uint32_t last_thread() const;
    [[nodiscard]] std::uint32_t last_block() const;
    [[nodiscard]] std::uint64_t duration_ns() const;
    /// For Legibility::one_sm.
    [[nodiscard]] SmId lit_sm() const { return highlight.sm ? *highlight.sm : capture.blocks.at(0).sm; }

    /// The colouring, or `block` where that one needs a buffer and there is none.
    [[nodiscard]] Colouring drawn_colouring() const;
    /// How often each element of the buffer was read; null where that is not known.
    [[nodiscard]] const Array<std::uint32_t>* reads() const;
    /// The values that are drawn black and white.
    [[nodiscard]] ValueRange shown_range(bool earlier) const;
    [[nodiscard]] bool in_colour() const { return buffer->layout.channels == 3 || buffer->layout.channels == 4; }
};

/// Reads the whole array, so keep the answer.
[[nodiscard]] std::uint32_t most_reads_of(const Scene& scene);

/// The out-of-bounds accesses to a buffer, as an overlay; empty if there were none.
[[nodiscard]] std::optional<Overlay> fault_overlay(const Capture& capture, const CapturedBuffer& buffer);

/// How well a colouring's pattern can be told apart on the screen.
struct Legibility {
    float contrast = 1;            ///< At 0 the pattern is finer than the pixels, and only its mean is drawn.
    bool blocks_in_order = false;  ///< Blocks are too small for a colour each, and are shaded by their number.
    bool one_sm = false;           ///< A colour for each SM would be noise, so one at a time is lit on the picture.
};

/// From 0 to 1, as `size` goes from `from` to `to`.
[[nodiscard]] float rising(double size, double from, double to);

/// For blocks that each cover about `block` cells, of `zoom` pixels a side.
[[nodiscard]] Legibility legibility(const Scene& scene, Cell block, double zoom);

/// The inputs of shaders/colours.glsl and, where the scene has a buffer, of shaders/elements.glsl.
[[nodiscard]] Pass colour_pass(const Scene& scene, Legibility legibility);

}  // namespace gridlens::render
