#pragma once

#include <filesystem>
#include <memory>

#include "render/animation.hpp"
#include "render/gui.hpp"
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
    static void check(Dim3 size);

    /// For a workspace with no window: lets the panels ask for what they need, and waits until they have it.
    void settle(Context& context, Panels& panels);

    /// Each leaves the context's view as it was.
    [[nodiscard]] Buffer draw(Context& context, Panels& panels);
    /// Shapes and text as such, and what OpenGL drew as pictures within it.
    [[nodiscard]] std::string draw_svg(Context& context, Panels& panels);
    /// What was drawn last.
    [[nodiscard]] const render::Texture& picture() const { return target_.picture(); }
    [[nodiscard]] const FigureOptions& options() const { return options_; }

private:
    void frame(const std::function<void(Rect)>& contents);
    void paint(Context& context, Panels& panels);
    [[nodiscard]] std::string title(const Context& context) const;
    void draw_views(Context& context, Panels& panels, Rect rect) const;
    [[nodiscard]] std::vector<std::string> views(const Context& context) const;

    FigureOptions options_;
    float window_scale_ = 1;
    std::unique_ptr<render::Gui> gui_;
    render::Target target_;
    std::optional<ViewState> view_;  ///< With cameras for this size.
};

/// Plays a launch, or a block, into a GIF, a frame at a time.
class Filming {
public:
    /// True once the file is written. Throws an Error if what it began with is no longer on show.
    bool advance(Figure& figure, Context& context, Panels& panels, const std::filesystem::path& file);
    [[nodiscard]] float progress() const { return static_cast<float>(frame_) / frames_; }

private:
    CapturePtr capture_;
    std::shared_ptr<const analysis::BlockTrace> trace_;  ///< Null in the film of a launch.
    std::unique_ptr<render::Animation> animation_;
    int frame_ = 0, frames_ = 60;
};

}  // namespace gridlens::ui
