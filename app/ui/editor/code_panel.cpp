#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// The kernel's code, to be read beside its picture. It opens at the kernel, and marks the lines with faults.
class CodePanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const Capture& capture = context.workspace.current()->capture();
        if (capture.kernel.source.empty()) return placeholder(rect, "This capture holds no source.");
        const bool fresh = capture.kernel.source != source_ || capture.kernel.name != kernel_;
        if (fresh) read(capture.kernel);

        const float height = px(19);
        rect.cut_top(px(8));
        if (fresh) {
            // By whole lines, and no further than shows the last.
            const float hidden = std::max(lines_.size() - std::floor(rect.height() / height), 0.F);
            ImGui::SetNextWindowScroll({0, std::min<float>(kernel_line_, hidden) * height});
            ImGui::SetNextWindowContentSize({0, hidden * height + rect.height()});
        }
        const Region region("code", rect, {}, ImGuiWindowFlags_HorizontalScrollbar);
        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
        const Pen pen(rect);
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(lines_.size()), height);
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const ImVec2 at = ImGui::GetCursorScreenPos();
                const auto fault = std::ranges::find(capture.faults, i + 1, &Finding::line);
                const bool faulty = fault != capture.faults.end();
                if (faulty) pen.fill({at, {rect.max.x, at.y + height}}, with_alpha(theme().error, 0.16F));
                pen.text(at + ImVec2(px(38), px(1)), fmt::to_string(i + 1),
                         faulty ? theme().error : with_alpha(theme().muted, 0.7F), code_font, {1, 0});
                ImGui::Dummy(
                    {draw_code(pen, at + ImVec2(px(52), px(1)), lines_[i].text, lines_[i].in_comment) - at.x, height});
                if (faulty) hint(fault->message);
            }
        }
        ImGui::Dummy({0, std::fmod(rect.height(), height)});
        ImGui::PopStyleVar();
    }

private:
    struct Line {
        std::string_view text;
        bool in_comment;
    };

    void read(const KernelCall& kernel) {
        constexpr std::size_t most_shown = 1000;
        source_ = kernel.source;
        kernel_ = kernel.name;
        lines_.clear();
        kernel_line_ = 0;
        const std::string_view qualified = split(kernel_, "<").front(), name = split(qualified, ":").back();
        bool in_comment = false;
        for (const std::string_view line : split(source_, "\n")) {
            const bool declares =
                line.find("__global__") != std::string_view::npos && line.find(name) != std::string_view::npos;
            if (declares && kernel_line_ == 0) kernel_line_ = lines_.size();
            lines_.push_back({line.substr(0, most_shown), in_comment});
            static_cast<void>(tokens_of(line, in_comment));
        }
        // An example ends with the lines that set it up, which are not CUDA.
        while (lines_.size() > kernel_line_ + 1 &&
               (lines_.back().text.empty() || lines_.back().text.starts_with("//!")))
            lines_.pop_back();
    }

    std::string source_, kernel_;
    std::vector<Line> lines_;  ///< Into source_.
    std::size_t kernel_line_ = 0;
};

}  // namespace

std::unique_ptr<Panel> code_panel() { return std::make_unique<CodePanel>(); }

}  // namespace gridlens::ui
