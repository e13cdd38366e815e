// What the probes cost on a real GPU: the probed kernel beside the plain one, and beside compute-sanitizer's memcheck
// where that is on PATH. With --plain, it prints only the plain times; that is how it runs itself under memcheck.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string_view>
#include <vector>

#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/gpu_engine.hpp"
#include "run/runner.hpp"
#include "toolchain/process.hpp"

namespace {

using namespace gridlens;

constexpr std::uint32_t width = 3840, height = 2160;
constexpr int repeats = 21;
constexpr std::array names{"scale", "blur", "transpose_naive", "transpose_tiled", "mandelbrot"};

/// The shipped examples, each with its own block size.
std::vector<Job> make_jobs(Progress& progress) {
    Setup setup{.arguments = {{"width", std::to_string(width)}, {"height", std::to_string(height)}},
                .engine = EngineChoice::gpu};
    Runner runner;
    std::vector<Job> jobs;
    for (const char* name : names) {
        setup.source = name;
        jobs.push_back(*runner.run(setup, progress).job);
    }
    return jobs;
}

/// The plain times under memcheck, or nothing.
std::vector<double> memcheck_times() {
    const auto sanitizer = find_program("compute-sanitizer");
    if (!sanitizer) return {};
    const ProcessResult result = run_process({*sanitizer, "--tool", "memcheck", executable_path(), "--plain"});
    std::vector<double> times;
    for (const std::string_view line : split(result.output, "\n")) {
        if (const auto time = parse_number<double>(line)) times.push_back(*time);
    }
    if (result.status == 0 && times.size() == names.size()) return times;
    fmt::print(stderr, "compute-sanitizer gave no times:\n{}{}", result.output, result.errors);
    return {};
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void measure(bool plain_only) {
    const auto engine = gpu::GpuEngine::open();
    Progress progress;
    const std::vector<Job> jobs = make_jobs(progress);
    if (plain_only) {
        for (const Job& job : jobs) fmt::print("{}\n", engine->plain_time_ns(job, progress, gpu::Caches::as_left));
        return;
    }
    const std::vector<double> memcheck = memcheck_times();
    fmt::print("{}, {} × {}; medians in ms\n", engine->device().name, width, height);
    fmt::print("{:<16}{:>8}{:>8}{:>14}{:>11}{:>10}{:>17}\n", "kernel", "plain", "probed", "probed/plain", "whole run",
               "memcheck", "memcheck/probed");
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        std::vector<double> probed, whole;
        Capture shown;  // As in the window, the last capture lives on while the next is made.
        for (int repeat = 0; repeat < repeats; ++repeat) {
            const auto start = std::chrono::steady_clock::now();
            shown = engine->run(jobs[i], progress);
            whole.push_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
            probed.push_back(engine->probed_time_ns(jobs[i], progress) / 1e6);
        }
        if (shown.main_buffer()->writes.written != width * height)
            throw Error("the kernel did not write its whole output");
        const double plain = engine->plain_time_ns(jobs[i], progress, gpu::Caches::as_left) / 1e6,
                     with_probes = median(probed);
        fmt::print("{:<16}{:8.3f}{:8.3f}{:14.2f}{:11.2f}", names[i], plain, with_probes, with_probes / plain,
                   median(whole));
        if (!memcheck.empty()) fmt::print("{:10.2f}{:17.1f}", memcheck[i] / 1e6, memcheck[i] / 1e6 / with_probes);
        fmt::print("\n");
    }
}

}  // namespace

int main(int count, char** arguments) try {
    measure(count > 1 && std::string_view(arguments[1]) == "--plain");
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputc('\n', stderr);
    return 2;
}
