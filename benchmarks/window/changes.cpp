// A change of block size through to its finished frame, by interop beside the host copy.
#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <cstdlib>

#include "bench.hpp"

namespace gridlens {
namespace {

constexpr std::array examples{"scale", "blur", "transpose_naive", "transpose_tiled"};

/// As in the window, the checks of each launch follow its picture and are cancelled by the next.
Times time_changes(Bench& bench) {
    Workspace& workspace = bench.workspace();
    return bench.time([&](int sample) {
        constexpr std::array<Dim3, 3> blocks{{{32, 8}, {8, 32}, {16, 16}}};
        Setup setup = workspace.setup();
        setup.block = blocks.at(sample % blocks.size());
        workspace.change(setup);
        while (workspace.current()->setup != setup) {
            if (!workspace.poll()) glfwWaitEvents();
            if (workspace.problem()) throw Error(workspace.problem()->what());
        }
    });
}

}  // namespace

void compare_changes(Dim3 data, Dim3 window) {
    for (const char* example : examples) {
        double first = 0;
        for (const bool host_copy : {false, true}) {
            setenv("GRIDLENS_HOST_COPY", host_copy ? "1" : "0", 1);
            Bench bench(example, data, window, true);
            if (example == examples.front() && !host_copy) {
                fmt::print("{}\n{:<28}{:>9}{:>9}{:>10}{:>9}{:>11}{:>8}\n", bench.description(), "ms from the change",
                           "capture", "issued", "finished", "worst", "displayed", "ratio");
            }
            const Times times = time_changes(bench);
            if (!host_copy) first = times.finished;
            constexpr std::array paths{"no GPU", "interop", "host copy"};
            fmt::print("{:<17}{:<11}{:9.2f}{:9.2f}{:10.2f}{:9.2f}{:11.2f}{:8.1f}\n", example,
                       paths.at(static_cast<std::size_t>(bench.context().records[0].transfer())), times.prepared,
                       times.issued, times.finished, times.worst, times.displayed, times.finished / first);
        }
    }
}

}  // namespace gridlens
