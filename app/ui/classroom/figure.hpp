#pragma once

#include <filesystem>
#include <memory>

#include "render/animation.hpp"
#include "render/theme.hpp"
#include "ui/classroom/figure_options.hpp"
#include "ui/shell/panels.hpp"

namespace gridlens::ui {

[[nodiscard]] const render::Theme& theme_of(Look look);

/// Draws the window's own panels off the screen, without their controls and under a caption that says measured or
/// modelled. It has an ImGui context of its own, so make, use and destroy it between the window's frames.
class Figure {
public:
    /// Throws an Error for a size that cannot be drawn.
    explicit Figure(FigureOptions options);

    /// For a workspace with no window: lets the panels ask for what they need, and waits until they have it.
    void settle(Context& context, Panels& panels);

    /// Leaves the context's view as it was.
    [[nodiscard]] Buffer draw(Context& context, Panels& panels);

private:
    void frame(const std::function<void(Rect)>& contents);
    void draw_views(Context& context, Panels& panels, Rect rect) const;
    [[nodiscard]] std::vector<std::string> views(const Context& context) const;

    FigureOptions options_;
    float window_scale_ = 1;
    std::unique_ptr<render::Gui> gui_;
    render::Target target_;
    std::optional<ViewState> view_;  ///< With cameras for this size.
};

/// Plays a launch into a GIF, a frame at a time.
class Filming {
public:
    /// True once the file is written.
    bool advance(Figure& figure, Context& context, Panels& panels, const std::filesystem::path& file);
    [[nodiscard]] float progress() const { return static_cast<float>(frame_) / frames; }

private:
    static constexpr int frames = 60;

    std::unique_ptr<render::Animation> animation_;
    int frame_ = 0;
};

}  // namespace gridlens::ui
