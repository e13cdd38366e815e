#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace gridlens {

inline constexpr std::string_view default_preset = "h200";

/// The shipped presets and the user's own, oldest chip first. Files that cannot be read are listed in `problems`.
[[nodiscard]] std::vector<Device> device_presets(std::vector<std::string>* problems = nullptr);

/// A preset by its id, or by the path of its file. Throws an Error that lists the ids.
[[nodiscard]] Device device_preset(std::string_view id);

/// The preset of a real GPU's own model, the user's before a shipped one.
[[nodiscard]] std::optional<Device> preset_of(const Device& real);

/// Writes the device among the user's presets, under an id made of its name, and gives the file.
std::filesystem::path save_preset(const Device& device);

/// How far the time model can be trusted for the device, and for which chips it was checked.
[[nodiscard]] std::string model_standing(const Device& device);

/// Whether a device is named by its file, not its id.
[[nodiscard]] bool is_preset_file(std::string_view name);

}  // namespace gridlens
