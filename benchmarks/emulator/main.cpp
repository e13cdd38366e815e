// Times `gridlens run` on the emulator beside Oclgrind, as whole processes, and shows how its costs grow.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <thread>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "workloads.hpp"

namespace gridlens::benchmark {
namespace {

constexpr int runs = 9;

std::array<Workload, 3> workloads() {
    return {{{"scale", {1920, 1080}, {"in"}, {"width", "height"}},
             {"blur", {1920, 1080}, {"in"}, {"width", "height"}},
             {"product", {256, 256}, {"a", "b"}, {"n"}}}};
}

void compare_speed(bool checks) {
    if (!find_program("oclgrind-kernel")) throw Error("Oclgrind is not installed; Debian's package is oclgrind.");
    fmt::print(
        "\n{}\n{:<22}{:>12}{:>12}{:>9}\n",
        checks ? "All checks, beside oclgrind --data-races --uninitialized" : "--no-check, beside plain oclgrind", "",
        "gridlens", "Oclgrind", "ratio");
    const TemporaryDirectory folder;
    std::vector<Workload> all;
    std::ranges::copy(workloads(), std::back_inserter(all));
    if (!checks) all.push_back(all.back().with_size({512, 512}));  // With them, Oclgrind would take ten minutes.
    for (const Workload& workload : all) {
        workload.with_size({48, 48}).compare_results(folder.path());  // This also warms the compile cache.
        const double ours = measure(workload.gridlens_command(checks), runs).seconds;
        const double theirs = measure(workload.oclgrind_command(folder.path(), checks), 1).seconds;
        fmt::print("{:<8}{:<14}{:>9.1f} ms{:>10.2f} s{:>8.0f}×\n", workload.name, to_string(workload.size), ours * 1000,
                   theirs, theirs / ours);
        std::fflush(stdout);
    }
    fmt::print("{:<22}{:>9.1f} ms\n", "product, one block",
               1000 * measure(all.back().with_size({16, 16}).gridlens_command(checks), runs).seconds);
}

void show_growth() {
    fmt::print("\nTen times the threads, with --no-check\n{:<22}{:>12}{:>8}{:>12}{:>8}{:>28}\n", "", "time", "", "peak",
               "", "bytes a thread, less buffers");
    for (const Workload& workload : workloads()) {
        if (workload.name == "product") continue;  // Its threads each do more work as it grows.
        static_cast<void>(measure(workload.gridlens_command(false), 1));
        Cost smaller;
        for (const Dim3 size : {Dim3{1920, 1088}, Dim3{4800, 4352}}) {
            const Workload sized = workload.with_size(size);
            const Cost cost = measure(sized.gridlens_command(false), runs);
            const auto growth = [&](double Cost::* figure) {
                return smaller.seconds > 0 ? fmt::format("{:.1f}×", cost.*figure / smaller.*figure) : "";
            };
            fmt::print("{:<8}{:<14}{:>9.1f} ms{:>8}{:>8.0f} MiB{:>8}{:>28.1f}\n", sized.name, to_string(size),
                       cost.seconds * 1000, growth(&Cost::seconds), cost.peak_bytes / (1 << 20),
                       growth(&Cost::peak_bytes), (cost.peak_bytes - sized.buffer_bytes()) / sized.threads());
            smaller = cost;
        }
    }
}

}  // namespace
}  // namespace gridlens::benchmark

int main(int argc, char** argv) try {
    using namespace gridlens::benchmark;
    std::vector<std::string_view> parts(argv + 1, argv + argc);
    if (parts.empty()) parts = {"speed", "growth", "checks"};
    fmt::print("{} cores; gridlens's times are medians of {} runs\n", std::thread::hardware_concurrency(), runs);
    for (const std::string_view part : parts) {
        if (part == "speed" || part == "checks") {
            compare_speed(part == "checks");
        } else if (part == "growth") {
            show_growth();
        } else {
            throw gridlens::Error("usage: emulator_benchmark [speed] [growth] [checks]");
        }
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
