#pragma once

#include <vector>

#include "query/selection.hpp"

namespace gridlens {

/// The SMs that ran a cluster's blocks, in order, each once.
[[nodiscard]] std::vector<SmId> sms_of_cluster(const Capture& capture, std::uint32_t cluster);

/// The cluster of the selected block, or the first that the selected SM had a block of, or else the first of all.
[[nodiscard]] std::uint32_t cluster_in_view(const Capture& capture, const Selection& selection);

}  // namespace gridlens
