#pragma once

#include <string>
#include <string_view>

#include "data/buffer.hpp"

namespace gridlens {

struct DecodedImage {
    Buffer pixels;     ///< As stored: u8 or u16, with 1, 3 or 4 channels.
    std::string exif;  ///< The TIFF structure; may be empty.
};

/// These throw an Error that begins with `name` for a damaged or oversized picture.
[[nodiscard]] DecodedImage decode_png(std::string_view file, const std::string& name);
[[nodiscard]] DecodedImage decode_jpeg(std::string_view file, const std::string& name);
/// PGM or PPM, binary or as text.
[[nodiscard]] DecodedImage decode_netpbm(std::string_view file, const std::string& name);
[[nodiscard]] DecodedImage decode_bmp(std::string_view file, const std::string& name);

/// `pixels` is interleaved u8 or u16 with 1 to 4 channels.
[[nodiscard]] std::string encode_png(BufferView pixels);

}  // namespace gridlens
