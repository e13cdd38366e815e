#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "desktop/application.hpp"

namespace gridlens {

using Clock = std::chrono::steady_clock;

[[nodiscard]] inline double milliseconds(Clock::duration span) {
    return std::chrono::duration<double, std::milli>(span).count();
}

/// Medians in milliseconds, each from the start of a sample.
struct Times {
    double prepared;
    double issued;     ///< The host has built the frame and handed it to OpenGL.
    double finished;   ///< OpenGL has drawn it.
    double displayed;  ///< The display has it too; a virtual one takes a copy through the host.
    double worst;      ///< Of `finished`.
};

/// The real window, with an example that has run on a picture of the given size.
class Bench {
public:
    Bench(const std::string& example, Dim3 data, Dim3 window, bool check);

    [[nodiscard]] ui::Context& context() { return application_.context(); }
    [[nodiscard]] Workspace& workspace() { return context().workspace; }
    [[nodiscard]] std::string description();

    /// Each sample is a call of `prepare` with its number, and then a frame.
    [[nodiscard]] Times time(const std::function<void(int)>& prepare);

private:
    desktop::Application application_;
};

void compare_frames(Dim3 data, Dim3 window);
void compare_changes(Dim3 data, Dim3 window);
void compare_steps(Dim3 window);
void compare_starts();
/// What compare_starts runs in a process of its own.
void report_start(std::string_view kind);

}  // namespace gridlens
