#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/buffer.hpp"

struct GifFileType;

namespace gridlens::render {

/// A looping GIF, built in memory from screenshots of one size. Each frame holds only the pixels that changed.
class Animation {
public:
    /// All frames share one palette, made from these pictures, so that nothing flickers.
    explicit Animation(std::span<const Buffer> samples);
    Animation(const Animation&) = delete;
    Animation& operator=(const Animation&) = delete;
    ~Animation();

    void add(const Buffer& picture, int hundredths);
    /// Ends the animation.
    void save(const std::filesystem::path& path);

private:
    static constexpr std::uint8_t unchanged = 255;  ///< The transparent index.
    using Rgb = std::array<std::uint8_t, 3>;

    void choose_palette(std::span<const Buffer> samples);
    [[nodiscard]] std::uint8_t index_of(Rgb colour);

    std::vector<Rgb> palette_;
    std::unordered_map<std::uint32_t, std::uint8_t> nearest_;
    std::vector<std::uint8_t> shown_;  ///< The indices on the screen after the last frame.
    std::string bytes_;
    GifFileType* gif_ = nullptr;
};

}  // namespace gridlens::render
