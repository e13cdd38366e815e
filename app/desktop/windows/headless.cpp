#include "desktop/headless.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "desktop/display.hpp"
#include "render/gl.hpp"

namespace gridlens::desktop {

// Windows has OpenGL only for a window, but that need not be shown.
HeadlessContext::HeadlessContext() {
    if (start_glfw()) {
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        context_ = glfwCreateWindow(64, 64, "gridlens", nullptr, nullptr);
    }
    if (!context_) {
        glfwTerminate();
        throw Error(fmt::format("no OpenGL 3.3 driver answers; {}", platform::opengl_advice));
    }
    glfwMakeContextCurrent(static_cast<GLFWwindow*>(context_));
    render::load_opengl([](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); });
}

HeadlessContext::~HeadlessContext() { glfwTerminate(); }

}  // namespace gridlens::desktop
