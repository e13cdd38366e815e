#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>

#include "render/theme.hpp"
#include "ui/classroom/export_dialog.hpp"
#include "ui/shell/full_screen.hpp"
#include "ui/shell/panels.hpp"
#include "ui/shell/window.hpp"

struct GLFWwindow;
struct ImPlotContext;

namespace gridlens::ui {

/// The window with all that is in it. One at a time, on the main thread.
class Application {
public:
    struct Host {
        std::filesystem::path settings_file;  ///< Empty to remember nothing.
        bool visible = true;
        bool vsync = true;
    };

    /// Opens the window and starts the first launch. Throws an Error where there is no display or no OpenGL.
    Application(const Setup& setup, const WindowOptions& options, Host host);
    ~Application();

    /// Draws only when something has changed, and sleeps otherwise, until the window is closed.
    void run();

    /// Takes in input and results, and draws. `drawn` is called while the picture can still be read back.
    void frame(const std::function<void(render::PixelSize)>& drawn = {});

    /// Throws an Error if the file cannot be written. One that could not be read is left alone.
    void save_settings();

    [[nodiscard]] Context& context() { return *context_; }
    [[nodiscard]] bool exporting() const { return export_.working(); }
    [[nodiscard]] GLFWwindow* window() const { return window_.get(); }
    [[nodiscard]] std::uint64_t frames() const { return frames_; }

private:
    void open_window(const WindowOptions& options);
    void set_look();
    void draw_screen();
    [[nodiscard]] float monitor_scale() const;

    struct Closer {
        void operator()(GLFWwindow* window) const;
        void operator()(ImPlotContext* plots) const;
    };

    Host host_;
    Settings settings_;
    // In the order in which each needs the one before.
    std::unique_ptr<GLFWwindow, Closer> window_;
    std::unique_ptr<render::Gui> gui_;
    std::unique_ptr<ImPlotContext, Closer> plots_;
    std::unique_ptr<Workspace> workspace_;
    std::unique_ptr<Context> context_;
    std::unique_ptr<Panels> panels_;
    ExportDialog export_;
    FullScreen full_screen_;
    std::uint64_t frames_ = 0;
};

}  // namespace gridlens::ui
