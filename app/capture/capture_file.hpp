#pragma once

#include <filesystem>
#include <memory>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"

namespace gridlens {

inline constexpr int capture_format = 1;

struct SavedCapture {
    std::shared_ptr<const Capture> capture;
    std::shared_ptr<const Analysis> analysis;  ///< Never null.
};

/// Writes a .gridlens file atomically; docs/capture-format.md describes it.
void save_capture(const std::filesystem::path& path, const Capture& capture, const Analysis& analysis);

/// Throws an Error that says whether the file is missing, damaged or from a newer gridlens.
[[nodiscard]] SavedCapture load_capture(const std::filesystem::path& path);

}  // namespace gridlens
