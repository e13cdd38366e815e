#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/dim3.hpp"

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
    wrong_result,
    uncovered,
    surplus_blocks,
    skipped_barrier,
    redundant_write,
    uncoalesced,
    bank_conflict,
    divergence,
};

/// Something wrong or wasteful in the user's kernel or launch. All cases of one kind on one line are one finding.
struct Finding {
    FindingKind kind = FindingKind::out_of_bounds;
    int line = 0;
    std::uint64_t count = 1;
    Index3 block, thread;                 ///< One thread that shows it.
    std::string buffer;                   ///< The buffer or shared array concerned, if there is one.
    std::optional<std::int64_t> element;  ///< In `buffer`; outside it for an out-of-bounds access.
    std::string message;                  ///< What went wrong, then what usually mends it.

    struct Access {
        int line = 0;
        Index3 block, thread;
        bool writes = false;

        bool operator==(const Access&) const = default;
    };
    std::vector<Access> accesses;  ///< The two of a race, with this thread's first.

    bool operator==(const Finding&) const = default;
};

[[nodiscard]] Severity severity_of(FindingKind kind);

/// The names in the report: "out-of-bounds", "error".
[[nodiscard]] std::string_view name_of(FindingKind kind);
[[nodiscard]] std::string_view name_of(Severity severity);
[[nodiscard]] std::optional<FindingKind> finding_kind_named(std::string_view name);

}  // namespace gridlens
