#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "setup/setup.hpp"

namespace gridlens {

struct ExerciseProgress {
    std::string file;  ///< That the work is in.
    std::string work;  ///< Its text, for where files do not last, as in a browser.
    std::size_t hints = 0;
    bool solved = false;

    bool operator==(const ExerciseProgress&) const = default;
};

/// What the window remembers between starts. Lengths are in points.
struct Settings {
    static constexpr int format = 1;

    bool light = false;
    float zoom = 1;  ///< On top of the monitor's scale.
    int width = 1440, height = 860;
    float code = 540, right = 240;  ///< The widths of the code and of the Inspector.
    float left = 300;               ///< Of the launch panel in 0.1.0, which may share the file.
    float bottom = 292;             ///< The height of the notes under the code.
    std::string view = "Data";      ///< The picture: a view of the Grid place.
    std::string dock = "Code";      ///< The last view of another place,
    bool dock_open = false;         ///< and whether that is on show.
    bool with_picture = true;       ///< The picture stands over the SMs and the timeline.
    std::string notes = "Launch";
    std::string colouring = "block";
    float opacity = 0.65F;
    std::vector<std::string> recent;  ///< Files, the newest first.
    std::optional<Setup> last;
    /// The edits that a signal cut short, by source: the text, and a digest of what its file held.
    std::map<std::string, std::pair<std::string, std::string>> edits;
    std::string exercise;                               ///< The file of the one that was open last, if one was.
    std::map<std::string, ExerciseProgress> exercises;  ///< By progress_key.

    bool operator==(const Settings&) const = default;

    void remember(const std::filesystem::path& file);
};

/// Defaults where there is no file. Throws an Error that names it if it is damaged or from a newer gridlens.
[[nodiscard]] Settings load_settings(const std::filesystem::path& path);
void save_settings(const std::filesystem::path& path, const Settings& settings);

}  // namespace gridlens
