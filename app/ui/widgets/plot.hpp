#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/pen.hpp"

namespace gridlens::ui {

struct Axis {
    struct Tick {
        double value;
        std::string label;
    };

    double low = 0, high = 1;
    std::vector<Tick> ticks;
    bool grid = true;

    /// Adds `count` ticks at even steps from 0 to `last`, each a number and the unit.
    Axis& ticked(double last, int count, std::string_view unit = {});
};

/// The ground, grid and labels of a chart, and where its values lie.
class Plot {
public:
    struct Frame {
        Axis x, y;
        std::optional<Axis> second;  ///< On the right.
        std::string title;           ///< Under the x axis.
    };

    /// Draws the frame into `rect`.
    Plot(Frame frame, render::Rect rect);

    /// Inside the axes.
    [[nodiscard]] render::Rect area() const { return area_; }
    [[nodiscard]] ImVec2 at(double x, double y) const { return at(x, y, frame_.y); }
    [[nodiscard]] ImVec2 at_second(double x, double y) const { return at(x, y, *frame_.second); }
    /// The x under the pointer, while that is over the area.
    [[nodiscard]] std::optional<double> pointed() const;

private:
    [[nodiscard]] ImVec2 at(double x, double y, const Axis& upright) const;
    void draw_x_axis(const render::Pen& pen) const;

    Frame frame_;
    render::Rect area_;
};

struct PlotKey {
    std::string name;
    render::Colour colour;
};

/// Lists them in a column cut from the right of `rect`.
void keys_beside(render::Rect& rect, const std::vector<PlotKey>& keys);

}  // namespace gridlens::ui
