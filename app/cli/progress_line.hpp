#pragma once

#include <thread>

#include "core/progress.hpp"

namespace gridlens::cli {

/// While it lives, and once the work has taken a second, a line on a terminal tells how far it is.
class ProgressLine {
public:
    explicit ProgressLine(const Progress& progress);

private:
    std::jthread writer_;
};

}  // namespace gridlens::cli
