#pragma once

#include "analysis/trace/replay.hpp"

// What a traced block's memory and variables hold. Each answer is a search, so any step costs as little as the next.
namespace gridlens::analysis {

struct Number {
    Scalar scalar = Scalar::i32;
    std::uint64_t bits = 0;

    [[nodiscard]] double real() const { return load_scalar(scalar, reinterpret_cast<const std::byte*>(&bits)); }
    /// It reads back as the same value.
    [[nodiscard]] std::string exact() const { return scalar_text(scalar, reinterpret_cast<const std::byte*>(&bits)); }
    /// With few digits.
    [[nodiscard]] std::string brief(int digits = 4) const;
};

/// The spot's last change among the first `accesses` of the trace; null if there is none.
[[nodiscard]] const Change* last_change(const BlockTrace& trace, Spot spot, std::uint32_t accesses);
/// Empty for shared memory that is not set by then.
[[nodiscard]] std::optional<Number> number_at(const BlockTrace& trace, Spot spot, std::uint32_t accesses);

/// "a_tile[3][5]", "sums[2]", "a[row 3, column 5]".
[[nodiscard]] std::string spot_words(const BlockTrace& trace, Spot spot);
/// The same as parse_spot takes it, with a buffer's row before its column: "a[3][5]".
[[nodiscard]] std::string spot_text(const BlockTrace& trace, Spot spot);
/// Throws an Error that says what the block has. One index alone counts through all rows.
[[nodiscard]] Spot parse_spot(const BlockTrace& trace, std::string_view text);
/// Where a finding's element lies, if it does in this block's arrays.
[[nodiscard]] std::optional<Spot> spot_of(const BlockTrace& trace, const Finding& finding);

/// Each name once, in the order of the source.
[[nodiscard]] std::vector<std::string> variable_names(const BlockTrace& trace);

/// One variable in one warp. Where several have its name, each lane sees the innermost.
class VariableLanes {
public:
    VariableLanes(const BlockTrace& trace, std::string_view name, std::uint32_t warp, std::size_t step);

    /// Empty where it is unset or out of scope.
    [[nodiscard]] std::optional<Number> number(std::uint32_t lane) const;
    /// Likewise "". A pointer is given as the place that it points at.
    [[nodiscard]] std::string words(std::uint32_t lane, int digits = 4) const;
    /// In which the lane gave it that value.
    [[nodiscard]] std::optional<std::size_t> step_set(std::uint32_t lane) const;

private:
    struct Held {
        const TracedLocal* local;
        std::span<const Assignment> history;  ///< Up to the step; never empty.
    };

    [[nodiscard]] const Held* held_by(std::uint32_t lane) const;

    const BlockTrace& trace_;
    std::vector<Held> held_;  ///< Inner scopes come later in a trace, and first here.
};

}  // namespace gridlens::analysis
