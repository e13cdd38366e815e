#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

/// The views that a lesson or --view can ask for, as their tabs name them: the upper ones, and from Code on the lower.
inline constexpr auto view_names =
    std::to_array<std::string_view>({"Data", "Threads", "3D", "Source", "Schedulers", "Code", "SMs", "Timeline",
                                     "Occupancy", "Sweep", "Output", "Findings", "Warp", "Program"});

/// One of those, or an upper and a lower with a comma between them, in any case. Throws an Error that lists them.
[[nodiscard]] std::vector<std::string> parse_views(std::string_view text);

}  // namespace gridlens
