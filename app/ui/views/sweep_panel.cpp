#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "run/revival.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/plot.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// A sweep runs on one engine, so its times are all of one kind.
std::optional<double> point_time(const SweepPoint& point) {
    return point.plain_ns ? point.plain_ns : point.modelled_ns;
}

std::string point_text(const SweepPoint& point) {
    std::string text = fmt::format("occupancy {:.0f}%\nidle threads {:.1f}%", 100 * point.occupancy, 100 * point.idle);
    if (point.plain_ns) text += fmt::format("\n{} without probes, measured", duration_text(*point.plain_ns));
    if (point.modelled_ns) text += fmt::format("\n{}, modelled", duration_text(*point.modelled_ns));
    if (point.faulty) text += "\nThe kernel has faults with this shape.";
    return text;
}

/// With a second axis, in microseconds, where there are times.
Plot::Frame frame_for(const std::vector<SweepPoint>& points) {
    Plot::Frame frame{.x = {.low = -0.6, .high = static_cast<double>(points.size()) - 0.4, .grid = false},
                      .y = Axis{0, 105}.ticked(100, 3, "%")};
    double slowest = 0;
    for (const SweepPoint& point : points) {
        frame.x.ticks.push_back(
            {static_cast<double>(frame.x.ticks.size()), to_string(point.block, "×") + (point.faulty ? " !" : "")});
        slowest = std::max(slowest, point_time(point).value_or(0) / 1000);
    }
    if (slowest == 0) return frame;
    const double step = std::pow(10, std::floor(std::log10(slowest))), top = std::ceil(slowest / step) * step;
    frame.second = Axis{0, 1.05 * top}.ticked(top, 3, " µs");
    return frame;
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
            const Disabled handout(!has_code(run.capture()));
            if (button("Sweep block shapes", 0, context.sweeper.points().empty()) && workspace.answered())
                context.sweeper.start(run);
            ImGui::SameLine();
            caption(!run.repeatable() ? "The saved launch runs again on the CPU, so its times are modelled."
                    : run.capture().engine == EngineKind::gpu && !run.outcome.carried
                        ? "Click a shape to take it. Times are measured, without probes."
                        : "Click a shape to take it. Times are modelled.");
        }
        if (context.sweeper.points().empty())
            return placeholder(rect,
                               !has_code(run.capture())
                                   ? "A handout holds no code to run."
                                   : "Runs this kernel once with each usual block shape, and charts the results.");
        const SweepPoint* clicked = draw_chart(context.sweeper.points(), run.capture().launch.block, rect.inset(px(4)));
        if (clicked && run.repeatable()) {
            Setup setup = run.setup;
            setup.block = clicked->block;
            workspace.change(std::move(setup));
        }
    }

private:
    static const SweepPoint* draw_chart(const std::vector<SweepPoint>& points, Dim3 current, Rect rect) {
        const Colour occupied = mix(theme().canvas, theme().accent, 0.75F);
        const Plot::Frame frame = frame_for(points);
        std::vector<PlotKey> keys{{"occupancy", occupied}, {"idle threads", several_writers_colour}};
        const bool measured =
            std::ranges::any_of(points, [](const SweepPoint& point) { return point.plain_ns.has_value(); });
        if (frame.second) keys.push_back({measured ? "measured time" : "modelled time", theme().text});
        keys_beside(rect, keys);
        const Plot plot(frame, rect);
        const Pen pen(plot.area());

        const SweepPoint* clicked = nullptr;
        std::optional<ImVec2> last_time;
        for (const SweepPoint& point : points) {
            const auto x = static_cast<double>(&point - points.data());
            const Rect column{plot.at(x - 0.5, frame.y.high), plot.at(x + 0.5, 0)};
            const bool hovered = plot.pointed() && std::round(*plot.pointed()) == x;
            landmark("shape " + to_string(point.block, "x"), column);
            if (point.block == current || hovered) pen.fill(column, with_alpha(theme().text, hovered ? 0.06F : 0.13F));
            if (hovered) tooltip(point_text(point), "block " + to_string(point.block));
            if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) clicked = &point;
            pen.fill({plot.at(x - 0.32, 100 * point.occupancy), plot.at(x - 0.02, 0)}, occupied);
            pen.fill({plot.at(x + 0.02, 100 * point.idle), plot.at(x + 0.32, 0)}, several_writers_colour);
        }
        for (const SweepPoint& point : points) {
            std::optional<ImVec2> time;
            if (frame.second && point_time(point) && point.plain_ns.has_value() == measured)
                time = plot.at_second(static_cast<double>(&point - points.data()), *point_time(point) / 1000);
            if (time) pen.circle(*time, 4, theme().text, measured ? 0 : 2);
            if (time && last_time) pen.line(*last_time, *time, theme().text, 2);
            last_time = time;
        }
        return clicked;
    }
};

}  // namespace

std::unique_ptr<Panel> sweep_panel() { return std::make_unique<SweepPanel>(); }

}  // namespace gridlens::ui
