#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/code_lines.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// What the kernel printed, after what the user should know about the run.
class OutputPanel : public Panel {
public:
    void update(Context& context) override {
        const Run* run = context.workspace.current();
        if (!run || run->outcome.capture == capture_) return;
        capture_ = run->outcome.capture;
        lines_ = split(capture_->printf_text, "\n");
        if (!lines_.empty() && lines_.back().empty()) lines_.pop_back();
        // All that a kernel with no buffer gives is its text.
        if (std::exchange(kernel_, capture_->kernel.name) != capture_->kernel.name && capture_->buffers.empty() &&
            !lines_.empty() && !context.classroom.player() && !context.classroom.attempt())
            context.show("Output");
    }

    [[nodiscard]] std::string badge(const Context& /*context*/) const override {
        return lines_.empty() ? "" : with_commas(lines_.size());
    }

    void draw(Context& /*context*/, Rect rect) override {
        if (lines_.empty() && capture_->remarks.empty())
            return placeholder(rect, "The kernel printed nothing. What it passes to printf appears here.");
        const Region region("lines", rect, {12, 8}, ImGuiWindowFlags_HorizontalScrollbar);
        landmark("output", rect);
        for (const std::string& remark : capture_->remarks) wrapped(remark, theme().muted);
        if (capture_->printf_calls_dropped > 0) {
            wrapped(fmt::format("The output is cut short: {} left out.",
                                counted(capture_->printf_calls_dropped, "printf call")),
                    theme().warning);
        }
        code_lines(lines_);
        if (ImGui::BeginPopupContextWindow()) {
            if (choice("Copy all", false)) ImGui::SetClipboardText(capture_->printf_text.c_str());
            ImGui::EndPopup();
        }
    }

private:
    CapturePtr capture_;
    std::string kernel_;
    std::vector<std::string_view> lines_;  ///< Into the capture's text.
};

}  // namespace

std::unique_ptr<Panel> output_panel() { return std::make_unique<OutputPanel>(); }

}  // namespace gridlens::ui
