#include "render/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace gridlens::render {
namespace {

constexpr std::uint32_t row = 256;

/// OKLCh, in which equal lightness looks equal whatever the hue. The hue is in turns.
Colour perceptual(double lightness, double chroma, double hue) {
    const double a = chroma * std::cos(2 * std::numbers::pi * hue), b = chroma * std::sin(2 * std::numbers::pi * hue);
    const double l = std::pow(lightness + 0.39634 * a + 0.21580 * b, 3);
    const double m = std::pow(lightness - 0.10556 * a - 0.06385 * b, 3);
    const double s = std::pow(lightness - 0.08948 * a - 1.29149 * b, 3);
    const auto encode = [](double light) { return static_cast<float>(std::pow(std::clamp(light, 0.0, 1.0), 1 / 2.2)); };
    return ImGui::ColorConvertFloat4ToU32({encode(4.07674 * l - 3.30771 * m + 0.23097 * s),
                                           encode(-1.26844 * l + 2.60976 * m - 0.34132 * s),
                                           encode(-0.00420 * l - 0.70342 * m + 1.70761 * s), 1});
}

std::vector<Colour> make_rows() {
    constexpr std::array viridis{0x440154, 0x482878, 0x3e4989, 0x31688e, 0x26828e,
                                 0x1f9e89, 0x35b779, 0x6ece58, 0xb5de2b, 0xfde725};
    constexpr std::array lightness{0.72, 0.82, 0.65, 0.77};
    std::vector<Colour> rows(3 * row);
    for (std::uint32_t i = 0; i < row; ++i) {
        rows[i] = perceptual(lightness[i % 4], 0.115, 0.69 + i * (2 - std::numbers::phi));
        const float along = i * 9.F / (row - 1);
        const auto stop = std::min(static_cast<std::size_t>(along), viridis.size() - 2);
        rows[row + i] = mix(rgb(viridis[stop]), rgb(viridis[stop + 1]), along - stop);
        rows[2 * row + i] = perceptual(i % 2 ? 0.8 : 0.7, 0.105, 0.69 + static_cast<double>(i) / block_hues);
    }
    return rows;
}

}  // namespace

Colour mix(Colour from, Colour to, float amount) {
    const auto weight = static_cast<std::uint32_t>(std::clamp(amount, 0.F, 1.F) * 256);
    const auto pair = [&](int shift) {
        return (((from >> shift & 0xff00ff) * (256 - weight) + (to >> shift & 0xff00ff) * weight) >> 8 & 0xff00ff)
               << shift;
    };
    return pair(0) | pair(8);
}

Colour with_alpha(Colour colour, float alpha) {
    return (colour & ~IM_COL32_A_MASK) | static_cast<Colour>(std::clamp(alpha, 0.F, 1.F) * 255) << IM_COL32_A_SHIFT;
}

Colour ink_on(Colour ground) {
    const ImVec4 c = ImGui::ColorConvertU32ToFloat4(ground);
    return 0.299F * c.x + 0.587F * c.y + 0.114F * c.z > 0.5F ? near_black : rgb(0xf6f8fb);
}

const std::vector<Colour>& palette_rows() {
    static const std::vector<Colour> rows = make_rows();
    return rows;
}

Colour distinct_colour(std::uint32_t number) { return palette_rows()[number % row]; }

Colour block_colour(Index3 block_idx) {
    return palette_rows()[2 * row + (block_idx.x * 4 + block_idx.y * 6 + block_idx.z * 3) % block_hues];
}

Colour block_colour(Index3 block_idx, Dim3 cluster) {
    const Colour hue = block_colour({block_idx.x / cluster.x, block_idx.y / cluster.y, block_idx.z / cluster.z});
    const bool darker = (block_idx.x % cluster.x + block_idx.y % cluster.y + block_idx.z % cluster.z) % 2 == 1;
    return darker ? mix(hue, rgb(0), 0.28F) : hue;
}

Colour ramp_colour(float t) {
    return palette_rows()[row + std::min(static_cast<std::uint32_t>(std::clamp(t, 0.F, 1.F) * row), row - 1)];
}

}  // namespace gridlens::render
