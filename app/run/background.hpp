#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "run/runner.hpp"
#include "run/worker.hpp"

namespace gridlens {

/// A line for the status bar.
struct Notice {
    std::string text;
    bool failed = false;
};

/// What `work` threw, unless it was cancelled.
[[nodiscard]] std::optional<Error> attempt(const std::function<void()>& work);

/// The threads that work while the window draws, and the way by which their results come back to its thread.
class Background {
public:
    /// In each, the newest task wins. The first that is busy is the one whose progress is shown.
    enum class Lane { launches, saves, traces, checks };

    /// `wake` is called from other threads when poll has something new; `show` is called by poll.
    Background(std::function<void()> wake, std::function<void(Notice)> show);

    void submit(Lane lane, Worker::Task task) { worker(lane).submit(std::move(task)); }
    /// In the lane of launches, which alone has the Runner.
    void launch(std::function<void(Runner&, Progress&)> task);
    void cancel(Lane lane) { worker(lane).cancel(); }

    [[nodiscard]] bool busy(Lane lane) const {
        return workers_.at(static_cast<std::size_t>(lane)).activity().has_value();
    }
    /// Empty when no lane is busy.
    [[nodiscard]] std::optional<Activity> activity() const;

    // From any thread:

    /// Has poll call `apply`.
    void post(std::function<void()> apply);
    void tell(Notice notice);
    /// Runs `work`, and tells what it throws.
    void reporting(const std::function<void()>& work);
    [[nodiscard]] const std::function<void()>& waker() const { return wake_; }

    /// Takes in what has been posted; true if anything had.
    bool poll();

private:
    Worker& worker(Lane lane) { return workers_.at(static_cast<std::size_t>(lane)); }

    std::function<void()> wake_;
    std::function<void(Notice)> show_;
    std::mutex mail_mutex_;
    std::vector<std::function<void()>> mail_;
    Runner runner_;
    std::array<Worker, 4> workers_;  ///< Last, so that they stop first.
};

}  // namespace gridlens
