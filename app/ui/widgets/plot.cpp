#include "ui/widgets/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr Font plot_font{Face::regular, 15};

float widest_label(const Axis& axis) {
    float widest = 0;
    for (const Axis::Tick& tick : axis.ticks) widest = std::max(widest, text_size(tick.label, plot_font).x);
    return widest;
}

float share_along(const Axis& axis, double value) {
    return static_cast<float>((value - axis.low) / (axis.high - axis.low));
}

}  // namespace

Axis& Axis::ticked(double last, int count, std::string_view unit) {
    for (int i = 0; i < count; ++i) {
        const double value = last * i / (count - 1);
        ticks.push_back({value, fmt::format("{:g}{}", value, unit)});
    }
    return *this;
}

Plot::Plot(Frame frame, Rect rect) : frame_(std::move(frame)), area_(rect) {
    const Pen pen(rect);
    area_.cut_top(px(4));
    area_.cut_bottom(px(frame_.title.empty() ? 22 : 40));
    area_.cut_left(std::ceil(widest_label(frame_.y)) + px(12));
    area_.cut_right(frame_.second ? std::ceil(widest_label(*frame_.second)) + px(12) : px(8));
    pen.fill(area_, theme().canvas);
    draw_x_axis(pen);
    for (const auto& [value, label] : frame_.y.ticks) {
        const float y = std::round(at(0, value).y);
        if (frame_.y.grid) pen.fill({{area_.min.x, y}, {area_.max.x, y + px(1)}}, with_alpha(theme().border, 0.6F));
        pen.text({area_.min.x - px(4), y}, label, theme().muted, plot_font, right_middle);
    }
    if (!frame_.second) return;
    for (const auto& [value, label] : frame_.second->ticks)
        pen.text({area_.max.x + px(4), at_second(0, value).y}, label, theme().muted, plot_font, left_middle);
}

void Plot::draw_x_axis(const Pen& pen) const {
    float free_from = -1;
    for (const auto& [value, label] : frame_.x.ticks) {
        const float x = std::round(at(value, 0).x);
        if (frame_.x.grid) pen.fill({{x, area_.min.y}, {x + px(1), area_.max.y}}, with_alpha(theme().border, 0.6F));
        if (x - text_size(label, plot_font).x / 2 < free_from) continue;
        free_from = pen.text({x, area_.max.y + px(11)}, label, theme().muted, plot_font, centred).max.x + px(3);
    }
    pen.text({area_.centre().x, area_.max.y + px(29)}, frame_.title, theme().muted, plot_font, centred);
}

ImVec2 Plot::at(double x, double y, const Axis& upright) const {
    return {area_.min.x + area_.width() * share_along(frame_.x, x),
            area_.max.y - area_.height() * share_along(upright, y)};
}

std::optional<double> Plot::pointed() const {
    const ImVec2 pointer = ImGui::GetMousePos();
    if (!ImGui::IsWindowHovered() || !area_.contains(pointer)) return std::nullopt;
    return std::lerp(frame_.x.low, frame_.x.high, double{(pointer.x - area_.min.x) / area_.width()});
}

void keys_beside(Rect& rect, const std::vector<PlotKey>& keys) {
    float widest = 0;
    for (const PlotKey& key : keys) widest = std::max(widest, text_size(key.name, plot_font).x);
    const Rect column = rect.cut_right(widest + px(28));
    const Pen pen(column);
    ImVec2 at{column.min.x + px(4), column.centre().y - px(10) * static_cast<float>(keys.size())};
    for (const PlotKey& key : keys) {
        pen.fill({at - ImVec2(0, px(5)), at + ImVec2(px(10), px(5))}, key.colour, 2);
        pen.text(at + ImVec2(px(16), 0), key.name, theme().muted, plot_font, left_middle);
        at.y += px(20);
    }
}

}  // namespace gridlens::ui
