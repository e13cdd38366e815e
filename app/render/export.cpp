#include "render/export.hpp"

#include <glad/glad.h>

#include "render/headless.hpp"
#include "render/interop.hpp"

namespace gridlens::render {

GraphicsInfo graphics_info() {
    const HeadlessContext context;
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    return {text(GL_RENDERER), text(GL_VERSION), interop_available()};
}

}  // namespace gridlens::render
