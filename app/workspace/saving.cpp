#include "workspace/saving.hpp"

namespace gridlens {

void save_in_background(Workspace& workspace, const std::filesystem::path& path, SaveAs form) {
    if (workspace.current()) workspace.background.submit(errand::Save{path, form, *workspace.current()});
}

}  // namespace gridlens
