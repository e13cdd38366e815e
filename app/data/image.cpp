#include "data/image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "data/codecs.hpp"

namespace gridlens {
namespace {

/// EXIF's orientation, 1 to 8; 1 is upright, and the answer where there is none.
std::uint32_t orientation_in(std::string_view exif) {
    const auto number = [&](std::uint64_t at, std::size_t size) {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < size && at + size <= exif.size(); ++i) {
            value = value << 8 | static_cast<std::uint8_t>(exif[at + (exif[0] == 'M' ? i : size - 1 - i)]);
        }
        return value;
    };
    constexpr std::uint32_t orientation_tag = 0x0112;
    const std::uint64_t directory = number(4, 4);
    for (std::size_t i = 0; i < number(directory, 2); ++i) {
        const std::uint64_t entry = directory + 2 + 12 * i;
        if (number(entry, 2) == orientation_tag) return number(entry + 8, 2);
    }
    return 1;
}

Buffer upright(Buffer stored, std::uint32_t orientation) {
    if (orientation < 2 || orientation > 8) return stored;
    const bool transposed = orientation >= 5;
    const bool from_right = orientation % 4 >= 2 ? orientation != 6 : orientation == 8;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const Dim3 size = stored.layout.extent;
    Layout layout = stored.layout;
    if (transposed) layout.extent = {size.y, size.x};
    Buffer turned(layout);
    for (std::uint32_t i = 0; i < layout.elements(); ++i) {
        Index3 from = layout.extent.position(i);
        if (transposed) std::swap(from.x, from.y);
        if (from_right) from.x = size.x - 1 - from.x;
        if (from_bottom) from.y = size.y - 1 - from.y;
        std::copy_n(stored.bytes.data() + layout.offset_of(size.linear(from)), layout.offset_of(1),
                    turned.bytes.data() + layout.offset_of(i));
    }
    return turned;
}

}  // namespace

Buffer read_image(const std::filesystem::path& path) {
    const std::string file = read_file(path, limits::buffer_bytes);
    constexpr auto decoders =
        std::to_array<std::pair<std::string_view, decltype(&decode_png)>>({{"\x89PNG", decode_png},
                                                                           {"\xFF\xD8", decode_jpeg},
                                                                           {"BM", decode_bmp},
                                                                           {"P2", decode_netpbm},
                                                                           {"P3", decode_netpbm},
                                                                           {"P5", decode_netpbm},
                                                                           {"P6", decode_netpbm}});
    // An editor may have put its mark before a picture that is text.
    const std::string_view bytes = std::string_view(file).substr(file.starts_with("\xEF\xBB\xBFP") ? 3 : 0);
    const auto decoder =
        std::ranges::find_if(decoders, [&](const auto& each) { return bytes.starts_with(each.first); });
    if (decoder == decoders.end())
        throw Error(fmt::format("{} is neither a PNG nor a JPEG, BMP, PGM or PPM", path.string()));
    DecodedImage image = decoder->second(bytes, path.string());
    return upright(std::move(image.pixels), orientation_in(image.exif));
}

void write_png(const std::filesystem::path& path, BufferView image) {
    const Layout& from = image.layout;
    if (from.channels > 4)
        throw Error(fmt::format("cannot write {}: a PNG has at most 4 channels, not {}", path.string(), from.channels));
    const bool as_is = from.scalar == Scalar::u8 || from.scalar == Scalar::u16;
    if (as_is && !from.planar) return write_file(path, encode_png(image));

    // Values that a picture could have held stay as they are, so that one passed through floats comes back the same.
    ValueRange range = value_range(image);
    if (as_is || (range.low >= 0 && range.high <= 255)) range = {0, as_is || range.high > 1 ? 255.0 : 1.0};
    const double gain = range.high > range.low ? 255 / (range.high - range.low) : 0;
    Buffer pixels({as_is ? from.scalar : Scalar::u8, from.extent, from.channels});
    for (std::uint64_t element = 0; element < from.elements(); ++element) {
        for (std::uint32_t channel = 0; channel < from.channels; ++channel) {
            const double value = load_scalar(from.scalar, &image.bytes[from.offset_of(element, channel)]);
            store_scalar(pixels.layout.scalar, pixels.bytes.data() + pixels.layout.offset_of(element, channel),
                         (value - range.low) * gain);
        }
    }
    write_file(path, encode_png(pixels.view()));
}

}  // namespace gridlens
