#pragma once

#include <string>

#include "run/runner.hpp"

namespace gridlens {

struct AwkwardSizes {
    Setup setup;
    std::string summary;  ///< What changed, in a sentence.
};

/// The set-up that gave `outcome`, on data whose sides are odd, unequal and no multiples of the block. Sizes among the
/// arguments, other buffers and a stated grid keep their relation to the data. Throws an Error for a kernel that could
/// not know of another size.
[[nodiscard]] AwkwardSizes with_awkward_sizes(const Setup& setup, const Outcome& outcome);

}  // namespace gridlens
