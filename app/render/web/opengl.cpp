#include "render/opengl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/dim3.hpp"
#include "core/error.hpp"

// WebGL has no texture buffers, so items fill a 2D texture row by row.
namespace gridlens::render {
namespace {

struct ItemFormat {
    GLenum stored, layout, type;
};

ItemFormat format_of(std::size_t item_bytes) {
    constexpr auto formats = std::to_array<ItemFormat>({{GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
                                                        {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
                                                        {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
                                                        {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
                                                        {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT}});
    return formats.at(std::countr_zero(item_bytes));
}

/// A power of two.
std::size_t row_items() {
    static const std::size_t items = [] {
        GLint side = 0;
        glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
        return std::bit_floor(std::min<std::size_t>(side, 8192));
    }();
    return items;
}

}  // namespace

std::string shader_preamble() {
    return fmt::format(
        "#version 300 es\n"
        "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\nprecision highp usampler2D;\n"
        "#define Items usampler2D\n"
        "#define item(items, i) texelFetch(items, ivec2((i) & {}u, (i) >> {}), 0)\n",
        row_items() - 1, std::countr_zero(row_items()));
}

void keep_opengl_loaded() {}

const GLenum ItemTexture::target = GL_TEXTURE_2D;

std::size_t ItemTexture::most_items() { return row_items() * row_items(); }

ItemTexture::ItemTexture(std::size_t bytes, std::size_t item_bytes) : item_bytes_(item_bytes) {
    glBindTexture(target, name());
    glTexStorage2D(target, 1, format_of(item_bytes).stored, static_cast<GLsizei>(row_items()),
                   static_cast<GLsizei>(ceil_div(bytes / item_bytes, row_items())));
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(target, filter, GL_NEAREST);
    constexpr std::size_t worth_asking = std::size_t{32} << 20;  // The answer waits for all drawing.
    if (bytes >= worth_asking && glGetError() == GL_OUT_OF_MEMORY)
        throw Error("the browser has no graphics memory left to draw this launch; try a smaller one");
}

void ItemTexture::fill(const Storage& from, std::size_t offset, std::size_t bytes) {
    // A band at a time, since a large array is not in our own memory.
    constexpr std::size_t band_bytes = std::size_t{4} << 20;
    const ItemFormat format = format_of(item_bytes_);
    const std::size_t row_bytes = row_items() * item_bytes_;
    Bytes band(std::min(band_bytes, round_up(bytes, row_bytes)));
    glBindTexture(target, name());
    for (std::size_t done = 0; done < bytes; done += band_bytes) {
        const std::size_t size = std::min(band_bytes, bytes - done);
        from.read(offset + done, band.span().first(size));
        glTexSubImage2D(target, 0, 0, static_cast<GLint>(done / row_bytes), static_cast<GLsizei>(row_items()),
                        static_cast<GLsizei>(ceil_div(size, row_bytes)), format.layout, format.type, band.data());
    }
}

}  // namespace gridlens::render
