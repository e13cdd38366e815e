#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <thread>

#include "core/progress.hpp"

namespace gridlens {

/// Keeps a bound such as --total-time: cancels `progress` once it has passed. Work that cannot be cancelled gets a few
/// seconds more, and then the process ends with status 1.
class Deadline {
public:
    explicit Deadline(std::optional<double> seconds);

    [[nodiscard]] bool passed() const { return passed_; }
    /// For the `timeout` finding. `doing` is as Progress::stage.
    [[nodiscard]] std::string words(std::string_view doing) const;

    Progress progress;

private:
    double seconds_;
    std::atomic<bool> passed_ = false;
    std::jthread watcher_;
};

}  // namespace gridlens
