// Times the real window: a frame of each view with a large capture beside the same with a small one, and a change of
// block size through to its finished frame, by interop beside the host copy.
//
//   window_benchmark frames DATA WINDOW     such as: frames 7680x4320 1920x1080
//   window_benchmark change DATA WINDOW

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/glad.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "ui/application.hpp"

namespace gridlens {
namespace {

using Clock = std::chrono::steady_clock;
constexpr int warm_ups = 4, samples = 31;

struct Times {
    double median, worst;  ///< Until OpenGL has finished the frame.
    double displayed;      ///< The median until the display has it too; a virtual one takes a copy through the host.
};

class Bench {
public:
    Bench(Dim3 data, Dim3 window, bool check)
        : application_({.arguments = {{"in", to_string(data, "x") + ":picture"}}, .check = check},
                       {.colouring = Colouring::sm, .size = window, .source_named = true}, {.vsync = false}) {
        do {
            while (workspace().activity() && !(check && workspace().current())) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
                workspace().poll();
            }
        } while (workspace().poll());
        if (workspace().problem()) throw Error(workspace().problem()->what());
        application_.frame();
    }

    [[nodiscard]] ui::Context& context() { return application_.context(); }
    [[nodiscard]] Workspace& workspace() { return context().workspace; }

    Times time_ms(const std::function<void(int)>& prepare) {
        std::vector<double> drawn, shown;
        for (int i = -warm_ups; i < samples; ++i) {
            const Clock::time_point start = Clock::now();
            const auto finish = [&](std::vector<double>& times) {
                glFinish();
                if (i >= 0) times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
            };
            prepare(i + warm_ups);
            application_.frame([&](render::PixelSize) { finish(drawn); });
            glFinish();
            glfwGetWindowSize(application_.window(), nullptr, nullptr);  // Waits for the display's server.
            finish(shown);
            if (workspace().notice) throw Error(workspace().notice->text);
        }
        std::ranges::sort(drawn);
        std::ranges::sort(shown);
        return {drawn[samples / 2], drawn.back(), shown[samples / 2]};
    }

    void describe() {
        const Capture& capture = workspace().current()->capture();
        fmt::print("{} threads in {} blocks on {} ({}), drawn by {}\n", capture.launch.threads(),
                   capture.launch.blocks(), capture.device.name, placement_of(capture.engine),
                   reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    }

private:
    ui::Application application_;
};

struct Shot {
    const char *name, *view, *dock;
    double zoom = 0;  ///< The side of a cell; 0 for about the fit.
    bool playing = false, pinned = false;
};

constexpr auto shots = std::to_array<Shot>({{"Data", "Data", "Code"},
                                            {"Data, numbers", "Data", "Code", 40},
                                            {"Threads", "Threads", "Code"},
                                            {"Threads, labels", "Threads", "Code", 24},
                                            {"3D", "3D", "Code"},
                                            {"Data and SMs", "Data", "SMs"},
                                            {"Data and Timeline", "Data", "Timeline"},
                                            {"Data and Occupancy", "Data", "Occupancy"},
                                            {"Playing, SMs", "Data", "SMs", 0, true},
                                            {"Playing, Timeline", "Data", "Timeline", 0, true},
                                            {"Compare", "Data", "Timeline", 0, false, true}});

/// Every camera moves and the opacity changes in every frame, so that nothing is drawn from a cache.
std::vector<Times> time_frames(Dim3 data, Dim3 window) {
    Bench bench(data, window, false);
    bench.describe();
    ui::ViewState& view = bench.context().view;
    std::vector<Times> times;
    for (const Shot& shot : shots) {
        bench.context().show(shot.view);
        bench.context().show(shot.dock);
        bench.workspace().playback.rest();
        if (shot.pinned) bench.workspace().toggle_pin();
        view.fit_all();
        times.push_back(bench.time_ms([&](int frame) {
            if (frame == 0) return;
            for (render::Camera* camera : {&view.data, &view.threads}) {
                camera->zoom = (frame == 1 && shot.zoom > 0 ? shot.zoom : camera->zoom) * 1.002;
                camera->centre.x += shot.zoom > 0 ? (frame % 2 ? 1 : -1) : 0;
                camera->fitted = false;
            }
            bench.context().settings.opacity = frame % 2 ? 0.65F : 0.66F;
            view.orbit.yaw += 0.01F;
            view.timeline.time.to = 1 - frame * 1e-3;
            if (shot.playing)
                bench.workspace().playback.seek(bench.workspace().duration_ns() * (0.3 + frame * 0.01), INFINITY);
        }));
    }
    return times;
}

void compare_frames(Dim3 data, Dim3 window) {
    const auto small = time_frames({76, 62}, window), large = time_frames(data, window);
    fmt::print("{:<20} {:>10} {:>10} {:>10} {:>10} {:>10}\n", "ms a frame", "76x62", to_string(data, "x"), "ratio",
               "worst", "displayed");
    for (std::size_t i = 0; i < shots.size(); ++i) {
        fmt::print("{:<20} {:>10.2f} {:>10.2f} {:>10.2f} {:>10.2f} {:>10.2f}\n", shots[i].name, small[i].median,
                   large[i].median, large[i].median / small[i].median, large[i].worst, large[i].displayed);
    }
}

/// As in the window, the checks of each launch start behind its picture and are cancelled by the next.
double time_change(Dim3 data, Dim3 window, bool host_copy) {
    setenv("GRIDLENS_HOST_COPY", host_copy ? "1" : "0", 1);
    Bench bench(data, window, true);
    bench.describe();
    Workspace& workspace = bench.workspace();
    const auto [median, worst, displayed] = bench.time_ms([&](int frame) {
        constexpr std::array<Dim3, 3> blocks{{{32, 8}, {8, 32}, {16, 16}}};
        Setup setup = workspace.setup();
        setup.block = blocks.at(frame % blocks.size());
        workspace.change(setup);
        while (workspace.current()->setup != setup) {
            if (!workspace.poll()) std::this_thread::yield();
            if (workspace.problem()) throw Error(workspace.problem()->what());
        }
    });
    constexpr std::array paths{"on the host", "interop", "host copy"};
    fmt::print("block size changed to finished frame, {}: median {:.2f} ms, worst {:.2f} ms, displayed {:.2f} ms\n",
               paths.at(static_cast<std::size_t>(bench.context().records[0].transfer())), median, worst, displayed);
    return median;
}

void run(const std::vector<std::string>& arguments) {
    if (arguments.size() != 3 || (arguments[0] != "frames" && arguments[0] != "change"))
        throw Error("usage: window_benchmark frames|change DATA WINDOW");
    const Dim3 data = parse_dim3(arguments[1], "DATA"), window = parse_dim3(arguments[2], "WINDOW");
    if (arguments[0] == "frames") return compare_frames(data, window);
    const double shared = time_change(data, window, false), copied = time_change(data, window, true);
    fmt::print("the second over the first: {:.1f}\n", copied / shared);
}

}  // namespace
}  // namespace gridlens

int main(int count, char** arguments) {
    try {
        gridlens::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 2;
    }
}
