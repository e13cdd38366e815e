#include "driver.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "render/screenshot.hpp"
#include "support/kernels.hpp"
#include "ui/widgets/landmarks.hpp"

namespace gridlens::test {

Driver::Driver(const Setup& setup, const ui::WindowOptions& options, const std::filesystem::path& settings_file)
    : application_(setup, options, {settings_file, false, false}) {
    // Injected clicks come faster than any hand's.
    ImGui::GetIO().MouseDoubleClickTime = 0;
    ImGui::GetIO().KeyRepeatDelay = 1000;
    settle();
}

void Driver::frames() {
    shot_.reset();
    while (!ImGui::GetCurrentContext()->InputEventsQueue.empty()) application_.frame();
    application_.frame();
}

void Driver::settle() {
    frames();
    // A lesson asks for its launches one after another, and an export draws a picture in each frame.
    for (int quiet = 0; quiet < 2;) {
        workspace().settle();
        application_.frame();
        const Player* player = context().classroom.player();
        const bool preparing = player && !player->shown() && !player->strayed();
        quiet = workspace().activity() || preparing || application_.exporting() ? 0 : quiet + 1;
    }
}

std::string Driver::starting(const std::string& words) {
    const auto found = ui::landmarks().lower_bound(words);
    return found != ui::landmarks().end() && found->first.starts_with(words) ? found->first : "";
}

bool Driver::shows(const std::string& landmark) { return ui::landmarks().contains(landmark); }

Rect Driver::place(const std::string& landmark) {
    if (!shows(landmark)) throw std::runtime_error("the window does not show " + landmark);
    return ui::landmarks().at(landmark);
}

ImVec2 Driver::data_cell(render::Cell cell) {
    return render::Viewport{place("data"), context().view.data}.rect_of(cell).centre();
}

ImVec2 Driver::thread_cell(render::Cell cell) {
    return render::Viewport{place("threads"), context().view.threads}.rect_of(cell).centre();
}

void Driver::move(ImVec2 to) {
    ImGui::GetIO().AddMousePosEvent(to.x, to.y);
    frames();
}

void Driver::click(ImVec2 at) {
    ImGui::GetIO().AddMousePosEvent(at.x, at.y);
    for (const bool down : {true, false}) ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, down);
    frames();
}

void Driver::visit(std::string_view view) {
    const ui::PanelKind& kind = ui::panel_named(view);
    if (beside_code(kind.place))
        click(fmt::format("place {}", ui::place_labels.at(static_cast<std::size_t>(kind.place)).name));
    if (const std::string tab = fmt::format("tab {}", kind.tab()); shows(tab)) click(tab);
    settle();
    EXPECT_TRUE(context().showing(view)) << view;
}

void Driver::drag(ImVec2 from, ImVec2 by) {
    ImGui::GetIO().AddMousePosEvent(from.x, from.y);
    ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, true);
    move(from + by);
    ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, false);
    frames();
}

void Driver::wheel(ImVec2 at, float notches) {
    ImGui::GetIO().AddMousePosEvent(at.x, at.y);
    ImGui::GetIO().AddMouseWheelEvent(0, notches);
    frames();
}

void Driver::press(ImGuiKeyChord chord) {
    for (const bool down : {true, false}) {
        for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift}) {
            if (chord & modifier) ImGui::GetIO().AddKeyEvent(modifier, down);
        }
        ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), down);
        shot_.reset();
        application_.frame();
    }
    frames();
}

void Driver::type(const std::string& text) {
    ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    frames();
}

void Driver::enter(const std::string& field, const std::string& text) {
    click(field);
    press(ImGuiMod_Ctrl | ImGuiKey_A);
    type(text);
    press(ImGuiKey_Enter);
    settle();
}

Buffer Driver::screenshot() {
    std::optional<Buffer> shot;
    application_.frame([&](render::PixelSize size) { shot = render::screenshot(size); });
    return std::move(*shot);
}

Colour Driver::pixel(ImVec2 at) {
    if (!shot_) shot_ = screenshot();
    const Layout& layout = shot_->layout;
    const std::uint32_t element =
        layout.extent.linear({static_cast<std::uint32_t>(at.x), static_cast<std::uint32_t>(at.y)});
    const auto bytes = shot_->bytes.span<std::uint8_t>().subspan(layout.offset_of(element), 3);
    return IM_COL32(bytes[0], bytes[1], bytes[2], 255);
}

int Driver::contrast_in(Rect rect) {
    int darkest = 255, brightest = 0;
    for (int y = 0; y < rect.height(); ++y) {
        for (int x = 0; x < rect.width(); ++x) {
            const Colour colour = pixel(rect.min + ImVec2(x, y));
            const int brightness = static_cast<int>((colour & 255) + (colour >> 8 & 255) + (colour >> 16 & 255)) / 3;
            darkest = std::min(darkest, brightness);
            brightest = std::max(brightest, brightness);
        }
    }
    return brightest - darkest;
}

Setup picture_setup() { return {.engine = EngineChoice::emulator}; }

Setup small_kernel(const std::string& kernel, Dim3 block, std::map<std::string, gridlens::Value> arguments) {
    return {.source = test_file("ui/kernels/small.cu"),
            .kernel = kernel,
            .block = block,
            .arguments = std::move(arguments),
            .engine = EngineChoice::emulator};
}

::testing::AssertionResult same_colour(Colour seen, Colour expected, int tolerance) {
    for (const int shift : {0, 8, 16}) {
        if (std::abs(static_cast<int>(seen >> shift & 255) - static_cast<int>(expected >> shift & 255)) > tolerance) {
            return ::testing::AssertionFailure() << fmt::format("saw {:08x}, expected {:08x} (ABGR)", seen, expected);
        }
    }
    return ::testing::AssertionSuccess();
}

}  // namespace gridlens::test
