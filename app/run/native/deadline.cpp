#include "run/deadline.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "core/system.hpp"
#include "core/text.hpp"

namespace gridlens {

Deadline::Deadline(std::optional<double> seconds) : seconds_(seconds.value_or(0)) {
    if (!seconds) return;
    watcher_ = std::jthread([this](const std::stop_token& stop) {
        constexpr double grace_s = 5;
        if (!sleep_for(seconds_, stop)) return;
        passed_ = true;
        progress.cancel();
        if (!sleep_for(grace_s, stop)) return;
        fmt::print(stderr, "gridlens: error: timeout: {}\n", words(progress.stage()));
        std::_Exit(1);
    });
}

std::string Deadline::words(std::string_view doing) const {
    return fmt::format(
        "The total time of {} s ran out{}{}. Look for a loop that never ends; if the work is only slow, raise "
        "--total-time.",
        seconds_, doing.empty() ? "" : " while ", lower_case(doing));
}

}  // namespace gridlens
