#include "bench.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/glad.h>

#include <algorithm>
#include <vector>

#include "core/text.hpp"

namespace gridlens {

Bench::Bench(const std::string& example, Dim3 data, Dim3 window, bool check)
    : application_({.source = example, .arguments = {{"in", to_string(data, "x") + ":picture"}}, .check = check},
                   {.colouring = Colouring::sm, .size = window, .source_named = true}, {.vsync = false}) {
    do {
        while (workspace().activity() && !(check && workspace().current())) {
            glfwWaitEvents();
            workspace().poll();
        }
    } while (workspace().poll());
    if (workspace().problem()) throw Error(workspace().problem()->what());
    application_.frame();
}

std::string Bench::description() {
    const Capture& capture = workspace().current()->capture();
    return fmt::format("{} threads on {} ({}), drawn by {}", capture.launch.threads(), capture.device.name,
                       placement_of(capture.engine), reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
}

Times Bench::time(const std::function<void(int)>& prepare) {
    constexpr int warm_ups = 4, samples = 31;
    std::vector<double> prepared, issued, finished, displayed;
    for (int i = 0; i < warm_ups + samples; ++i) {
        const Clock::time_point start = Clock::now();
        const auto note = [&](std::vector<double>& times) {
            if (i >= warm_ups) times.push_back(milliseconds(Clock::now() - start));
        };
        prepare(i);
        note(prepared);
        application_.frame([&](render::PixelSize) {
            note(issued);
            glFinish();
            note(finished);
        });
        glFinish();
        glfwGetWindowSize(application_.window(), nullptr, nullptr);  // Waits for the display's server.
        note(displayed);
        workspace().poll();  // The window too takes in what follows a picture before the user's next move.
        if (workspace().notice) throw Error(workspace().notice->text);
    }
    for (std::vector<double>* times : {&prepared, &issued, &finished, &displayed}) std::ranges::sort(*times);
    constexpr int middle = samples / 2;
    return {prepared[middle], issued[middle], finished[middle], displayed[middle], finished.back()};
}

}  // namespace gridlens
