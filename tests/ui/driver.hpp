#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "data/buffer.hpp"
#include "desktop/application.hpp"
#include "render/palette.hpp"

namespace gridlens::test {

using render::Colour;
using render::Rect;

/// The real window, worked as a user would work it. Controls are found by their landmarks.
class Driver {
public:
    /// Returns once the first launch and its checks are over.
    explicit Driver(const Setup& setup,
                    const ui::WindowOptions& options = {.size = Dim3{1280, 720}, .source_named = true},
                    const std::filesystem::path& settings_file = {});

    [[nodiscard]] desktop::Application& application() { return application_; }
    [[nodiscard]] ui::Context& context() { return application_.context(); }
    [[nodiscard]] Workspace& workspace() { return context().workspace; }
    [[nodiscard]] const Capture& capture() { return workspace().current()->capture(); }

    /// Draws until the input is used up.
    void frames();
    /// Waits for the background work as well.
    void settle();

    /// The first landmark that begins so; empty if none does.
    [[nodiscard]] static std::string starting(const std::string& words);
    [[nodiscard]] static bool shows(const std::string& landmark);
    /// Throws if it is not on the screen.
    [[nodiscard]] static Rect place(const std::string& landmark);
    /// The middle of a cell of the Data or the Threads view.
    [[nodiscard]] ImVec2 data_cell(render::Cell cell);
    [[nodiscard]] ImVec2 thread_cell(render::Cell cell);

    void move(ImVec2 to);
    void click(ImVec2 at);
    void click(const std::string& landmark) { click(place(landmark).centre()); }
    /// Clicks the view's place and then its tab, and waits for what that starts.
    void visit(std::string_view view);
    void drag(ImVec2 from, ImVec2 by);
    void wheel(ImVec2 at, float notches);
    void press(ImGuiKeyChord chord);
    void type(const std::string& text);
    /// Replaces what a field holds, and waits for the launch.
    void enter(const std::string& field, const std::string& text);

    [[nodiscard]] Buffer screenshot();
    /// From the last screenshot; one is taken if there has been input since.
    [[nodiscard]] Colour pixel(ImVec2 at);
    /// The largest difference in brightness among the pixels of a rectangle, from 0 to 255.
    [[nodiscard]] int contrast_in(Rect rect);

private:
    desktop::Application application_;
    std::optional<Buffer> shot_;
};

/// The 76 × 62 picture example, on the emulator.
[[nodiscard]] Setup picture_setup();
/// A kernel of kernels/small.cu, on the emulator.
[[nodiscard]] Setup small_kernel(const std::string& kernel, Dim3 block,
                                 std::map<std::string, gridlens::Value> arguments = {});

[[nodiscard]] ::testing::AssertionResult same_colour(Colour seen, Colour expected, int tolerance = 3);

}  // namespace gridlens::test
