#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "run/errand.hpp"

namespace gridlens {

struct Activity {
    std::string_view stage;
    float fraction = -1;  ///< Negative while unknown.
    double seconds = 0;   ///< Since the worker was last idle.
};

/// Performs errands with a Runner of its own, on a thread or in a Web Worker. The newest errand wins: it cancels the
/// one that is running, and replaces any that is waiting.
class Worker {
public:
    /// `on_idle` is called each time that it runs out of work. That and each `tell` may be on another thread.
    explicit Worker(std::function<void()> on_idle);
    /// Cancels and waits.
    ~Worker();

    void submit(Errand errand, Tell tell);
    void cancel();

    /// Empty when idle.
    [[nodiscard]] std::optional<Activity> activity() const;

    class State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace gridlens
