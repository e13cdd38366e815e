#pragma once

#include <string>
#include <vector>

namespace gridlens::benchmark {

using Command = std::vector<std::string>;

struct Cost {
    double seconds = 0;  ///< From start to exit.
    double peak_bytes = 0;
};

/// The median of `count` runs as a whole process, with its output discarded. Throws an Error if one fails.
[[nodiscard]] Cost measure(const Command& command, int count);

}  // namespace gridlens::benchmark
