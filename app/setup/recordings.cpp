#include "setup/recordings.hpp"

#include <algorithm>

#include "core/conventions.hpp"
#include "core/definitions.hpp"
#include "core/files.hpp"

namespace gridlens {

const std::vector<Recording>& recordings() {
    static const std::vector<Recording> all = [] {
        const std::filesystem::path folder = platform::absolute(data_directory()) / "assets/recordings";
        std::vector<Recording> listed;
        for (const auto& [name, summary] : read_definitions(folder / "index.txt"))
            listed.push_back({name, summary, folder / (name + ".gridlens")});
        // A page from --html has only those that it opens.
        std::erase_if(listed, [](const Recording& recording) { return !exists(recording.path); });
        return listed;
    }();
    return all;
}

const Recording* find_recording(std::string_view name) {
    const auto found = std::ranges::find(recordings(), name, &Recording::name);
    return found == recordings().end() ? nullptr : &*found;
}

}  // namespace gridlens
