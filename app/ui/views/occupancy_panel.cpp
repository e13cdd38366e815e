#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/text.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/plot.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// By Limiter.
constexpr std::array<std::string_view, 4> limit_terms{"warp slot", "registers", "shared memory", "resident"};

std::uint32_t shared_bytes(const Capture& capture) {
    return capture.kernel.resources.shared_bytes + capture.launch.shared_bytes;
}

/// What one block needs of a resource, and what the SM has.
std::string need_text(const Capture& capture, Limiter limiter) {
    const Device& device = capture.device;
    switch (limiter) {
        case Limiter::warps:
            return fmt::format("{} of its {} warp slots", capture.launch.warps_per_block(), device.warps_per_sm);
        case Limiter::registers:
            return fmt::format("{} of its {} registers", with_commas(capture.occupancy.registers_per_block),
                               with_commas(device.registers_per_sm));
        case Limiter::shared:
            return fmt::format("{:.3g} of its {} KB of shared memory",
                               capture.occupancy.shared_bytes_per_block / 1024.0, device.shared_bytes_per_sm / 1024);
        default: return fmt::format("1 of its {} block slots", device.blocks_per_sm);
    }
}

void draw_limits(const Capture& capture, Rect rect) {
    const Region region("limits", rect, {12, 6});
    const Occupancy& occupancy = capture.occupancy;
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(3));
    text(fmt::format("{:.0f}% occupancy",
                     100 * occupied_share(capture.device, occupancy, capture.launch.threads_per_block())),
         theme().text, title_font);
    explain("occupancy");
    std::vector<std::string> needs;
    for (const Limiter limiter : occupancy.limited_by()) needs.push_back(need_text(capture, limiter));
    wrapped(fmt::format("An SM holds {}, because each takes {}.", counted(occupancy.blocks_per_sm, "block"),
                        fmt::join(needs, " and ")));
    if (capture.kernel.resources.estimated)
        wrapped("The registers are an estimate, since no assembler was at hand.", theme().warning);
    if (capture.run_blocks_per_sm < occupancy.blocks_per_sm) {
        wrapped(fmt::format("With the probes' registers, this run held {}.", capture.run_blocks_per_sm),
                theme().warning);
        explain("probes");
    }

    heading("Blocks that each would allow");
    const float most = std::max(capture.device.blocks_per_sm, 1U);
    for (std::size_t i = 0; i < limit_terms.size(); ++i) {
        const std::uint32_t allowed = occupancy.allowed.at(i);
        const bool limits = allowed == occupancy.blocks_per_sm;
        ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(16)});
        explain(limit_terms.at(i));
        Rect row = item_rect();
        const Pen pen(row.inset(-px(2)));
        const Font font = limits ? small_bold_font : small_font;
        pen.text({row.cut_left(px(104)).min.x, row.centre().y}, resource_name(static_cast<Limiter>(i)),
                 limits ? theme().text : theme().muted, font, left_middle);
        pen.text({row.cut_right(px(34)).max.x, row.centre().y},
                 allowed == Occupancy::unlimited ? "any" : fmt::to_string(allowed), theme().text, font, right_middle);
        row = row.inset(px(4));
        pen.fill(row, theme().field, 3);
        pen.fill(row.cut_left(row.width() * std::min(allowed / most, 1.F)),
                 limits ? theme().accent : mix(theme().field, theme().muted, 0.5F), 3);
    }
    ImGui::PopStyleVar();
}

struct Curve {
    const char* label;
    double now, first, last, step;
    std::function<double(double)> share;  ///< Of the warp slots, at a value on the axis.
};

