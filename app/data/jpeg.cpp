#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <memory>

// These need <cstdio> before them, and the second needs the first.
#include <jpeglib.h>

#include <jerror.h>

#include "core/error.hpp"
#include "data/codecs.hpp"

namespace gridlens {
namespace {

/// libjpeg's error handler must not return. The exception passes through its C frames, which own nothing.
[[noreturn]] void fail(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    throw Error(fmt::format("{} is a JPEG that cannot be read: {}", *static_cast<const std::string*>(jpeg->client_data),
                            message.data()));
}

/// libjpeg only warns of missing data, and fills in grey.
void warn(j_common_ptr jpeg, int /*level*/) {
    if (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER) fail(jpeg);
}

/// From the inverted inks that Adobe's programs write, in place.
void cmyk_to_rgba(std::span<std::uint8_t> pixels) {
    for (std::size_t i = 0; i < pixels.size(); i += 4) {
        for (std::size_t ink = i; ink < i + 3; ++ink) pixels[ink] = (pixels[ink] * pixels[i + 3] + 127) / 255;
        pixels[i + 3] = 255;
    }
}

}  // namespace

DecodedImage decode_jpeg(std::string_view file, const std::string& name) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = const_cast<std::string*>(&name);
    errors.error_exit = fail;
    errors.emit_message = warn;
    jpeg_create_decompress(&jpeg);
    const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(&jpeg,
                                                                                            jpeg_destroy_decompress);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&jpeg, TRUE);
    const Layout layout{
        Scalar::u8, {jpeg.image_width, jpeg.image_height}, static_cast<std::uint32_t>(jpeg.num_components)};
    check_layout(layout, name);
    if (jpeg.out_color_space == JCS_UNKNOWN) throw Error(fmt::format("{} is neither grey, RGB nor CMYK", name));

    DecodedImage image{Buffer(layout)};
    for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker; marker = marker->next) {
        const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
        if (data.starts_with(std::string_view("Exif\0\0", 6))) image.exif = data.substr(6);
    }
    jpeg_start_decompress(&jpeg);
    const auto pixels = image.pixels.bytes.span<std::uint8_t>();
    while (jpeg.output_scanline < jpeg.output_height) {
        JSAMPROW row = &pixels[layout.offset_of(std::uint64_t{jpeg.output_scanline} * layout.extent.x)];
        jpeg_read_scanlines(&jpeg, &row, 1);
    }
    if (jpeg.out_color_space == JCS_CMYK) cmyk_to_rgba(pixels);
    return image;
}

}  // namespace gridlens
