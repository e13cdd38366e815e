#pragma once

#include <atomic>
#include <stop_token>

#include "core/error.hpp"

namespace gridlens {

/// Joins long work to whoever waits for it. Safe to use from any thread.
class Progress {
public:
    void cancel() { stop_.request_stop(); }
    [[nodiscard]] bool cancelled() const { return stop_.stop_requested(); }
    [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }
    void throw_if_cancelled() const {
        if (cancelled()) throw Cancelled();
    }

    /// Starts a stage of unknown length. `name` is a string literal, such as "Compiling".
    void begin(const char* name) {
        stage_ = name;
        fraction_ = -1;
    }
    void report(float fraction) { fraction_.store(fraction, std::memory_order_relaxed); }

    [[nodiscard]] const char* stage() const { return stage_; }
    /// From 0 to 1, or negative while unknown.
    [[nodiscard]] float fraction() const { return fraction_; }

private:
    std::stop_source stop_;
    std::atomic<const char*> stage_ = "";
    std::atomic<float> fraction_ = -1;
};

}  // namespace gridlens
