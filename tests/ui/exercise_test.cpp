#include <thread>

#include "core/files.hpp"
#include "driver.hpp"
#include "support/errors.hpp"

namespace gridlens::test {
namespace {

/// The window of a student with a folder of their own.
class Solving : public ::testing::Test {
protected:
    Solving() { setenv("XDG_CONFIG_HOME", home.path().c_str(), 1); }

    void open(const std::string& name) {
        window.emplace(gridlens::Setup{},
                       ui::WindowOptions{.size = Dim3{1280, 720}, .source_named = true, .lesson = find_exercise(name)},
                       settings);
        window->settle();
    }

    /// Types all of it anew, with one part changed, and waits for the pause that runs it.
    void change(const std::string& old, const std::string& with) {
        std::string text = work();
        ASSERT_TRUE(mentions(text, {old}));
        window->click("editor");
        window->press(ImGuiMod_Ctrl | ImGuiKey_A);
        ImGui::SetClipboardText(text.replace(text.find(old), old.size(), with).c_str());
        window->press(ImGuiMod_Ctrl | ImGuiKey_V);
        while (window->context().editor.pause_left_s()) window->frames();
        window->settle();
    }

    [[nodiscard]] const std::string& work() { return window->context().editor.document()->text; }

    TemporaryDirectory home;
    std::filesystem::path settings = home.path() / "settings.json";
    std::optional<Driver> window;
};

TEST_F(Solving, GoesFromTheStarterThroughAFailureToAPass) {
    open("mirror");
    EXPECT_TRUE(Driver::shows("exercise wrong-result at width=1 height=1"));
    EXPECT_TRUE(Driver::shows("Show the element"));
    EXPECT_FALSE(Driver::shows("hint 1"));
    window->click("Hint");
    EXPECT_TRUE(Driver::shows("hint 1"));

    change("// Store this thread's pixel of out.", "oops");
    EXPECT_TRUE(Driver::shows("compile error"));
    EXPECT_TRUE(Driver::shows("not tried width=1 height=1"));

    // Right wherever one block covers a row.
    change("oops",
           "if (col < width && row < height) out[row * width + col] = in[row * width + width - 1 - threadIdx.x];");
    EXPECT_TRUE(Driver::shows("passed width=5 height=3"));
    EXPECT_TRUE(Driver::shows("failed width=76 height=62"));
    EXPECT_TRUE(Driver::shows("exercise wrong-result at width=20 height=37"));
    EXPECT_TRUE(Driver::shows("tile Expected") && Driver::shows("tile Got"));
    EXPECT_FALSE(Driver::starting("tile Difference").empty());
    EXPECT_GT(window->contrast_in(Driver::place("result 2")), 100);

    window->click("Show the thread");
    const Selection selection = window->workspace().selection;
    ASSERT_TRUE(selection.thread && selection.element);
    EXPECT_EQ(selection.element->value, 16);
    EXPECT_EQ(window->capture().launch.block_idx(*selection.thread), (Index3{1, 0, 0}));
    EXPECT_EQ(window->context().view.line, 4);
    window->click("failed width=76 height=62");
    window->settle();
    EXPECT_EQ(window->capture().buffer("out").layout.extent, (Dim3{76, 62}));

    change("1 - threadIdx.x", "1 - col");
    EXPECT_TRUE(Driver::shows("standing solved"));
    EXPECT_TRUE(Driver::shows("Next exercise"));

    const std::string solution = work();
    window->application().save_settings();
    window.emplace(gridlens::Setup{}, ui::WindowOptions{.size = Dim3{1280, 720}}, settings);
    window->settle();
    EXPECT_EQ(work(), solution);
    EXPECT_TRUE(Driver::shows("standing solved") && Driver::shows("hint 1"));

    window->click("Start over");
    window->settle();
    EXPECT_TRUE(Driver::shows("standing not solved"));
    window->click("Restore my edit");
    EXPECT_EQ(work(), solution);
}

TEST_F(Solving, ALaunchIsChosenInTheBarWithNoCompiler) {
    setenv("GRIDLENS_NVCC", "/none", 1);
    open("block-shape");
    EXPECT_TRUE(Driver::shows("failed load sectors"));
    EXPECT_TRUE(Driver::shows("exercise budget at width=128 height=70"));
    window->enter("block x", "64");
    window->settle();
    EXPECT_TRUE(mentions(window->workspace().problem().value().what(), {"width=1 height=1", "4096 threads"}));
    window->enter("block y", "2");
    window->settle();
    EXPECT_TRUE(
        mentions(read_file(window->context().editor.document()->path()), {"//! block: 64, 2\n", "block.x - 1"}));
    EXPECT_TRUE(Driver::shows("standing solved"));

    window->context().open("blur");
    window->settle();
    EXPECT_EQ(window->context().classroom.attempt(), nullptr);
    EXPECT_TRUE(window->context().showing("Data"));
    EXPECT_TRUE(window->context().settings.exercises.begin()->second.solved);
    unsetenv("GRIDLENS_NVCC");
}

}  // namespace
}  // namespace gridlens::test
