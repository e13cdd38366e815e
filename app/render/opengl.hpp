#pragma once

// OpenGL 3.3, or in a browser WebGL 2. Outside native/ and web/, only what both have is used.
#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <glad/glad.h>
#endif

#include <cstddef>
#include <string>

#include "capture/array.hpp"
#include "render/gl.hpp"

// Where the two differ; native/ and web/ define it.
namespace gridlens::render {

/// What every shader begins with. It defines `Items`, the sampler of an ItemTexture, and `item(Items, uint)`.
[[nodiscard]] std::string shader_preamble();

/// Call once ImGui's back end has started.
void keep_opengl_loaded();

/// A run of items of 1, 2, 4, 8 or 16 bytes that a shader reads by their number.
class ItemTexture {
public:
    static const GLenum target;
    [[nodiscard]] static std::size_t most_items();

    /// Throws an Error where OpenGL has no room.
    ItemTexture(std::size_t bytes, std::size_t item_bytes);

    /// Copies a range that fits.
    void fill(const Storage& from, std::size_t offset, std::size_t bytes);

    [[nodiscard]] GLuint name() const { return texture_.name(); }
    /// That holds the items, for a GPU to write into.
    [[nodiscard]] GLuint buffer() const { return buffer_.name(); }
    [[nodiscard]] std::size_t item_bytes() const { return item_bytes_; }

private:
    GlObject buffer_{GlObject::Kind::buffer}, texture_{GlObject::Kind::texture};
    std::size_t item_bytes_;
};

}  // namespace gridlens::render
