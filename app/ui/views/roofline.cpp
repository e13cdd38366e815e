#include "ui/views/roofline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "ui/views/time_bar.hpp"
#include "ui/widgets/plot.hpp"

namespace gridlens::ui {
namespace {

/// Over whole powers of ten, which are its ticks.
Axis log_axis(double least, double most, double scale) {
    Axis axis{std::floor(std::log10(least)), std::ceil(std::log10(most))};
    const int step = axis.high - axis.low > 6 ? 2 : 1;
    for (auto power = static_cast<int>(axis.low); power <= axis.high; power += step)
        axis.ticks.push_back({static_cast<double>(power), ratio_text(std::pow(10.0, power) * scale)});
    for (Axis::Tick& tick : axis.ticks) {
        if (tick.label == "1.0") tick.label = "1";
    }
    axis.low -= 0.1;
    axis.high += 0.1;
    return axis;
}

/// A launch that does no arithmetic has no place under a roof of FLOP, so it is held against the bandwidth alone.
void draw_bandwidth(Rect rect, const Cost& cost, double peak, const std::vector<std::pair<TimeKind, double>>& times) {
    const Pen pen(rect);
    const std::string words = cost.flops > 0 ? "It moves no bytes, so only the arithmetic's peak is over it."
                                             : "With no floating-point arithmetic, its only roof is DRAM's bandwidth.";
    pen.paragraph(rect.min, words, theme().muted, small_font, rect.width());
    rect.cut_top(paragraph_size(words, small_font, rect.width()).y + px(6));
    const char* unit = cost.flops > 0 ? "GFLOP/s" : "GB/s";
    for (const auto& [kind, ns] : times) {
        const double rate = static_cast<double>(cost.flops > 0 ? cost.flops : cost.dram_bytes) / ns;
        pen.text(rect.cut_top(px(22)).min,
                 fmt::format("{} of {} {}, {}", ratio_text(rate), ratio_text(peak), unit, name_of(kind)), theme().text);
        const Rect room = rect.cut_top(px(16));
        pen.fill(room, theme().canvas);
        draw_bar(pen, room, std::min(rate / peak, 1.0), kind, colour_of(kind));
        rect.cut_top(px(8));
    }
}

}  // namespace

void draw_roofline(Rect rect, const Cost& cost, const Device& device, std::optional<std::uint64_t> plain_ns) {
    const Roofline roof(cost, device);
    std::vector<std::pair<TimeKind, double>> times{{TimeKind::modelled, std::max<std::uint64_t>(cost.modelled_ns, 1)}};
    if (plain_ns) times.insert(times.begin(), {TimeKind::measured, std::max<std::uint64_t>(*plain_ns, 1)});
    landmark("roofline", rect);
    if (cost.flops == 0 || cost.dram_bytes == 0)
        return draw_bandwidth(rect, cost, cost.flops > 0 ? roof.peak : roof.bandwidth, times);

    const double ridge = roof.peak / roof.bandwidth, flops = static_cast<double>(cost.flops);
    const double slowest = flops / std::max(times.front().second, times.back().second);
    const Axis x =
        log_axis(std::min({roof.intensity, roof.asked_intensity, ridge / 20}), std::max(roof.intensity, 5 * ridge), 1);
    const Axis y = log_axis(std::min(slowest, roof.peak / 100), 1.3 * roof.peak, 1e-3);
    const Plot plot({.x = x, .y = y, .title = "FLOP for each byte of DRAM"}, rect);
    const Rect area = plot.area();
    const Pen pen(area);
    const auto at = [&](double intensity, double rate) { return plot.at(std::log10(intensity), std::log10(rate)); };
    const auto on_roof = [&](double intensity) { return at(intensity, roof.roof_at(intensity)); };
    const std::array outline{on_roof(std::pow(10, x.low)), on_roof(ridge), on_roof(std::pow(10, x.high))};
    pen.path(outline, theme().text, 2);
    pen.text({area.max.x - px(4), outline[1].y - px(2)},
             fmt::format("{} TFLOP/s{}", ratio_text(roof.peak / 1000),
                         roof.is_double   ? " in doubles"
                         : roof.is_tensor ? " on tensor cores"
                                          : ""),
             theme().text, small_font, {1, 1});
    pen.text(on_roof(ridge / 4) - ImVec2(px(6), 0), fmt::format("{} GB/s", ratio_text(roof.bandwidth)), theme().text,
             small_font, {1, 1});

    Rect keys = area.inset(px(5));
    const float keys_height = px(19) * static_cast<float>(times.size());
    pen.fill({keys.max - ImVec2(px(188), keys_height + px(2)), keys.max + ImVec2(px(3), px(2))}, theme().panel, 3);
    for (const auto& [kind, ns] : times | std::views::reverse) {
        const double rate = flops / ns;
        const float ring = kind == TimeKind::modelled ? 2 : 0, radius = kind == TimeKind::modelled ? 6.5F : 4.5F;
        const ImVec2 point = at(roof.intensity, rate);
        pen.line(point, on_roof(roof.intensity), with_alpha(theme().muted, 0.6F));
        pen.circle(point, radius, colour_of(kind), ring);
        const Rect row = keys.cut_bottom(px(19));
        const Rect words = pen.text(
            {row.max.x, row.centre().y},
            fmt::format("{}% of its roof, {}", ratio_text(100 * rate / roof.roof_at(roof.intensity)), name_of(kind)),
            colour_of(kind), small_font, right_middle);
        pen.circle({words.min.x - px(11), row.centre().y}, radius, colour_of(kind), ring);
    }
}

}  // namespace gridlens::ui
