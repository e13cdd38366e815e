#pragma once

#include <cstdint>
#include <vector>

namespace gridlens {

struct ByteRange {
    std::uint64_t first = 0, end = 0;

    bool operator==(const ByteRange&) const = default;
};

/// Some of a buffer's bytes: ranges in ascending order, none empty, with gaps between them.
using ByteRanges = std::vector<ByteRange>;

/// Adds a range that starts no earlier than any before it.
void append(ByteRanges& ranges, ByteRange range);

[[nodiscard]] ByteRanges either(const ByteRanges& a, const ByteRanges& b);
[[nodiscard]] ByteRanges both(const ByteRanges& a, const ByteRanges& b);
[[nodiscard]] ByteRanges without(const ByteRanges& a, const ByteRanges& b);

/// Whether all of the range is among them.
[[nodiscard]] bool covers(const ByteRanges& ranges, ByteRange range);

}  // namespace gridlens
