#pragma once

#include <vector>

#include "run/background.hpp"

namespace gridlens {

/// The kernels that are being compared, and their results as they come in.
class Comparer {
public:
    explicit Comparer(Background& background) : background_(background) {}

    [[nodiscard]] const std::vector<Setup>& asked() const { return asked_; }
    /// For the first of those.
    [[nodiscard]] const std::vector<Rival>& results() const { return *results_; }
    [[nodiscard]] std::vector<Contender> contenders() const;
    [[nodiscard]] bool is_whole() const { return results().size() == asked_.size(); }

    /// They run from the next `carry_on`.
    void ask(std::vector<Setup> rivals);
    /// It takes the data and the device of those that are there.
    void add(Setup rival);
    /// Where the set-up is one of the kernels on other data or another device, all take those.
    void follow(const Setup& current);
    /// Runs them if they are not whole and nothing else is being launched, since any launch stops them.
    void carry_on();
    /// Until something else is asked.
    void hold() { held_ = !is_whole(); }
    [[nodiscard]] bool is_held() const { return held_; }

private:
    Background& background_;
    std::vector<Setup> asked_;
    /// Each run has its own, so that the late results of one are never taken for the next.
    std::shared_ptr<std::vector<Rival>> results_ = std::make_shared<std::vector<Rival>>();
    Setup followed_;
    std::weak_ptr<bool> has_ended_;  ///< Of the last run; it expires where that was dropped before it began.
    bool is_stale_ = false, held_ = false;
};

}  // namespace gridlens
