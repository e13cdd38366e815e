#include "run/worker.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace gridlens {

class Worker::State {
public:
    std::function<void()> on_idle;
    Runner runner;
    std::mutex mutex;
    std::condition_variable_any submitted;
    /// One that is cancelled before it begins is still performed, so that a save at the last moment is not lost.
    std::optional<std::pair<Errand, Tell>> waiting;
    std::shared_ptr<Progress> newest;  ///< Null when idle.
    std::chrono::steady_clock::time_point since;
    std::jthread thread{[this](const std::stop_token& stop) { serve(stop); }};

private:
    void serve(const std::stop_token& stop) {
        std::unique_lock lock(mutex);
        while (submitted.wait(lock, stop, [this] { return waiting.has_value(); })) {
            auto task = std::exchange(waiting, std::nullopt);
            const std::shared_ptr<Progress> progress = newest;
            lock.unlock();
            perform(task->first, runner, *progress, task->second);
            task.reset();
            lock.lock();
            if (waiting) continue;
            newest.reset();
            on_idle();
        }
    }
};

Worker::Worker(std::function<void()> on_idle) : state_(new State{std::move(on_idle)}) {}

Worker::~Worker() { cancel(); }

void Worker::submit(Errand errand, Tell tell) {
    {
        const std::scoped_lock lock(state_->mutex);
        if (state_->newest) {
            state_->newest->cancel();
        } else {
            state_->since = std::chrono::steady_clock::now();
        }
        state_->newest = std::make_shared<Progress>();
        state_->waiting.emplace(std::move(errand), std::move(tell));
    }
    state_->submitted.notify_one();
}

void Worker::cancel() {
    const std::scoped_lock lock(state_->mutex);
    if (state_->newest) state_->newest->cancel();
}

std::optional<Activity> Worker::activity() const {
    const std::scoped_lock lock(state_->mutex);
    if (!state_->newest) return std::nullopt;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - state_->since;
    return Activity{state_->newest->stage(), state_->newest->fraction(), elapsed.count()};
}

}  // namespace gridlens
