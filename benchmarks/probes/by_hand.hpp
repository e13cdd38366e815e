#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace gridlens {

/// The naive transpose with the probes' writes added by hand, one kind at a time and with no guards: what no
/// insertion of probes can beat. Each has a name and a median time in nanoseconds.
[[nodiscard]] std::vector<std::pair<std::string_view, double>> time_probes_by_hand(std::uint32_t width,
                                                                                   std::uint32_t height, int repeats);

}  // namespace gridlens
