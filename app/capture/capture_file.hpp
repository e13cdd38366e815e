#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"

namespace gridlens {

class Archive;

inline constexpr int capture_format = 1;

struct SavedCapture {
    std::shared_ptr<const Capture> capture;
    std::shared_ptr<const Analysis> analysis;  ///< Never null.
};

/// Writes a .gridlens file atomically; docs/capture-format.md describes it.
void save_capture(const std::filesystem::path& path, const Capture& capture, const Analysis& analysis);

/// Throws an Error that says whether the file is missing, damaged or from a newer gridlens.
[[nodiscard]] SavedCapture load_capture(const std::filesystem::path& path);

/// The same in the folder that an archive has entered. The capture must stay alive until the archive is committed.
void add_capture(Archive& archive, const Capture& capture, const Analysis& analysis);
[[nodiscard]] SavedCapture read_capture(const Archive& archive);

/// Adds the kernel's source and PTX, and returns the rest of it for a manifest.
[[nodiscard]] nlohmann::ordered_json add_kernel(Archive& archive, const KernelCall& kernel);
[[nodiscard]] KernelCall read_kernel(const Archive& archive, const nlohmann::ordered_json& json);

}  // namespace gridlens
