// A frame of each view with a large capture, beside the same with a small one.
#include <fmt/format.h>

#include <cmath>

#include "bench.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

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
                                            {"Occupancy", "Data", "Occupancy"},
                                            {"Playing, SMs", "Data", "SMs", 0, true},
                                            {"Playing, Timeline", "Data", "Timeline", 0, true},
                                            {"Compare", "Data", "Timeline", 0, false, true}});

/// Every camera moves and the opacity changes in every frame, so that nothing is drawn from a cache.
std::vector<Times> time_frames(Dim3 data, Dim3 window) {
    Bench bench("scale", data, window, false);
    fmt::print("{}\n", bench.description());
    ui::ViewState& view = bench.context().view;
    std::vector<Times> times;
    for (const Shot& shot : shots) {
        bench.context().show(shot.view);
        bench.context().show(shot.dock);
        bench.workspace().playback.rest();
        if (shot.pinned) bench.workspace().toggle_pin();
        view.fit_all();
        times.push_back(bench.time([&](int frame) {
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

}  // namespace

void compare_frames(Dim3 data, Dim3 window) {
    const auto small = time_frames({76, 62}, window), large = time_frames(data, window);
    fmt::print("{:<20} {:>10} {:>10} {:>10} {:>10} {:>10}\n", "ms a frame", "76x62", to_string(data, "x"), "ratio",
               "worst", "displayed");
    for (std::size_t i = 0; i < shots.size(); ++i) {
        fmt::print("{:<20} {:>10.2f} {:>10.2f} {:>10.2f} {:>10.2f} {:>10.2f}\n", shots[i].name, small[i].finished,
                   large[i].finished, large[i].finished / small[i].finished, large[i].worst, large[i].displayed);
    }
}

}  // namespace gridlens
