#pragma once

#include <utility>
#include <vector>

#include "render/palette.hpp"

namespace gridlens::render {

/// Loads OpenGL's functions for the current context, outside a browser. Throws an Error if it is older than 3.3.
void load_opengl(void* (*find)(const char* name));

/// Owns the name of one OpenGL object.
class GlObject {
public:
    enum class Kind { buffer, texture, framebuffer, vertex_array, program };

    explicit GlObject(Kind kind);
    ~GlObject();
    GlObject(GlObject&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&&) = delete;

    [[nodiscard]] unsigned name() const { return name_; }

private:
    Kind kind_;
    unsigned name_ = 0;
};

struct PixelSize {
    int width = 0, height = 0;

    bool operator==(const PixelSize&) const = default;
};

/// A 2D texture. Row 0 is the top, here and in the shaders.
class Texture {
public:
    /// Cells are colours that stay square when enlarged.
    enum class Format { colour, cells, ids, depth };

    explicit Texture(Format format = Format::colour) : format_(format) {}

    /// With no pixels, the contents are left undefined.
    void assign(PixelSize size, const void* pixels = nullptr);

    [[nodiscard]] unsigned name() const { return object_.name(); }
    [[nodiscard]] Format format() const { return format_; }
    [[nodiscard]] PixelSize size() const { return size_; }

private:
    GlObject object_{GlObject::Kind::texture};
    Format format_;
    PixelSize size_;
};

/// Textures to draw into.
class Target {
public:
    explicit Target(std::initializer_list<Texture::Format> formats = {Texture::Format::colour});

    /// Directs drawing here, at this size.
    void bind(PixelSize size);

    [[nodiscard]] unsigned framebuffer() const { return framebuffer_.name(); }
    [[nodiscard]] unsigned texture(std::size_t index = 0) const { return textures_.at(index).name(); }
    [[nodiscard]] const Texture& picture() const { return textures_.front(); }
    [[nodiscard]] PixelSize size() const { return size_; }

private:
    GlObject framebuffer_{GlObject::Kind::framebuffer};
    std::vector<Texture> textures_;
    PixelSize size_;
};

/// The corner of the bound framebuffer, in OpenGL's order of rows.
[[nodiscard]] std::vector<Colour> read_pixels(PixelSize size);

}  // namespace gridlens::render
