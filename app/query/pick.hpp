#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "capture/analysis.hpp"
#include "query/selection.hpp"

namespace gridlens {

/// Something in a launch, named in words: "block 2,1 thread 2,1", "element 41,21", "sm of block 0".
struct Pick {
    enum class Kind { element, thread, warp, block, sm };

    Kind kind = Kind::block;  ///< What is meant: the word before "of", or else the smallest thing named.
    std::optional<Index3> block, thread, element;
    std::optional<std::uint32_t> linear_id, warp, lane, sm;
    bool finding = false;  ///< The thread of the gravest finding.
};

/// Throws an Error that says what can be written.
[[nodiscard]] Pick parse_pick(std::string_view text);

/// The words that parse_pick and selection_of turn into the same selection again.
[[nodiscard]] std::string pick_text(const Selection& selection);

/// Looks it up in the records; elements are those of `buffer`. Throws an Error if the launch has no such thing.
/// `analysis` is needed only for Pick::finding.
[[nodiscard]] Selection selection_of(const CapturePtr& capture, const Analysis* analysis, const CapturedBuffer* buffer,
                                     const Pick& pick);

/// Whether two selections have the same thing of this kind.
[[nodiscard]] bool agree(const Selection& a, const Selection& b, Pick::Kind kind);

/// "column 34, row 17", "block (2, 1), warp 3": the selection's thing of this kind, or else the smallest that it has.
[[nodiscard]] std::string selection_words(const Selection& selection, Pick::Kind kind);

}  // namespace gridlens
