#include "run/worker.hpp"

#include <utility>

namespace gridlens {

Worker::Worker(std::function<void()> on_idle)
    : on_idle_(std::move(on_idle)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

Worker::~Worker() { cancel(); }

void Worker::submit(Task task) {
    {
        const std::scoped_lock lock(mutex_);
        if (newest_) {
            newest_->cancel();
        } else {
            since_ = std::chrono::steady_clock::now();
        }
        newest_ = std::make_shared<Progress>();
        waiting_ = std::move(task);
    }
    submitted_.notify_one();
}

void Worker::cancel() {
    const std::scoped_lock lock(mutex_);
    if (newest_) newest_->cancel();
}

std::optional<Activity> Worker::activity() const {
    const std::scoped_lock lock(mutex_);
    if (!newest_) return std::nullopt;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - since_;
    return Activity{newest_->stage(), newest_->fraction(), elapsed.count()};
}

void Worker::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (submitted_.wait(lock, stop, [this] { return static_cast<bool>(waiting_); })) {
        Task task = std::exchange(waiting_, nullptr);
        const std::shared_ptr<Progress> progress = newest_;
        lock.unlock();
        task(*progress);
        task = nullptr;
        lock.lock();
        if (waiting_) continue;
        newest_.reset();
        on_idle_();
    }
}

}  // namespace gridlens
