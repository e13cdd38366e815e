#include "workspace/saving.hpp"

namespace gridlens {

void save_in_background(Workspace& workspace, const std::filesystem::path& path, SaveAs form) {
    if (!workspace.current()) return;
    Background& background = workspace.background;
    background.submit(
        Background::Lane::saves, [&background, path, form, run = *workspace.current()](Progress& progress) {
            progress.begin("Saving");
            background.reporting([&] {
                const Analysis unchecked{.remarks = {"This capture was saved before its checks had finished."}};
                save_as(form, path, run.capture(), run.analysis ? *run.analysis : unchecked);
                background.tell({"Saved " + path.string()});
            });
        });
}

}  // namespace gridlens
