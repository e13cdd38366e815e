#pragma once

#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace gridlens {

inline constexpr std::string_view default_preset = "h200";

/// The shipped presets and the user's own, oldest chip first. Files that cannot be read are listed in `problems`.
[[nodiscard]] std::vector<Device> device_presets(std::vector<std::string>* problems = nullptr);

/// A preset by its id, or by the path of its file. Throws an Error that lists the ids.
[[nodiscard]] Device device_preset(std::string_view id);

}  // namespace gridlens
