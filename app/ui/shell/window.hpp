#pragma once

#include <optional>
#include <string>

#include "render/colouring.hpp"
#include "workspace/setup.hpp"

namespace gridlens::ui {

/// What is left out comes from the user's settings.
struct WindowOptions {
    std::optional<Colouring> colouring;
    std::optional<Dim3> size;   ///< In pixels.
    bool source_named = false;  ///< Without a source on the command line, the last set-up is opened again.
    std::string lesson;         ///< A file to start with.
    bool presenting = false;
};

/// Opens the window and returns the exit status once it is closed. Throws an Error where there is no display.
int run_window(const Setup& setup, const WindowOptions& options);

}  // namespace gridlens::ui
