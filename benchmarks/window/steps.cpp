// A step through a block of 1,024 threads, beside a frame in which nothing moves; and a trace's memory on two grids.
#include <fmt/format.h>
#include <malloc.h>

#include "bench.hpp"

namespace gridlens {
namespace {

double heap_mib() {
    const auto heap = mallinfo();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

void open_block(Bench& bench, const Setup& setup) {
    Workspace& workspace = bench.workspace();
    workspace.change(setup);
    workspace.settle();
    if (workspace.problem()) throw Error(workspace.problem()->what());
    const double before = heap_mib();
    const Run& run = *workspace.current();
    Progress progress;
    const auto trace = analysis::trace_block(run.outcome.job_as_written, run.capture().device, {}, {}, progress);
    fmt::print("{}, {} blocks: {} steps in {:.2f} MiB\n", run.capture().kernel.name, run.capture().launch.blocks(),
               trace.steps.size(), heap_mib() - before);
    workspace.stepper.follow(run, {});
    workspace.settle();
    workspace.stepper.follow(run, {});
}

void time_steps(Bench& bench) {
    Stepper& stepper = bench.workspace().stepper;
    for (const char* view : {"Block", "Tree", "Variables", "Warp"}) {
        bench.context().show(view);
        stepper.seek(0.5);
        const Times still = bench.time([](int) {});
        fmt::print("  {:<10} still {:5.2f} ({:5.2f} drawn)", view, still.issued, still.finished);
        for (const StepUnit unit : {StepUnit::phase, StepUnit::line}) {
            stepper.set_unit(unit);
            stepper.seek(0.5);
            const Times moving = bench.time([&](int frame) { stepper.move(frame / 2 % 2 == 0); });
            fmt::print("  by {} {:5.2f} ({:5.2f}, worst {:5.2f}) {:.2f}x", unit == StepUnit::phase ? "phase" : "line",
                       moving.issued, moving.finished, moving.worst, moving.finished / still.finished);
        }
        fmt::print("\n");
    }
}

}  // namespace

void compare_steps(Dim3 window) {
    Bench bench("scale", {76, 62}, window, false);
    fmt::print("{}; ms a frame\n", bench.description());
    for (const char* example : {"reduction", "scan"}) {
        for (const char* size : {"4096", "4194304"}) {
            open_block(bench, {.source = example,
                               .block = Dim3{1024},
                               .arguments = {{"in", std::string(size) + ":iota"}},
                               .check = false});
            time_steps(bench);
        }
    }
}

}  // namespace gridlens
