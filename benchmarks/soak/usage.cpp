#include "usage.hpp"

#include <glad/glad.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "gpu/cuda/context.hpp"

namespace gridlens::soak {
namespace {

constexpr double mib = 1 << 20;
/// OpenGL has no list of its objects, but drivers number them from 1.
constexpr GLuint last_gl_name = 1U << 17;

double entries_in(const char* folder) {
    return static_cast<double>(std::ranges::distance(std::filesystem::directory_iterator(folder)));
}

/// Mesa starts more threads for its cache of shaders when that is busy, and keeps them. They have names of their own.
double own_threads() {
    const auto name_of = [](const std::filesystem::path& task) {
        std::string name;
        std::getline(std::ifstream(task / "comm"), name);
        return name;
    };
    return static_cast<double>(
        std::ranges::count(std::filesystem::directory_iterator("/proc/self/task"), name_of("/proc/self"), name_of));
}

double gpu_bytes() {
    gpu::Context::get().trim_pool();
    std::size_t free = 0, total = 0;
    gpu::check(gpu::cuda().memory_info(&free, &total));
    return static_cast<double>(total - free);
}

double gl_objects() {
    int count = 0;
    for (GLuint name = 1; name < last_gl_name; ++name)
        count += glIsBuffer(name) + glIsTexture(name) + glIsFramebuffer(name) + glIsRenderbuffer(name);
    return count;
}

}  // namespace

double count_shaders() {
    int count = 0;
    for (GLuint name = 1; name < last_gl_name; ++name) count += glIsProgram(name);
    return count;
}

Usage measure_usage(bool on_gpu, double shaders) {
    glFinish();
    malloc_trim(0);
    double pages = 0, resident_pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> resident_pages;
    const auto heap = mallinfo();
    return {resident_pages * getpagesize() / mib,
            static_cast<double>(heap.uordblks + heap.hblkhd) / mib,
            on_gpu ? gpu_bytes() / mib : 0,
            gl_objects(),
            shaders,
            own_threads(),
            entries_in("/proc/self/fd")};
}

Usage growth_of(std::span<const Usage> readings) {
    const std::size_t quarter = readings.size() / 4;
    Usage growth{};
    for (std::size_t i = 0; i < growth.size(); ++i) {
        const auto amount = [i](const Usage& usage) { return usage[i]; };
        growth[i] = std::ranges::min(readings.last(quarter), {}, amount)[i] -
                    std::ranges::max(readings.subspan(quarter, quarter), {}, amount)[i];
    }
    return growth;
}

}  // namespace gridlens::soak
