#include "desktop/display.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <memory>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "desktop/window_system.hpp"

namespace gridlens::desktop {

bool start_glfw() {
    choose_window_system();
    if (!glfwInit()) return false;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    return true;
}

std::string try_display(const std::function<void()>& with_context) {
    std::string name = display_name();
    if (!start_glfw())
        throw Error(
            fmt::format("the display {} does not answer; start gridlens from a desktop, or log in again", name));
    const std::shared_ptr<void> terminate(nullptr, [](void*) { glfwTerminate(); });
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(64, 64, "gridlens", nullptr, nullptr);
    if (!window) throw Error(fmt::format("the display {} has no OpenGL 3.3; {}", name, platform::opengl_advice));
    glfwMakeContextCurrent(window);
    with_context();
    return name;
}

}  // namespace gridlens::desktop
