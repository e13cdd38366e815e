#include "core/byte_ranges.hpp"

#include <algorithm>
#include <iterator>

namespace gridlens {
namespace {

ByteRanges::const_iterator first_ending_after(const ByteRanges& ranges, std::uint64_t offset) {
    return std::ranges::upper_bound(ranges, offset, {}, &ByteRange::end);
}

}  // namespace

void append(ByteRanges& ranges, ByteRange range) {
    if (range.first >= range.end) return;
    if (ranges.empty() || range.first > ranges.back().end) return ranges.push_back(range);
    ranges.back().end = std::max(ranges.back().end, range.end);
}

ByteRanges either(const ByteRanges& a, const ByteRanges& b) {
    ByteRanges sorted, joined;
    std::ranges::merge(a, b, std::back_inserter(sorted), {}, &ByteRange::first, &ByteRange::first);
    for (const ByteRange range : sorted) append(joined, range);
    return joined;
}

ByteRanges both(const ByteRanges& a, const ByteRanges& b) {
    ByteRanges shared;
    for (const ByteRange range : a) {
        for (auto other = first_ending_after(b, range.first); other != b.end() && other->first < range.end; ++other)
            append(shared, {std::max(range.first, other->first), std::min(range.end, other->end)});
    }
    return shared;
}

ByteRanges without(const ByteRanges& a, const ByteRanges& b) {
    ByteRanges left;
    for (ByteRange range : a) {
        for (auto other = first_ending_after(b, range.first); other != b.end() && other->first < range.end; ++other) {
            append(left, {range.first, other->first});
            range.first = other->end;
        }
        append(left, range);
    }
    return left;
}

bool covers(const ByteRanges& ranges, ByteRange range) {
    const auto found = first_ending_after(ranges, range.first);
    return found != ranges.end() && found->first <= range.first && range.end <= found->end;
}

}  // namespace gridlens
