#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "setup/setup.hpp"

namespace gridlens {

/// What the window remembers between starts. Lengths are in points.
struct Settings {
    static constexpr int format = 1;

    bool light = false;
    float zoom = 1;  ///< On top of the monitor's scale.
    int width = 1440, height = 860;
    float left = 300, right = 264, bottom = 250;  ///< The panels around the view.
    bool dock_open = true;
    std::string view = "Data", dock = "Code";  ///< The chosen tabs.
    std::string colouring = "block";
    float opacity = 0.65F;
    std::vector<std::string> recent;  ///< Files, the newest first.
    std::optional<Setup> last;

    bool operator==(const Settings&) const = default;

    void remember(const std::filesystem::path& file);
};

/// Defaults where there is no file. Throws an Error that names it if it is damaged or from a newer gridlens.
[[nodiscard]] Settings load_settings(const std::filesystem::path& path);
void save_settings(const std::filesystem::path& path, const Settings& settings);

}  // namespace gridlens
