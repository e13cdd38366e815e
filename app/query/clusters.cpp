#include "query/clusters.hpp"

#include <algorithm>

namespace gridlens {

std::vector<SmId> sms_of_cluster(const Capture& capture, std::uint32_t cluster) {
    std::vector<SmId> sms;
    for (std::uint32_t rank = 0; rank < capture.launch.blocks_per_cluster(); ++rank) {
        const SmId sm = capture.blocks.at(capture.launch.block_at(cluster, rank).value).sm;
        if (std::ranges::count(sms, sm) == 0) sms.push_back(sm);
    }
    std::ranges::sort(sms, {}, &SmId::value);
    return sms;
}

std::uint32_t cluster_in_view(const Capture& capture, const Selection& selection) {
    if (selection.block) return capture.launch.cluster_of(*selection.block);
    if (!selection.sm || capture.counts.blocks_on_sm.at(selection.sm->value) == 0) return 0;
    const std::span<const BlockRecord> blocks = capture.blocks.all();
    const auto first = std::ranges::find(blocks, *selection.sm, &BlockRecord::sm);
    return capture.launch.cluster_of({static_cast<std::uint32_t>(first - blocks.begin())});
}

}  // namespace gridlens
