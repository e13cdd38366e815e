#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "workspace/runner.hpp"
#include "workspace/worker.hpp"

namespace gridlens {

namespace analysis {
struct BlockTrace;
}

/// Both empty while the block is being traced.
struct Traced {
    std::shared_ptr<const analysis::BlockTrace> trace;
    std::string why_not;
};

/// Traces a block in the background, and keeps the last one asked for.
class Tracer {
public:
    /// `wake` is called from another thread when a trace is ready.
    explicit Tracer(std::function<void()> wake) : worker_(std::move(wake)) {}

    /// Starts the work, unless this is the block that was asked for last. It traces the code as written.
    Traced request(const Outcome& outcome, std::uint32_t seed, BlockNumber block);
    /// Starts nothing.
    [[nodiscard]] Traced peek(const std::shared_ptr<const Capture>& capture, BlockNumber block) const;

    [[nodiscard]] Worker& worker() { return worker_; }
    [[nodiscard]] const Worker& worker() const { return worker_; }

private:
    std::weak_ptr<const Capture> capture_;
    BlockNumber block_;
    mutable std::mutex mutex_;
    std::shared_ptr<Traced> answer_;  ///< Each request has its own, so that a late one is never taken for the next.
    Worker worker_;
};

}  // namespace gridlens
