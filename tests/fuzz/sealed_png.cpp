#include "fuzz/sealed_png.hpp"

#include <zlib.h>

#include <cstdint>

#include "core/error.hpp"

namespace gridlens::fuzz {
namespace {

std::string png_number(std::uint32_t number) {
    std::string bytes;
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
    return bytes;
}

std::string image_data(std::string rows) {
    constexpr std::size_t spare_bytes = 4096;
    rows.resize(rows.size() + spare_bytes);
    uLongf size = compressBound(rows.size());
    std::string stream(size, '\0');
    require(compress2(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(rows.data()),
                      rows.size(), Z_NO_COMPRESSION) == Z_OK);
    return stream.substr(0, size);
}

}  // namespace

std::string sealed_png(std::string_view png) {
    constexpr std::size_t signature_bytes = 8, frame_bytes = 12;  // A chunk's length, name and checksum.
    std::string sealed(png.substr(0, signature_bytes));
    png.remove_prefix(sealed.size());
    while (png.size() >= frame_bytes) {
        std::size_t length = 0;
        for (const unsigned char byte : png.substr(0, 4)) length = length << 8 | byte;
        if (length > png.size() - frame_bytes) break;
        std::string chunk(png.substr(4, 4 + length));
        if (chunk.starts_with("ROWS")) chunk = "IDAT" + image_data(chunk.substr(4));
        sealed.append(png_number(chunk.size() - 4)).append(chunk);
        sealed.append(png_number(crc32(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size())));
        png.remove_prefix(frame_bytes + length);
    }
    return sealed.append(png);
}

}  // namespace gridlens::fuzz
