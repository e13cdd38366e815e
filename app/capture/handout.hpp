#pragma once

#include "capture/capture_file.hpp"

namespace gridlens {

/// The capture without what gives its code away: the source, the PTX, the counts for each line and the words of
/// its findings. The folders of its data files go too. All that is drawn stays.
[[nodiscard]] SavedCapture handout_of(const Capture& capture, const Analysis& analysis);

}  // namespace gridlens
