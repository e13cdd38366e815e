#pragma once

#include <algorithm>
#include <future>
#include <thread>

#include "core/platform.hpp"

namespace gridlens {

/// For std::async. A browser has no thread to give, and asking for one there never returns.
inline constexpr std::launch beside_if_possible = in_browser ? std::launch::deferred : std::launch::async;

/// For work that is spread over the cores. A process that runs beside others of its kind lowers it as it starts.
inline unsigned usable_cores = std::max(std::thread::hardware_concurrency(), 1U);

}  // namespace gridlens
