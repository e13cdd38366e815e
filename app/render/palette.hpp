#pragma once

#include <imgui.h>

#include <cstdint>
#include <vector>

#include "core/dim3.hpp"

namespace gridlens::render {

using Colour = ImU32;

/// From 0xRRGGBB.
[[nodiscard]] constexpr Colour rgb(std::uint32_t hex) { return IM_COL32(hex >> 16, hex >> 8 & 255, hex & 255, 255); }
inline constexpr Colour near_black = rgb(0x10141a);
[[nodiscard]] Colour mix(Colour from, Colour to, float amount);
[[nodiscard]] Colour with_alpha(Colour colour, float alpha);
/// Near black or white, whichever reads better on `ground`.
[[nodiscard]] Colour ink_on(Colour ground);

/// For SMs and warps: consecutive numbers differ widely in hue, and in lightness too.
[[nodiscard]] Colour distinct_colour(std::uint32_t number);
inline constexpr std::uint32_t block_hues = 11;
/// No two blocks that touch, even at a corner, have the same.
[[nodiscard]] Colour block_colour(Index3 block_idx);
/// The blocks of a cluster share its hue, in two shades.
[[nodiscard]] Colour block_colour(Index3 block_idx, Dim3 cluster);
/// Viridis, for magnitudes from 0 to 1.
[[nodiscard]] Colour ramp_colour(float t);

/// One SM's blocks leave the ramp's dark end out, which a photograph would hide.
inline constexpr float one_sm_ramp_from = 0.3F;

inline constexpr Colour one_writer_colour = rgb(0x5fb8a5), several_writers_colour = rgb(0xf2b84b),
                        collision_colour = rgb(0xf0566a), running_colour = rgb(0xffb257);

/// The three palettes as rows of 256, for the shaders.
[[nodiscard]] const std::vector<Colour>& palette_rows();

}  // namespace gridlens::render
