#pragma once

#include <array>
#include <span>
#include <string_view>

namespace gridlens::soak {

struct Resource {
    std::string_view name;
    double slack;  ///< A rise up to this is noise.
};

inline constexpr auto resources = std::to_array<Resource>({{"resident MiB", 4},
                                                           {"heap MiB", 1},
                                                           {"GPU MiB", 2},
                                                           {"GL objects", 0},
                                                           {"shaders", 16},
                                                           {"threads", 0},
                                                           {"open files", 0}});

/// How much the process holds of each resource.
using Usage = std::array<double, resources.size()>;

/// The linked shader programs.
[[nodiscard]] double count_shaders();

/// Measured after the allocators have handed back what is free. GPU memory is that of the whole device, OpenGL's too.
[[nodiscard]] Usage measure_usage(bool on_gpu, double shaders);

/// How far the lowest reading of the last quarter is above the highest of the second. Caches fill in the first.
[[nodiscard]] Usage growth_of(std::span<const Usage> readings);

}  // namespace gridlens::soak
