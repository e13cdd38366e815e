#pragma once

#include <future>

#include "core/platform.hpp"

namespace gridlens {

/// For std::async. A browser has no thread to give, and asking for one there never returns.
inline constexpr std::launch beside_if_possible = in_browser ? std::launch::deferred : std::launch::async;

}  // namespace gridlens
