#pragma once

#include <implot.h>

#include "render/theme.hpp"

namespace gridlens::ui {

inline constexpr ImPlotFlags still_plot =
    ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect | ImPlotFlags_NoMouseText | ImPlotFlags_NoFrame;
inline constexpr ImPlotAxisFlags still_axis =
    ImPlotAxisFlags_Lock | ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_NoTickMarks;

[[nodiscard]] inline ImVec4 plot_colour(render::Colour colour) { return ImGui::ColorConvertU32ToFloat4(colour); }

/// Brings ImPlot's style in line with the theme and the scale.
inline void style_plots() {
    using namespace render;
    ImPlotStyle& style = ImPlot::GetStyle();
    style.Colors[ImPlotCol_PlotBg] = plot_colour(theme().canvas);
    style.Colors[ImPlotCol_AxisText] = style.Colors[ImPlotCol_LegendText] = plot_colour(theme().muted);
    style.Colors[ImPlotCol_AxisGrid] = plot_colour(with_alpha(theme().border, 0.6F));
    style.Colors[ImPlotCol_LegendBg] = style.Colors[ImPlotCol_LegendBorder] = style.Colors[ImPlotCol_PlotBorder] = {};
    style.PlotBorderSize = style.MinorAlpha = 0;
    style.PlotPadding = {px(8), px(4)};
    style.LabelPadding = {px(4), px(2)};
    style.LegendPadding = style.LegendInnerPadding = {px(2), px(1)};
    style.LegendSpacing = {px(14), 0};
    style.PlotMinSize = {};
    style.LineWeight = 2 * ui_scale();
    style.MarkerSize = 4 * ui_scale();
}

}  // namespace gridlens::ui
