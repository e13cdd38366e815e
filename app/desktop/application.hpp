#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "desktop/full_screen.hpp"
#include "ui/shell/shell.hpp"

struct GLFWwindow;

namespace gridlens::desktop {

/// The desktop's window, and the settings file. One at a time, on the main thread.
class Application {
public:
    struct Host {
        std::filesystem::path settings_file;  ///< Empty to remember nothing.
        bool visible = true;
        bool vsync = true;
    };

    /// Opens the window and starts the first launch. Throws an Error where there is no display or no OpenGL.
    Application(const Setup& setup, const ui::WindowOptions& options, Host host);
    ~Application();

    /// Draws only when something has changed, and sleeps otherwise, until the window is closed.
    void run();

    /// Takes in input and results, and draws. `drawn` is called while the picture can still be read back.
    void frame(const std::function<void(render::PixelSize)>& drawn = {});

    /// Throws an Error if the file cannot be written. One that could not be read is left alone.
    /// False where there is no file for them.
    bool save_settings();

    [[nodiscard]] ui::Context& context() { return shell_->context(); }
    [[nodiscard]] std::optional<double> rest_s() { return shell_->rest_s(); }
    [[nodiscard]] bool exporting() const { return shell_->exporting(); }
    [[nodiscard]] GLFWwindow* window() const { return window_.get(); }
    [[nodiscard]] std::uint64_t frames() const { return frames_; }

private:
    void open_window(const ui::WindowOptions& options);
    [[nodiscard]] float monitor_scale() const;

    struct Closer {
        void operator()(GLFWwindow* window) const;
    };

    Host host_;
    Settings settings_;
    // In the order in which each needs the one before.
    std::unique_ptr<GLFWwindow, Closer> window_;
    std::unique_ptr<ui::Shell> shell_;
    FullScreen full_screen_;
    std::uint64_t frames_ = 0;
};

/// Opens the window and returns the exit status once it is closed. Throws an Error where there is no display.
int run_window(const Setup& setup, const ui::WindowOptions& options);

}  // namespace gridlens::desktop
