#include "data/picture.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "data/elementary.hpp"
#include "data/scalar_types.hpp"

namespace gridlens {
namespace {

// The picture is the same on every platform, so it uses no function that a library may round in its own way.
float sine(float x) { return static_cast<float>(elementary::sin(x)); }
float exponential(float x) { return static_cast<float>(elementary::exp(x)); }
float length(double x, double y) { return static_cast<float>(std::sqrt(x * x + y * y)); }
float length(float x, float y, float z) {
    const float most = std::max({std::abs(x), std::abs(y), std::abs(z)});
    const auto square = [&](float side) { return (side / most) * (side / most); };
    return most == 0 ? 0 : most * std::sqrt(square(x) + square(y) + square(z));
}

Rgba mix(Rgba from, const Rgba& to, float amount) {
    amount = std::clamp(amount, 0.0F, 1.0F);
    for (std::size_t i = 0; i < from.size(); ++i) from[i] += (to[i] - from[i]) * amount;
    return from;
}

/// The scene is one unit high, with y down and x from the centre.
class Landscape {
public:
    explicit Landscape(Dim3 size) : pixel_(1.0F / static_cast<float>(size.y)), columns_(size.x) {
        const float half_width = 0.5F * pixel_ * static_cast<float>(size.x);
        sun_x_ = 0.36F * half_width;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            Column& column = columns_[i];
            column.x = (static_cast<float>(i) + 0.5F) * pixel_ - half_width;
            for (int range = 0; range < ranges; ++range) {
                const float valley = 1 - 0.75F * exponential(-9 * (column.x - sun_x_) * (column.x - sun_x_));
                const auto nearness = static_cast<float>(range);
                column.ridge[range] = shore - valley * (0.30F - 0.095F * nearness) * hills(column.x + 3.7F * nearness);
            }
        }
    }

    /// From about 0.4 to 1.4, with sharp peaks.
    static float hills(float x) {
        float height = 1.4F, amplitude = 0.5F, frequency = 3.1F;
        for (int octave = 0; octave < 7; ++octave, amplitude *= 0.46F, frequency *= 2.13F) {
            height -= amplitude * std::abs(sine(frequency * x + 1.9F * static_cast<float>(octave) + 1.2F));
        }
        return height;
    }

    void paint_row(std::uint32_t row, std::span<Rgba> pixels) const {
        const float y = (static_cast<float>(row) + 0.5F) * pixel_, depth = y - shore;
        // The lake mirrors what is above the shore, shaken by ripples that grow towards the viewer.
        const float ripple =
            depth > 0 ? 0.07F * depth * sine(9 / (depth + 0.08F)) + 0.03F * depth * sine(170 * depth) : 0;
        const float seen_y = depth > 0 ? shore - 1.25F * depth : y;
        const auto shift = static_cast<std::ptrdiff_t>(ripple / pixel_);
        const Rgba sky = mix(mix({38, 62, 122, 255}, {214, 124, 138, 255}, seen_y / 0.42F), {255, 206, 128, 255},
                             (seen_y - 0.28F) / 0.3F);
        for (std::ptrdiff_t x = 0; x < std::ssize(pixels); ++x) {
            pixels[x] =
                above_water(columns_[std::clamp<std::ptrdiff_t>(x + shift, 0, std::ssize(pixels) - 1)], seen_y, sky);
            if (depth > 0) pixels[x] = mix(pixels[x], {26, 58, 98, 255}, 0.22F + depth);
        }
    }

private:
    static constexpr int ranges = 3;
    static constexpr float shore = 0.68F, sun_y = 0.36F, sun_radius = 0.1F;

    struct Column {
        float x = 0;
        std::array<float, ranges> ridge{};
    };

    [[nodiscard]] Rgba above_water(const Column& column, float y, Rgba colour) const {
        constexpr std::array<Rgba, ranges> rock{{{128, 96, 146, 255}, {74, 68, 120, 255}, {28, 42, 74, 255}}};
        const float dx = column.x - sun_x_, dy = y - sun_y, distance = std::sqrt(dx * dx + dy * dy);
        colour = mix(colour, {255, 222, 160, 255}, 0.75F / (1 + 42 * distance * distance));
        colour = mix(colour, {255, 250, 228, 255}, (sun_radius - distance) / pixel_ + 0.5F);
        for (int range = 0; range < ranges; ++range) {
            const float below = y - column.ridge[range];
            if (below > -pixel_)
                colour = mix(colour, mix(rock[range], {226, 156, 150, 255}, 1.5F * below), below / pixel_ + 0.5F);
        }
        return colour;
    }

    float pixel_, sun_x_ = 0;
    std::vector<Column> columns_;
};

Rgba ringed_ball(Index3 at, Dim3 size) {
    const auto centred = [](std::uint32_t i, std::uint32_t n) {
        return (2 * static_cast<float>(i) + 1) / static_cast<float>(n) - 1;
    };
    const float x = centred(at.x, size.x), y = centred(at.y, size.y), z = centred(at.z, size.z);
    const float ball = 1.25F - length(x, y, z) / 0.45F, ring = 0.9F - length(length(x, y) - 0.78F, 0.5F * z) / 0.3F;
    return mix({20, 26, 60, 255}, {255, 236, 190, 255}, std::max(ball, ring));
}

}  // namespace

void store_pixels(Buffer& buffer, std::uint64_t first, std::span<const Rgba> pixels) {
    const Layout layout = buffer.layout;
    visit_scalar(layout.scalar, [&]<typename T>(T) {
        const std::uint64_t step = layout.offset_of(1);
        for (std::uint32_t channel = 0; channel < layout.channels; ++channel) {
            std::byte* to = buffer.bytes.data() + layout.offset_of(first, channel);
            for (const Rgba& pixel : pixels) {
                const float value = layout.channels < 3 ? 0.299F * pixel[0] + 0.587F * pixel[1] + 0.114F * pixel[2]
                                                        : pixel[channel % 4];
                const auto whole =
                    static_cast<int>(value + 0.5F);  // NOLINT(bugprone-incorrect-roundings): not negative.
                if constexpr (std::is_integral_v<T>) {
                    store_as(to, static_cast<T>(whole));  // A plain char holds a pixel's bits, as in C.
                } else {
                    store_as(to, nearest<T>(whole));
                }
                to += step;
            }
        }
    });
}

void paint_sample(Buffer& buffer) {
    const Dim3 size = buffer.layout.extent;
    if (size.rank() == 2) {
        const Landscape landscape(size);
        std::vector<Rgba> row(size.x);
        for (std::uint32_t y = 0; y < size.y; ++y) {
            landscape.paint_row(y, row);
            store_pixels(buffer, std::uint64_t{y} * size.x, row);
        }
        return;
    }
    for (std::uint32_t i = 0; i < size.count(); ++i) {
        const Rgba pixel = size.rank() == 3
                               ? ringed_ball(size.position(i), size)
                               : mix({0, 0, 0, 255}, {255, 255, 255, 255},
                                     Landscape::hills(2 * static_cast<float>(i) / static_cast<float>(size.x)) - 0.4F);
        store_pixels(buffer, i, {&pixel, 1});
    }
}

}  // namespace gridlens
