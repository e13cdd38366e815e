#pragma once

#include <vector>

#include "run/background.hpp"
#include "run/run.hpp"

namespace gridlens {

/// Runs a set-up with each usual block shape, in the background.
class Sweeper {
public:
    explicit Sweeper(Background& background) : background_(background) {}

    /// The run must have its code. Any launch stops the sweep.
    void start(const Run& run);
    /// Drops the points unless they hold for this set-up, which differs at most in its block.
    void follow(const Setup& current);
    /// They come one by one.
    [[nodiscard]] const std::vector<SweepPoint>& points() const { return *points_; }

private:
    Background& background_;
    Setup swept_;
    /// Each sweep has its own, so that the late points of one are never taken for the next.
    std::shared_ptr<std::vector<SweepPoint>> points_ = std::make_shared<std::vector<SweepPoint>>();
};

}  // namespace gridlens
