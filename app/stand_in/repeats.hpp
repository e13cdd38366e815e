#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "stand_in/protocol.hpp"

namespace gridlens::stand_in {

/// Counts the launches of a benchmark loop, so that they cost no exchange with gridlens. See Reply::Kind::repeatable.
class Repeats {
public:
    void allow(const Request& request, std::uint64_t times, std::vector<Span> spans);
    /// Whether the call has succeeded with that.
    [[nodiscard]] bool absorbs(const Request& request);
    /// Ends what was allowed, and gives the count.
    [[nodiscard]] std::uint64_t take();
    [[nodiscard]] bool any() const { return count_ > 0; }

private:
    [[nodiscard]] bool is_unchanged() const;

    Request request_{};
    std::vector<Span> spans_;
    std::vector<std::byte> bytes_;
    std::uint64_t allowed_ = 0, count_ = 0;
};

}  // namespace gridlens::stand_in
