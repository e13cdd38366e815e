#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "data/codecs.hpp"

namespace gridlens {
namespace {

/// libpng's error handler must not return. The exception passes through its C frames, which own nothing.
[[noreturn]] void fail(png_structp png, png_const_charp message) {
    throw Error(fmt::format("{}: {}", *static_cast<const std::string*>(png_get_error_ptr(png)), message));
}

void ignore(png_structp /*png*/, png_const_charp /*message*/) {}

struct Codec {
    Codec(bool for_reading, std::string prefix) : reading(for_reading), failure(std::move(prefix)) {
        png =
            (reading ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, &failure, fail, ignore);
        info = png_create_info_struct(png);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    ~Codec() { reading ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;

    bool reading;
    std::string failure;
    png_structp png;
    png_infop info;
};

void read_bytes(png_structp png, png_bytep to, std::size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < size) png_error(png, "it is cut short");
    std::copy_n(rest.begin(), size, to);
    rest.remove_prefix(size);
}

void write_bytes(png_structp png, png_bytep from, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(from, from + size);
}

}  // namespace

DecodedImage decode_png(std::string_view file, const std::string& name) {
    const Codec codec(true, name + " is a damaged PNG");
    png_structp png = codec.png;
    png_set_read_fn(png, &file, read_bytes);
    png_read_info(png, codec.info);
    Layout layout{.extent = {png_get_image_width(png, codec.info), png_get_image_height(png, codec.info)}};
    check_layout(layout, name);

    png_set_expand(png);
    png_set_swap(png);
    if ((png_get_color_type(png, codec.info) & PNG_COLOR_MASK_ALPHA) != 0 ||
        png_get_valid(png, codec.info, PNG_INFO_tRNS)) {
        png_set_gray_to_rgb(png);
    }
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, codec.info);
    layout.scalar = png_get_bit_depth(png, codec.info) == 16 ? Scalar::u16 : Scalar::u8;
    layout.channels = png_get_channels(png, codec.info);

    DecodedImage image{Buffer(layout)};
    for (int pass = 0; pass < passes; ++pass) {
        for (std::uint64_t row = 0; row < layout.extent.y; ++row) {
            png_read_row(
                png, reinterpret_cast<png_bytep>(image.pixels.bytes.data() + layout.offset_of(row * layout.extent.x)),
                nullptr);
        }
    }
    png_read_end(png, codec.info);
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(png, codec.info, &size, &exif) != 0) image.exif.assign(exif, exif + size);
    return image;
}

std::string encode_png(BufferView pixels) {
    constexpr std::array kinds{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    const Layout& layout = pixels.layout;
    const std::uint32_t rows = layout.extent.y * layout.extent.z;
    const Codec codec(false, "cannot make a PNG");
    std::string file;
    png_set_write_fn(codec.png, &file, write_bytes, [](png_structp) {});
    png_set_IHDR(codec.png, codec.info, layout.extent.x, rows, static_cast<int>(8 * size_of(layout.scalar)),
                 kinds.at(layout.channels - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec.png, codec.info);
    png_set_swap(codec.png);
    for (std::uint64_t row = 0; row < rows; ++row) {
        png_write_row(codec.png,
                      reinterpret_cast<png_const_bytep>(&pixels.bytes[layout.offset_of(row * layout.extent.x)]));
    }
    png_write_end(codec.png, nullptr);
    return file;
}

}  // namespace gridlens
