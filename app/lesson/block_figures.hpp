#pragma once

#include <string>
#include <string_view>

#include "analysis/trace/values.hpp"

// The figures that a lesson reads from inside a block: "phases", "value sum".
namespace gridlens {

/// One moment of a traced block.
struct BlockScene {
    std::shared_ptr<const analysis::BlockTrace> trace;  ///< Null where the step shows no view of the Block place.
    analysis::Span now;
    std::uint32_t thread = 0;
    std::optional<analysis::Spot> picked;
};

[[nodiscard]] bool is_block_figure(std::string_view figure);
/// Throws an Error if the block has no such figure.
[[nodiscard]] std::string block_figure_value(std::string_view figure, const BlockScene& scene);

}  // namespace gridlens
