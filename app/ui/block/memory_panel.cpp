#include "ui/block/board.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// The block's memory in motion.
class MemoryPanel : public BlockView {
public:
    /// For all views of the place.
    void update(Context& context) override {
        Workspace& workspace = context.workspace;
        Stepper& stepper = workspace.stepper;
        const Run* run = workspace.current();
        if (!run || context.place() != Place::block) {
            stepper.playing = false;
            if (line_ != 0 && context.view.line == line_) context.view.line = 0;
            line_ = 0;
            return;
        }
        stepper.follow(*run, context.selection_in(*run));
        if (stepper.trace()) context.view.line = line_ = stepper.line();
    }

private:
    void forget() override { board_.reset(); }

    void draw_tools(Context& /*context*/) override {
        ImGui::SameLine(0, px(12));
        caption("Click a cell to follow its value. The wheel zooms.");
    }

    void draw_block(Context& context, Rect rect) override {
        if (!board_) board_.emplace(context.workspace.stepper.trace());
        board_->draw(context, rect, warps());
    }

    std::optional<Board> board_;
    int line_ = 0;
};

}  // namespace

std::unique_ptr<Panel> memory_panel() { return std::make_unique<MemoryPanel>(); }

}  // namespace gridlens::ui
