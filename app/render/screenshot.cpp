#include "render/screenshot.hpp"

#include <cstring>

namespace gridlens::render {

Buffer screenshot(PixelSize size) {
    const std::vector<Colour> pixels = read_pixels(size);
    const auto width = static_cast<std::uint32_t>(size.width), height = static_cast<std::uint32_t>(size.height);
    Buffer image({Scalar::u8, {width, height}, 3});
    std::byte* to = image.bytes.data();
    for (std::size_t y = height; y-- > 0;) {
        for (std::size_t x = 0; x < width; ++x, to += 3) std::memcpy(to, &pixels[y * width + x], 3);
    }
    return image;
}

}  // namespace gridlens::render
