#include "render/gl.hpp"

#include "core/error.hpp"
#include "render/opengl.hpp"

namespace gridlens::render {

GlObject::GlObject(Kind kind) : kind_(kind) {
    switch (kind) {
        case Kind::buffer: glGenBuffers(1, &name_); break;
        case Kind::texture: glGenTextures(1, &name_); break;
        case Kind::framebuffer: glGenFramebuffers(1, &name_); break;
        case Kind::vertex_array: glGenVertexArrays(1, &name_); break;
        case Kind::program: name_ = glCreateProgram(); break;
    }
}

GlObject::~GlObject() {
    switch (kind_) {
        case Kind::buffer: glDeleteBuffers(1, &name_); break;
        case Kind::texture: glDeleteTextures(1, &name_); break;
        case Kind::framebuffer: glDeleteFramebuffers(1, &name_); break;
        case Kind::vertex_array: glDeleteVertexArrays(1, &name_); break;
        case Kind::program: glDeleteProgram(name_); break;
    }
}

void Texture::assign(PixelSize size, const void* pixels) {
    struct Formats {
        GLint stored;
        GLenum layout, type;
    };
    const Formats as = format_ <= Format::cells ? Formats{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}
                       : format_ == Format::ids ? Formats{GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT}
                                                : Formats{GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT};
    glBindTexture(GL_TEXTURE_2D, name());
    if (size == size_) {
        if (pixels) glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, as.layout, as.type, pixels);
        return;
    }
    size_ = size;
    glTexImage2D(GL_TEXTURE_2D, 0, as.stored, size.width, size.height, 0, as.layout, as.type, pixels);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
        glTexParameteri(GL_TEXTURE_2D, filter, format_ == Format::colour ? GL_LINEAR : GL_NEAREST);
    }
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
}

Target::Target(std::initializer_list<Texture::Format> formats) {
    for (const Texture::Format format : formats) textures_.emplace_back(format);
}

void Target::bind(PixelSize size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
    glViewport(0, 0, size.width, size.height);
    if (size == size_) return;
    std::vector<GLenum> outputs;
    for (Texture& texture : textures_) {
        texture.assign(size);
        const bool depth = texture.format() == Texture::Format::depth;
        if (!depth) outputs.push_back(GL_COLOR_ATTACHMENT0 + outputs.size());
        glFramebufferTexture2D(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : outputs.back(), GL_TEXTURE_2D,
                               texture.name(), 0);
    }
    glDrawBuffers(static_cast<GLsizei>(outputs.size()), outputs.data());
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw Error("OpenGL cannot draw a picture this large; choose a smaller size");
    }
    size_ = size;
}

std::vector<Colour> read_pixels(PixelSize size) {
    std::vector<Colour> pixels(static_cast<std::size_t>(size.width) * size.height);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return pixels;
}

}  // namespace gridlens::render
