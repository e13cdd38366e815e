// What the probes cost on a real GPU: the probed kernel beside the plain one, and beside compute-sanitizer's memcheck
// where that is on PATH. With --plain, it prints only the plain times; that is how it runs itself under memcheck.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <string_view>
#include <vector>

#include "core/system.hpp"
#include "core/text.hpp"
#include "gpu/engine.hpp"
#include "ptx/compile.hpp"
#include "support/kernels.hpp"

namespace {

using namespace gridlens;

constexpr std::uint32_t width = 3840, height = 2160;
constexpr int repeats = 21;
constexpr std::array names{"scale", "blur", "transpose", "tiled_flip"};

constexpr const char* source = R"(
#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out, int width, int height)
#define POSITION int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y

KERNEL(scale) {
    POSITION;
    if (x < width && y < height) out[y * width + x] = 2 * in[y * width + x];
}

KERNEL(blur) {
    POSITION;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) sum += in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
    out[y * width + x] = sum / 9;
}

KERNEL(transpose) {
    POSITION;
    if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

KERNEL(tiled_flip) {
    __shared__ float tile[16][17];
    POSITION;
    if (x < width && y < height) tile[threadIdx.y][threadIdx.x] = in[y * width + x];
    __syncthreads();
    x = blockIdx.y * 16 + threadIdx.x, y = blockIdx.x * 16 + threadIdx.y;
    if (x < height && y < width) out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}
)";

std::vector<Job> make_jobs() {
    const Layout layout{Scalar::f32, {width, height}};
    std::vector<float> pixels(layout.elements());
    std::iota(pixels.begin(), pixels.end(), 0.0F);
    const std::vector arguments{test::buffer("in", layout, std::as_bytes(std::span(pixels))),
                                test::buffer("out", layout), test::scalar(width), test::scalar(height)};
    const std::string ptx = ptx::compile({"/benchmark.cu", source});
    std::vector<Job> jobs;
    jobs.reserve(names.size());
    for (const char* name : names)
        jobs.push_back(test::make_job(ptx, {{width / 16, height / 16}, {16, 16}}, arguments, name));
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
    const std::vector<Job> jobs = make_jobs();
    Progress progress;
    if (plain_only) {
        for (const Job& job : jobs) fmt::print("{}\n", engine->plain_time_ns(job, progress));
        return;
    }
    const std::vector<double> memcheck = memcheck_times();
    fmt::print("{}, {} × {} floats, 16 × 16 blocks; medians in ms\n", engine->device().name, width, height);
    fmt::print("{:<12}{:>8}{:>8}{:>14}{:>11}{:>10}{:>17}\n", "kernel", "plain", "probed", "probed/plain", "whole run",
               "memcheck", "memcheck/probed");
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        std::vector<double> probed, whole;
        Capture shown;  // As in the window, the last capture lives on while the next is made.
        for (int repeat = 0; repeat < repeats; ++repeat) {
            const auto start = std::chrono::steady_clock::now();
            shown = engine->run(jobs[i], progress);
            whole.push_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
            probed.push_back(engine->last_probed_time_ns() / 1e6);
        }
        if (shown.buffer("out").writes.written != width * height)
            throw Error("the kernel did not write its whole output");
        const double plain = engine->plain_time_ns(jobs[i], progress) / 1e6, with_probes = median(probed);
        fmt::print("{:<12}{:8.3f}{:8.3f}{:14.2f}{:11.2f}", names[i], plain, with_probes, with_probes / plain,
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
