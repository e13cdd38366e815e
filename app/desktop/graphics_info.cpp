#include <glad/glad.h>

#include "desktop/headless.hpp"

namespace gridlens::desktop {

GraphicsInfo graphics_info() {
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    return {text(GL_RENDERER), text(GL_VERSION)};
}

}  // namespace gridlens::desktop
