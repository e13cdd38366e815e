#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "render/gui.hpp"
#include "ui/classroom/export_dialog.hpp"
#include "ui/shell/links.hpp"
#include "ui/shell/panels.hpp"

namespace gridlens::ui {

/// What is left out comes from the user's settings.
struct WindowOptions {
    std::optional<Colouring> colouring;
    std::optional<Dim3> size;   ///< In pixels.
    bool source_named = false;  ///< Without a source on the command line, the last set-up is opened again.
    std::string lesson;         ///< A file to start with; it may be an exercise.
    std::string work;           ///< The file to solve that in, if not the usual one.
    bool presenting = false;
    Link link;  ///< To start with, in place of the set-up.
};

/// All that is in the window, whatever gives it its OpenGL context and its input.
class Shell {
public:
    /// Needs a current OpenGL context, and starts the first launch. `wake` is called from other threads when there is
    /// something new to draw.
    Shell(const Setup& setup, const WindowOptions& options, Settings& settings, std::function<void()> wake);

    /// Goes to what the link asks for. One that cannot be read gives a notice, and changes nothing.
    void follow(const Link& link);
    /// To what is on show; empty until that is what was asked for.
    [[nodiscard]] std::optional<Link> link() const;

    /// Takes in what has finished. Call it before the platform begins ImGui's frame.
    void update();
    /// Draws a frame to the screen's framebuffer; `scale` is the monitor's.
    void draw(float scale);

    /// How many seconds may pass before the next frame, unless input or `wake` comes first; empty for no limit.
    [[nodiscard]] std::optional<double> rest_s();

    /// Puts into the settings what the next start should take up again.
    void remember();

    [[nodiscard]] std::string title() const;
    [[nodiscard]] Context& context() { return context_; }
    [[nodiscard]] bool exporting() const { return export_.working(); }

private:
    void set_look(float scale);
    void draw_screen();

    /// After input and after background work, since some things are drawn from the frame before.
    static constexpr int settling_frames = 3;

    // In the order in which each needs the one before.
    render::Gui gui_;
    Workspace workspace_;
    Context context_;
    Panels panels_;
    ExportDialog export_;
    std::optional<Visit> visit_;
    std::optional<std::pair<Source, std::string>> named_;  ///< A link's title, and what it is for.
    int frames_due_ = settling_frames;
    bool working_ = false;
};

}  // namespace gridlens::ui