/// Returns the value that was clicked.
std::optional<double> draw_curve(const Curve& curve, Rect rect) {
    const Plot plot(
        {.x = Axis{-0.03 * curve.last, 1.04 * curve.last}.ticked(curve.last, rect.width() > px(260) ? 5 : 3),
         .y = Axis{0, 108}.ticked(100, rect.height() > px(170) ? 5 : 3, "%"),
         .title = curve.label},
        rect);
    landmark(curve.label, plot.area());
    const Pen pen(plot.area().inset(-px(5)));
    const auto point = [&](double x) { return plot.at(x, 100 * curve.share(x)); };
    // A value between two steps counts as the higher, as it does when the GPU hands its resources out.
    std::vector<ImVec2> corners{point(curve.first)};
    for (int i = 1; curve.first + i * curve.step <= curve.last; ++i) {
        const ImVec2 from = corners.back(), to = point(curve.first + i * curve.step);
        pen.fill({{from.x, to.y}, {to.x, plot.area().max.y}}, with_alpha(theme().accent, 0.14F));
        if (to.y != from.y) corners.emplace_back(from.x, to.y);
        corners.push_back(to);
    }
    pen.path(corners, theme().accent, 2);
    pen.circle(point(curve.now), 5, theme().warning);

    const std::optional<double> pointed = plot.pointed();
    if (!pointed) return std::nullopt;
    const double x = std::clamp(std::round(*pointed / curve.step) * curve.step, curve.first, curve.last);
    pen.circle(point(x), 5, theme().text);
    tooltip(fmt::format("{}: {:g}\noccupancy: {:.0f}%", curve.label, x, 100 * curve.share(x)));
    return ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? std::optional(x) : std::nullopt;
}

/// What limits the resident blocks, and how that would change with each of the kernel's three needs.
class OccupancyPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const bool tall = rect.height() > px(380);
        if (context.workspace.pinned() || tall) {
            const float height = px(context.workspace.pinned() ? 220 : 176);
            for (const Pane& pane : context.panes(tall ? rect.cut_top(height) : rect.cut_left(rect.width() * 0.64F))) {
                ImGui::PushID(static_cast<int>(pane.index));
                draw_limits(pane.run.capture(), pane.rect);
                ImGui::PopID();
            }
        } else {
            draw_limits(context.workspace.current()->capture(), rect.cut_left(std::min(rect.width() * 0.34F, px(380))));
        }
        draw_curves(context, rect.inset(px(4)));
    }

private:
    static void draw_curves(Context& context, Rect rect) {
        const Run& run = *context.workspace.current();
        const Capture& capture = run.capture();
        const Device& device = capture.device;
        const double threads = capture.launch.threads_per_block(), registers = capture.kernel.resources.registers,
                     shared = shared_bytes(capture);
        const auto share = [&](double with_threads, double with_registers, double with_shared) {
            const auto block = static_cast<std::uint32_t>(with_threads);
            return occupied_share(device,
                                  occupancy(device, block, static_cast<std::uint32_t>(with_registers),
                                            static_cast<std::uint32_t>(with_shared)),
                                  block);
        };
        const std::array<Curve, 3> curves{{
            {"threads per block", threads, 32, static_cast<double>(device.threads_per_block), 32,
             [&](double x) { return share(x, registers, shared); }},
            {"registers per thread", registers, 8, 256, 8,
             [&](double x) { return share(threads, std::min(x, 255.0), shared); }},
            {"shared KB per block", shared / 1024, 0, std::floor(device.shared_bytes_per_block / 4096.0) * 4, 1,
             [&](double x) { return share(threads, registers, x * 1024); }},
        }};

        const std::size_t count =
            std::clamp<std::size_t>(static_cast<std::size_t>(rect.width() / px(180)), 1, curves.size());
        for (std::size_t i = 0; i < count; ++i) {
            const std::optional<double> clicked = draw_curve(curves.at(i), rect.cut_left(rect.width() / (count - i)));
            if (i > 0 || !clicked || !run.repeatable()) continue;
            Setup setup = run.setup;
            const auto wanted = static_cast<std::uint32_t>(*clicked);
            setup.block = capture.launch.block.rank() == 1 ? Dim3{wanted} : Dim3{warp_size, wanted / warp_size};
            context.workspace.change(std::move(setup));
        }
    }
};

}  // namespace

std::unique_ptr<Panel> occupancy_panel() { return std::make_unique<OccupancyPanel>(); }

}  // namespace gridlens::ui
