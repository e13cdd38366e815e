#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/plots.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

std::string point_text(const SweepPoint& point) {
    std::string text = fmt::format("occupancy {:.0f}%\nidle threads {:.1f}%", 100 * point.occupancy, 100 * point.idle);
    if (point.plain_ns) text += fmt::format("\n{} without probes, measured", duration_text(*point.plain_ns));
    if (point.faulty) text += "\nThe kernel has faults with this shape.";
    return text;
}

/// Block shapes, each really run, against their idle threads, occupancy and time.
class SweepPanel : public Panel {
public:
    void update(Context& context) override {
        if (const Run* run = context.workspace.current()) context.sweeper.follow(run->setup);
    }

    void draw(Context& context, Rect rect) override {
        Workspace& workspace = context.workspace;
        const Run& run = *workspace.current();
        {
            const Toolbar toolbar(rect);
            const Disabled saved(!run.repeatable());
            if (button("Sweep block shapes", 0, context.sweeper.points().empty()) && workspace.answered())
                context.sweeper.start(run);
            ImGui::SameLine();
            caption(run.capture().engine == EngineKind::gpu
                        ? "Click a shape to take it. Times are measured, without probes."
                        : "Click a shape to take it. Times need a real GPU.");
        }
        if (context.sweeper.points().empty())
            return placeholder(rect, "Runs this kernel once with each usual block shape, and charts the results.");
        if (const SweepPoint* clicked =
                draw_chart(context.sweeper.points(), run.capture().launch.block, rect.inset(px(4)))) {
            Setup setup = run.setup;
            setup.block = clicked->block;
            workspace.change(std::move(setup));
        }
    }

private:
    static const SweepPoint* draw_chart(const std::vector<SweepPoint>& points, Dim3 current, Rect rect) {
        const int count = static_cast<int>(points.size());
        std::vector<std::string> names;
        std::vector<double> occupancies, idle, times;
        double slowest = 0;
        for (const SweepPoint& point : points) {
            names.push_back(to_string(point.block, "×") + (point.faulty ? " !" : ""));
            occupancies.push_back(100 * point.occupancy);
            idle.push_back(100 * point.idle);
            times.push_back(point.plain_ns.value_or(NAN) / 1000);
            slowest = std::max(slowest, point.plain_ns.value_or(0) / 1000);
        }
        std::vector<const char*> labels(names.size());
        std::ranges::transform(names, labels.begin(), &std::string::c_str);

        style_plots();
        const UseFont font({Face::regular, 15});
        ImGui::SetCursorScreenPos(rect.min);
        if (!ImPlot::BeginPlot("##sweep", rect.size(), still_plot)) return nullptr;
        ImPlot::SetupAxes(nullptr, nullptr, still_axis | ImPlotAxisFlags_NoGridLines, still_axis);
        ImPlot::SetupAxesLimits(-0.6, count - 0.4, 0, 105, ImPlotCond_Always);
        ImPlot::SetupAxisTicks(ImAxis_X1, 0, count - 1, count, labels.data());
        ImPlot::SetupAxisFormat(ImAxis_Y1, "%g%%");
        ImPlot::SetupAxisTicks(ImAxis_Y1, 0, 100, 3);
        ImPlot::SetupLegend(ImPlotLocation_East, ImPlotLegendFlags_Outside | ImPlotLegendFlags_NoButtons);
        if (slowest > 0) {
            ImPlot::SetupAxis(ImAxis_Y2, nullptr, still_axis | ImPlotAxisFlags_AuxDefault);
            ImPlot::SetupAxisLimits(ImAxis_Y2, 0, slowest * 1.1, ImPlotCond_Always);
            ImPlot::SetupAxisFormat(ImAxis_Y2, "%g µs");
        }

        const SweepPoint* clicked = nullptr;
        for (int i = 0; i < count; ++i) {
            const Rect column{ImPlot::PlotToPixels(i - 0.5, 105), ImPlot::PlotToPixels(i + 0.5, 0)};
            const bool hovered = ImPlot::IsPlotHovered() && column.contains(ImGui::GetMousePos());
            landmark("shape " + to_string(points[i].block, "x"), column);
            if (points[i].block == current || hovered)
                Pen(column).fill(column, with_alpha(theme().text, hovered ? 0.06F : 0.13F));
            if (hovered) tooltip(point_text(points[i]), "block " + to_string(points[i].block));
            if (hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Left)) clicked = &points[i];
        }
        const auto bars = [&](const char* name, const std::vector<double>& values, Colour colour, double shift) {
            ImPlot::SetNextFillStyle(plot_colour(colour));
            ImPlot::SetNextLineStyle(plot_colour(colour), 0);
            ImPlot::PlotBars(name, values.data(), count, 0.3, shift);
        };
        bars("occupancy", occupancies, mix(theme().canvas, theme().accent, 0.75F), -0.17);
        bars("idle threads", idle, several_writers_colour, 0.17);
        if (slowest > 0) {
            ImPlot::SetAxes(ImAxis_X1, ImAxis_Y2);
            ImPlot::SetNextLineStyle(plot_colour(theme().text));
            ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle);
            ImPlot::PlotLine("time", times.data(), count);
        }
        ImPlot::EndPlot();
        return clicked;
    }
};

}  // namespace

std::unique_ptr<Panel> sweep_panel() { return std::make_unique<SweepPanel>(); }

}  // namespace gridlens::ui
