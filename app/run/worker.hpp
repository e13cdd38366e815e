#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>

#include "core/progress.hpp"

namespace gridlens {

struct Activity {
    std::string_view stage;
    float fraction = -1;  ///< Negative while unknown.
    double seconds = 0;   ///< Since the worker was last idle.
};

/// A thread on which the newest task wins: it cancels the one that is running, and replaces any that is waiting.
class Worker {
public:
    /// Must not throw.
    using Task = std::function<void(Progress&)>;

    /// `on_idle` is called on the worker's thread each time that it runs out of work.
    explicit Worker(std::function<void()> on_idle);
    /// Cancels and waits. A task that has not begun still runs, cancelled from its start.
    ~Worker();

    void submit(Task task);
    void cancel();

    /// Empty when idle.
    [[nodiscard]] std::optional<Activity> activity() const;

private:
    void serve(const std::stop_token& stop);

    std::function<void()> on_idle_;
    mutable std::mutex mutex_;
    std::condition_variable_any submitted_;
    Task waiting_;
    std::shared_ptr<Progress> newest_;  ///< Null when idle.
    std::chrono::steady_clock::time_point since_;
    std::jthread thread_;
};

}  // namespace gridlens
