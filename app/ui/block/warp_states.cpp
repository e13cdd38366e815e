#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ui/block/warp_pictures.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

void draw_title(Rect& rect, std::string_view title, const std::string& detail, Colour colour) {
    const Rect head = rect.cut_top(px(24));
    const Pen pen(head);
    const Rect taken = pen.text({head.min.x, head.centre().y}, title, theme().text, small_bold_font, left_middle);
    pen.text({taken.max.x + px(8), head.centre().y}, shortened(detail, small_font, head.max.x - taken.max.x - px(8)),
             colour, small_font, left_middle);
    landmark(fmt::format("{}: {}", title, detail), head);
}

std::string warp_words(const analysis::WarpState& warp) {
    if (warp.live == 0) return "It has finished.";
    if (warp.waiting != 0) return fmt::format("It waits at the barrier on {}.", line_words(warp.line));
    return warp.line == 0 ? "It has not had a turn yet." : fmt::format("It was last on {}.", line_words(warp.line));
}

}  // namespace

std::optional<std::uint32_t> draw_warps(Rect rect, const Moment& moment) {
    const std::span<const analysis::WarpState> warps = moment.warps;
    const auto waiting = std::ranges::count_if(warps, [](const auto& warp) { return warp.waiting != 0; });
    draw_title(
        rect, "Warps",
        waiting > 0 ? fmt::format("{} of {} wait", waiting, warps.size()) : fmt::format("{} in all", warps.size()),
        waiting > 0 ? theme().warning : theme().muted);
    const Pen pen(rect.inset(-px(2)));
    const std::uint32_t columns = warps.size() > 16 ? 6 : 4, rows = ceil_div<std::uint32_t>(warps.size(), columns);
    const ImVec2 pitch{std::floor(rect.width() / columns), std::min(std::floor(rect.height() / rows), px(30))};
    std::optional<std::uint32_t> clicked;
    for (std::uint32_t index = 0; index < warps.size(); ++index) {
        const analysis::WarpState& warp = warps[index];
        const Index3 at = Dim3{columns, rows}.position(index);
        const ImVec2 corner = rect.min + pitch * ImVec2(at.x, at.y);
        const Rect box{corner, corner + pitch - ImVec2(px(3), px(3))};
        const bool running = index == moment.step.warp;
        const Colour fill = warp.waiting != 0 ? mix(theme().field, theme().warning, 0.35F)
                            : running         ? theme().accent
                            : warp.live == 0  ? theme().panel
                                              : theme().field;
        pen.fill(box, fill, 3);
        if (warp.live == 0) pen.outline(box, theme().border, 1, 3);
        if (warp.waiting != 0) pen.fill(Rect(box).cut_bottom(px(3)), theme().warning);
        if (running) pen.outline(box, theme().accent, 2, 3);
        pen.text(box.centre(), fmt::to_string(index), warp.live == 0 && !running ? theme().muted : ink_on(fill),
                 {Face::regular, 15}, centred);
        landmark(fmt::format("warp {}", index), box);
        if (!pointer_in(box)) continue;
        tooltip(warp_words(warp), fmt::format("Warp {}", index));
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) clicked = index;
    }
    return clicked;
}

}  // namespace gridlens::ui
