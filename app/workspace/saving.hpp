#pragma once

#include "report/files.hpp"
#include "workspace/workspace.hpp"

namespace gridlens {

/// Writes the current run, if there is one. A notice says how that went.
void save_in_background(Workspace& workspace, const std::filesystem::path& path, SaveAs form = SaveAs::capture);

[[nodiscard]] inline bool is_saving(const Workspace& workspace) {
    return workspace.background.busy(Background::Lane::saves);
}

}  // namespace gridlens
