#include "engine/wording.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace gridlens {

Finding finding_at(FindingKind kind, int line, const Launch& launch, ThreadNumber thread) {
    return {.kind = kind, .line = line, .block = launch.block_idx(thread), .thread = launch.thread_idx(thread)};
}

std::string thread_words(const Launch& launch, ThreadNumber thread, bool capital) {
    return fmt::format("{}hread {} of block {}", capital ? 'T' : 't',
                       position_text(launch.thread_idx(thread), launch.block),
                       position_text(launch.block_idx(thread), launch.grid));
}

std::string launch_words(const Launch& launch) {
    return fmt::format("<<<{}, {}{}>>>{}{}", to_string(launch.grid), to_string(launch.block),
                       launch.shared_bytes > 0 ? fmt::format(", {}", launch.shared_bytes) : "",
                       launch.has_clusters() ? " in clusters of " + to_string(launch.cluster) : "",
                       launch.cooperative ? ", cooperative" : "");
}

std::string line_words(const Job& job, int line) { return line_words(line, job.module->header_at(line)); }

std::string position_words(Index3 at, Dim3 extent) {
    return fmt::format("column {}, row {}{}", at.x, at.y, extent.rank() > 2 ? fmt::format(", slice {}", at.z) : "");
}

std::string element_words(const std::string& name, const Layout& layout, std::uint64_t element) {
    if (layout.extent.rank() == 1) return fmt::format("{}[{}]", name, element);
    return fmt::format("{} of {}", position_words(layout.extent.position(element), layout.extent), name);
}

}  // namespace gridlens
