#include "desktop/application.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "core/conventions.hpp"
#include "core/files.hpp"
#include "desktop/display.hpp"
#include "desktop/window_system.hpp"

namespace gridlens::desktop {
namespace {

#ifdef SIGHUP
constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP};
#else
constexpr std::array ending_signals{SIGINT, SIGTERM};
#endif
std::atomic<int> ending_signal = 0;

/// A second one ends the process at once.
void note_signal(int number) {
    std::signal(number, SIG_DFL);
    ending_signal = number;
    glfwPostEmptyEvent();  // NOLINT(bugprone-signal-handler): it only writes to a pipe.
}

[[noreturn]] void fail(std::string_view what, std::string_view advice) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    const std::string message = fmt::format("{} ({}); {}", what, reason ? reason : "no reason given", advice);
    glfwTerminate();
    throw Error(message);
}

}  // namespace

void Application::Closer::operator()(GLFWwindow* /*window*/) const { glfwTerminate(); }

Application::Application(const Setup& setup, const ui::WindowOptions& options, Host host) : host_(std::move(host)) {
    std::optional<Notice> notice;
    try {
        if (!host_.settings_file.empty()) settings_ = load_settings(host_.settings_file);
    } catch (const Error& error) {
        notice = {error.what(), true};
        host_.settings_file.clear();
    }
    open_window(options);
    try {
        // Now, while there is a window to say that it cannot be done.
        if (!host_.settings_file.empty()) gridlens::save_settings(host_.settings_file, settings_);
    } catch (const Error& error) {
        notice = {error.what(), true};
    }
    shell_ = std::make_unique<ui::Shell>(setup, options, settings_, glfwPostEmptyEvent);
    if (notice) context().workspace.notice = notice;

    ImGui_ImplGlfw_InitForOpenGL(window(), true);
    glfwSetWindowUserPointer(window(), &context());
    glfwSetDropCallback(window(), [](GLFWwindow* on, int count, const char** paths) {
        if (count > 0) static_cast<ui::Context*>(glfwGetWindowUserPointer(on))->open(paths[0]);
    });
}

Application::~Application() { ImGui_ImplGlfw_Shutdown(); }

void Application::open_window(const ui::WindowOptions& options) {
    if (!start_glfw()) fail("cannot open a window", "without a display, use 'gridlens run', with --png for a picture");
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // The projector keeps its picture while the laptop is used.

    int width = settings_.width, height = settings_.height;
    if (options.size) {
        width = static_cast<int>(options.size->x);
        height = static_cast<int>(options.size->y);
    } else if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        int room_x = 0, room_y = 0;
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room_x, &room_y);
        const float scale = ImGui_ImplGlfw_GetContentScaleForMonitor(monitor);
        width = std::min(static_cast<int>(width * scale), room_x);
        height = std::min(static_cast<int>(height * scale), room_y);
    }
    window_.reset(create_window(width, height, host_.visible, !options.size));
    if (!window_) fail("cannot open a window with OpenGL 3.3", platform::opengl_advice);
    glfwSetWindowSizeLimits(window(), 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window());
    glfwSwapInterval(host_.vsync);
    render::load_opengl([](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); });
}

float Application::monitor_scale() const { return ImGui_ImplGlfw_GetContentScaleForWindow(window()); }

void Application::frame(const std::function<void(render::PixelSize)>& drawn) {
    glfwPollEvents();
    context().view.quit |= glfwWindowShouldClose(window()) != 0;  // An unsaved edit can still call it off.
    glfwSetWindowShouldClose(window(), GLFW_FALSE);
    shell_->update();
    if (const std::string title = shell_->title(); title != glfwGetWindowTitle(window()))
        glfwSetWindowTitle(window(), title.c_str());
    full_screen_.set(window(), host_.visible && context().view.presenting);
    ImGui_ImplGlfw_NewFrame();
    shell_->draw(monitor_scale());
    if (drawn) drawn(render::pixel_size({{}, ImGui::GetIO().DisplaySize}));
    glfwSwapBuffers(window());
    ++frames_;
}

void Application::run() {
    while (!context().view.quit && ending_signal == 0) {
        frame();
        const std::optional<double> rest = rest_s();
        if (!rest) glfwWaitEvents();
        if (rest > 0) glfwWaitEventsTimeout(*rest);
    }
}

bool Application::save_settings() {
    if (host_.settings_file.empty()) return false;
    shell_->remember();
    const auto [width, height] = full_screen_.own_size(window());
    settings_.width = static_cast<int>(width / monitor_scale());
    settings_.height = static_cast<int>(height / monitor_scale());
    gridlens::save_settings(host_.settings_file, settings_);
    return true;
}

int run_window(const Setup& setup, const ui::WindowOptions& options) {
    Application application(setup, options, {config_directory() / "settings.json"});
    for (const int number : ending_signals) {
        if (std::signal(number, note_signal) == SIG_IGN) std::signal(number, SIG_IGN);
    }
    application.run();
    for (const int number : ending_signals) std::signal(number, SIG_DFL);
    bool remembered = false;
    try {
        remembered = application.save_settings();
    } catch (const Error& error) {
        fmt::print(stderr, "gridlens: {}\n", error.what());
    }
    for (const auto& [source, edit] : application.context().editor.edits()) {
        if (remembered) fmt::print(stderr, "gridlens: your unsaved edit of {} is kept for the next start\n", source);
        if (!remembered) fmt::print(stderr, "gridlens: this is your unsaved edit of {}:\n{}\n", source, edit.first);
    }
    if (ending_signal != 0) std::raise(ending_signal);
    return 0;
}

}  // namespace gridlens::desktop
