#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/dim3.hpp"
#include "core/source_line.hpp"

namespace gridlens {

enum class Severity { note, warning, error };

enum class FindingKind {
    out_of_bounds,
    misaligned,
    assertion,
    timeout,
    race,
    uninitialized_read,
    barrier_divergence,
    bad_mask,
    wrong_result,
    uncovered,
    surplus_blocks,
    skipped_barrier,
    absent_lane,
    pitch_padding,
    aliased_shared,
    incomplete,
    redundant_write,
    uncoalesced,
    bank_conflict,
    divergence,
    over_default,
};

/// Something wrong or wasteful in the user's kernel or launch. All cases of one kind on one line are one finding.
struct Finding {
    FindingKind kind = FindingKind::out_of_bounds;
    int line = 0;  ///< As in source_line.hpp.
    std::uint64_t count = 1;
    Index3 block, thread;                 ///< One thread that shows it.
    std::string buffer;                   ///< The buffer or shared array concerned, if there is one.
    std::optional<std::int64_t> element;  ///< In `buffer`; outside it for an out-of-bounds access.
    std::string message;                  ///< What went wrong, then what usually mends it.

    struct Access {
        int line = 0;
        Index3 block, thread;
        bool writes = false;
        std::string header;

        bool operator==(const Access&) const = default;
    };
    std::vector<Access> accesses;  ///< The two of a race, with this thread's first.

    std::string header;         ///< The one that the line is in; empty for the source itself.
    bool partial = false;       ///< The count is of only some of the blocks.
    std::uint64_t address = 0;  ///< Of an access that was near no buffer. It is not saved.

    bool operator==(const Finding&) const = default;
};

/// Keeps the message's first sentence, which says what happened, and puts this after it.
void give_advice(Finding& finding, std::string_view advice);

[[nodiscard]] Severity severity_of(FindingKind kind);

/// The names in the report: "out-of-bounds", "error".
[[nodiscard]] std::string_view name_of(FindingKind kind);
[[nodiscard]] std::string_view name_of(Severity severity);
[[nodiscard]] std::optional<FindingKind> finding_kind_named(std::string_view name);

}  // namespace gridlens
