// The time from a new process to its first picture, and what the window then costs while nothing happens, beside a
// bare window that only clears itself.
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/glad.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <sstream>
#include <thread>

#include "bench.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "toolchain/process.hpp"

namespace gridlens {
namespace {

constexpr Dim3 window_size{1280, 720};
constexpr int starts = 7;
constexpr std::chrono::seconds settling(2), idling(10);

/// The clock is the same in every process.
double now_ms() { return milliseconds(Clock::now().time_since_epoch()); }
/// Of all this process's threads.
double cpu_ms() { return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void report_picture() {
    glFinish();
    fmt::print("{} {}\n", now_ms(), cpu_ms());
}

void show_bare_window() {
    if (environment_variable("WAYLAND_DISPLAY").empty()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    GLFWwindow* window = glfwInit() ? glfwCreateWindow(window_size.x, window_size.y, "", nullptr, nullptr) : nullptr;
    if (!window) throw Error("cannot open a window");
    glfwMakeContextCurrent(window);
    render::load_opengl([](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); });
    glClear(GL_COLOR_BUFFER_BIT);
    glfwSwapBuffers(window);
    report_picture();
    glfwTerminate();
}

void show_first_picture(desktop::Application& application) {
    const auto quit_with_a_run = [](ImGuiContext*, ImGuiContextHook* hook) {
        ui::Context& context = *static_cast<ui::Context*>(hook->UserData);
        context.view.quit = context.workspace.current() || context.workspace.problem();
    };
    ImGuiContextHook hook;
    hook.Type = ImGuiContextHookType_RenderPost;
    hook.Callback = quit_with_a_run;
    hook.UserData = &application.context();
    ImGui::AddContextHook(ImGui::GetCurrentContext(), &hook);
    application.run();
    if (const auto& problem = application.context().workspace.problem()) throw Error(problem->what());
    report_picture();
}

void stand_idle(desktop::Application& application) {
    application.context().workspace.settle();
    application.frame();
    const std::jthread meter([&] {
        std::this_thread::sleep_for(settling);
        const double before = cpu_ms();
        std::this_thread::sleep_for(idling);
        fmt::print("{}\n", 100 * (cpu_ms() - before) / milliseconds(idling));
        glfwSetWindowShouldClose(application.window(), GLFW_TRUE);
        glfwPostEmptyEvent();
    });
    application.run();
}

std::istringstream report_of(const char* kind) {
    const ProcessResult result = run_process({executable_path(), "child", kind});
    if (result.status != 0) throw Error(result.errors);
    return std::istringstream(result.output);
}

/// Other work on the machine only ever adds time, so the least of several starts is given.
void time_starts(const char* label, const char* kind, bool cold) {
    const TemporaryDirectory caches;
    double least = INFINITY, least_cpu = INFINITY;
    for (int i = cold ? 0 : -1; i < starts; ++i) {
        // Mesa keeps its compiled shaders under this folder too.
        const std::filesystem::path cache = caches.path() / std::to_string(cold ? i : 0);
        std::filesystem::create_directory(cache);
        setenv("XDG_CACHE_HOME", cache.c_str(), 1);
        const double start = now_ms();
        double shown = 0, cpu = 0;
        report_of(kind) >> shown >> cpu;
        if (i < 0) continue;
        least = std::min(least, shown - start);
        least_cpu = std::min(least_cpu, cpu);
    }
    fmt::print("{:<28}{:10.0f}{:10.0f}\n", label, least, least_cpu);
}

}  // namespace

void report_start(std::string_view kind) {
    if (kind == "bare") return show_bare_window();
    desktop::Application application({}, {.size = window_size}, {});
    kind == "idle" ? stand_idle(application) : show_first_picture(application);
}

void compare_starts() {
    fmt::print("{:<28}{:>10}{:>10}\n", "ms to the first picture", "elapsed", "CPU");
    time_starts("a bare window", "bare", false);
    time_starts("gridlens, empty caches", "picture", true);
    time_starts("gridlens, warm caches", "picture", false);
    const TemporaryDirectory cache;
    setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
    double share = 0;
    report_of("idle") >> share;
    fmt::print("idle for {} s: {:.3f}% of a core\n", idling.count(), share);
}

}  // namespace gridlens
