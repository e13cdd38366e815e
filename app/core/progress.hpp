#pragma once

#include <atomic>
#include <stop_token>

#include "core/error.hpp"

namespace gridlens {

/// Joins long work to whoever waits for it. Safe to use from any thread.
class Progress {
public:
    Progress() = default;
    /// For whoever cannot look at it from another thread: `listener` is called at each change.
    explicit Progress(void (*listener)(const Progress&)) : listener_(listener) {}

    void cancel() { stop_.request_stop(); }
    [[nodiscard]] bool cancelled() const { return stop_.stop_requested(); }
    [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }
    void throw_if_cancelled() const {
        if (cancelled()) throw Cancelled();
    }

    /// Starts a stage of unknown length. `name` is a string literal, such as "Compiling".
    void begin(const char* name) {
        stage_ = name;
        report(-1);
    }
    void report(float fraction) {
        fraction_.store(fraction, std::memory_order_relaxed);
        if (listener_) listener_(*this);
    }

    [[nodiscard]] const char* stage() const { return stage_; }
    /// From 0 to 1, or negative while unknown.
    [[nodiscard]] float fraction() const { return fraction_; }

private:
    void (*listener_)(const Progress&) = nullptr;
    std::stop_source stop_;
    std::atomic<const char*> stage_ = "";
    std::atomic<float> fraction_ = -1;
};

}  // namespace gridlens
