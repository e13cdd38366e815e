#include "render/opengl.hpp"

#include <array>
#include <bit>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "core/system.hpp"

namespace gridlens::render {

void load_opengl(void* (*find)(const char* name)) {
    if (!gladLoadGLLoader(find) || !GLAD_GL_VERSION_3_3) {
        throw Error(std::string("gridlens needs OpenGL 3.3; ").append(platform::opengl_advice));
    }
}

std::string shader_preamble() {
    return "#version 330 core\n"
           "#define Items usamplerBuffer\n"
           "#define item(items, i) texelFetch(items, int(i))\n";
}

// The back end's first shutdown closes this library, yet every other context goes on using its functions.
void keep_opengl_loaded() { keep_library_loaded("libOpenGL.so.0"); }

const GLenum ItemTexture::target = GL_TEXTURE_BUFFER;

std::size_t ItemTexture::most_items() {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    return most;
}

ItemTexture::ItemTexture(std::size_t bytes, std::size_t item_bytes) : item_bytes_(item_bytes) {
    constexpr std::array<GLenum, 5> formats{GL_R8UI, GL_R16UI, GL_R32UI, GL_RG32UI, GL_RGBA32UI};
    glBindBuffer(target, buffer());
    glBufferData(target, static_cast<GLsizeiptr>(bytes), nullptr, GL_STATIC_DRAW);
    if (glGetError() == GL_OUT_OF_MEMORY)
        throw Error("OpenGL has no memory left to draw this launch; try a smaller one");
    glBindTexture(target, name());
    glTexBuffer(target, formats.at(std::countr_zero(item_bytes)), buffer());
}

void ItemTexture::fill(const Storage& from, std::size_t offset, std::size_t bytes) {
    glBindBuffer(target, buffer());
    const auto unmap = [](void*) { glUnmapBuffer(target); };
    const std::unique_ptr<void, decltype(unmap)> mapped(
        glMapBufferRange(target, 0, static_cast<GLsizeiptr>(bytes), GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
    if (!mapped) throw Error("OpenGL could not take this launch's records; try a smaller one");
    from.read(offset, {static_cast<std::byte*>(mapped.get()), bytes});
}

}  // namespace gridlens::render
