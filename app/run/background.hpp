#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "run/worker.hpp"

namespace gridlens {

/// The workers that run errands while the window draws, and the way by which their news comes back to its thread.
class Background {
public:
    /// In each, the newest errand wins. The first that is busy is the one whose progress is shown.
    enum class Lane { launches, saves, traces, checks };

    /// `wake` is called, perhaps from other threads, when poll has something new; `show` is called by poll.
    Background(std::function<void()> wake, std::function<void(Notice)> show);

    /// Poll hands each piece of news to the listener that takes its type. Notices are shown, and so is an error at the
    /// end that no listener takes.
    template <typename... Listeners>
    void submit(Errand errand, Listeners... listeners) {
        struct All : Listeners... {
            using Listeners::operator()...;
        };
        start(std::move(errand), [this, all = All{std::move(listeners)...}](News news) {
            const auto hand_over = [&]<typename Kind>(Kind& piece) {
                if constexpr (std::is_invocable_v<const All&, Kind>) {
                    all(std::move(piece));
                } else if constexpr (std::is_same_v<Kind, Notice>) {
                    show_(std::move(piece));
                } else if constexpr (std::is_same_v<Kind, Ended>) {
                    if (piece.error) show_({piece.error->what(), true});
                }
            };
            std::visit(hand_over, news);
        });
    }
    void cancel(Lane lane) { workers_.at(static_cast<std::size_t>(lane)).cancel(); }

    [[nodiscard]] bool busy(Lane lane) const {
        return workers_.at(static_cast<std::size_t>(lane)).activity().has_value();
    }
    /// Empty when no lane is busy.
    [[nodiscard]] std::optional<Activity> activity() const;

    /// For any thread to call.
    [[nodiscard]] const std::function<void()>& waker() const { return wake_; }

    /// Takes in the news; true if there was any.
    bool poll();

private:
    void start(Errand errand, Tell listener);

    std::function<void()> wake_;
    std::function<void(Notice)> show_;
    std::mutex mail_mutex_;
    std::vector<std::pair<std::shared_ptr<const Tell>, News>> mail_;
    std::array<Worker, 4> workers_;  ///< Last, so that they stop first.
};

}  // namespace gridlens
