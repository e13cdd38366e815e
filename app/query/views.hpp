#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

/// The views that a lesson or --view can ask for. Of two, one is from before Code and stands above the other.
inline constexpr auto view_names = std::to_array<std::string_view>(
    {"Data",    "Threads",   "3D",    "Result",    "Source",  "Schedulers", "Code",      "Block",
     "Tree",    "Variables", "Warp",  "Fragments", "SMs",     "Timeline",   "Occupancy", "Program",
     "Streams", "Grids",     "Speed", "Fetches",   "Compare", "Sweep",      "Output",    "Findings"});

/// One of those, or an upper and a lower with a comma between them, in any case. A place stands for its first view.
/// Throws an Error that lists them.
[[nodiscard]] std::vector<std::string> parse_views(std::string_view text);

/// Whether the view is of the Block place, and so needs a trace.
[[nodiscard]] inline bool looks_inside_block(std::string_view view) {
    return view == "Block" || view == "Tree" || view == "Variables" || view == "Warp";
}

}  // namespace gridlens
