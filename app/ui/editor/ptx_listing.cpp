#include "ui/editor/ptx_listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

/// By line of the PTX, for the functions that the kernel can reach.
std::map<int, int> source_lines(const Job& job) {
    std::map<int, int> lines;
    for (const ptx::Function* function : job.module->reachable_from(job.entry())) {
        for (const ptx::Statement& statement : function->body) {
            if (const auto* instruction = std::get_if<ptx::Instruction>(&statement))
                lines[instruction->ptx_line] = instruction->line;
        }
    }
    return lines;
}

std::string single_spaced(std::string_view text) {
    std::string result;
    for (const std::string_view word : split(text.substr(0, 400), " \t")) {
        if (!word.empty()) result.append(result.empty() ? "" : " ").append(word);
    }
    return result;
}

}  // namespace

void PtxListing::read(const Run& run) {
    capture_ = run.outcome.capture;
    rows_.clear();
    line_ = -1;
    const std::map<int, int> lines = run.outcome.job ? source_lines(*run.outcome.job) : std::map<int, int>{};
    int number = 0;
    for (const std::string_view untrimmed : split(run.capture().kernel.ptx, "\n")) {
        const std::string_view text = trim(untrimmed);
        ++number;
        const bool outside = !lines.empty() && (number < lines.begin()->first || number > lines.rbegin()->first);
        if (outside || text.empty() || text.starts_with(".loc") || text.starts_with("//")) continue;
        rows_.push_back({single_spaced(text), lines.contains(number) ? lines.at(number) : 0});
    }
}

std::optional<int> PtxListing::draw(Rect rect, const Run& run, int line) {
    if (capture_.lock() != run.outcome.capture) read(run);
    const float height = px(code_font.size);
    if (const auto first = std::ranges::find(rows_, line, &Row::line);
        std::exchange(line_, line) != line && line > 0 && first != rows_.end()) {
        ImGui::SetNextWindowScroll({0, std::max((first - rows_.begin() - 2) * height, 0.F)});
    }
    Pen(rect).fill(rect, theme().canvas);
    const Region region("ptx", rect, {0, 4}, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
    const Pen pen(rect);
    std::optional<int> clicked;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()), height);
    while (clipper.Step()) {
        for (const Row& row : std::span(rows_).first(clipper.DisplayEnd).subspan(clipper.DisplayStart)) {
            const Rect place = reserve({text_size(row.text, code_font).x + px(48), height});
            const Rect across{{rect.min.x, place.min.y}, {rect.max.x, place.max.y}};
            if (row.line > 0) {
                if (row.line == line) pen.fill(across, with_alpha(theme().accent, 0.16F));
                if (pointer_in(across) && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered())
                    clicked = line_ = row.line;
                pen.text(place.min + ImVec2(px(32), 0), fmt::to_string(row.line), with_alpha(theme().muted, 0.7F),
                         code_font, {1, 0});
                landmark(fmt::format("ptx of line {}", row.line), across);
            }
            const std::string_view text = row.text, opcode = text.substr(0, text.find(' '));
            const Rect taken = pen.text(place.min + ImVec2(px(42), 0), opcode,
                                        opcode.ends_with(':') ? theme().number : theme().keyword, code_font);
            pen.text({taken.max.x, place.min.y}, text.substr(opcode.size()), theme().text, code_font);
        }
    }
    ImGui::PopStyleVar();
    return clicked;
}

}  // namespace gridlens::ui
