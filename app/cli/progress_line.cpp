#include "cli/progress_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/system.hpp"

namespace gridlens::cli {

ProgressLine::ProgressLine(const Progress& progress) {
    if (!errors_go_to_terminal()) return;
    writer_ = std::jthread([&progress](const std::stop_token& stop) {
        std::size_t width = 0;
        for (int seconds = 1; sleep_for(1, stop); ++seconds) {
            const float share = progress.fraction();
            const std::string line = fmt::format("gridlens: {}{}, after {} s", progress.stage(),
                                                 share < 0 ? "" : fmt::format(", {:.0f}%", 100 * share), seconds);
            width = std::max(width, line.size());
            fmt::print(stderr, "{:<{}}\r", line, width);
        }
        if (width > 0) fmt::print(stderr, "{:<{}}\r", "", width);
    });
}

}  // namespace gridlens::cli
