#pragma once

#include <memory>
#include <string>

#include "run/background.hpp"

namespace gridlens {

/// Both empty while the block is being traced.
struct Traced {
    std::shared_ptr<const analysis::BlockTrace> trace;
    std::string why_not;
};

/// Traces a block in the background, and keeps the last one asked for.
class Tracer {
public:
    explicit Tracer(Background& background) : background_(background) {}

    /// Starts the work, unless this is the block that was asked for last. It traces the code as written.
    Traced request(const Outcome& outcome, std::uint32_t seed, BlockNumber block);
    /// Starts nothing.
    [[nodiscard]] Traced peek(const std::shared_ptr<const Capture>& capture, BlockNumber block) const;

private:
    Background& background_;
    std::weak_ptr<const Capture> capture_;
    BlockNumber block_;
    std::shared_ptr<Traced> answer_;  ///< Each request has its own, so that a late one is never taken for the next.
};

}  // namespace gridlens
