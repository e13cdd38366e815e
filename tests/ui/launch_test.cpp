#include <GLFW/glfw3.h>

#include <thread>

#include "core/files.hpp"
#include "core/json.hpp"
#include "data/image.hpp"
#include "driver.hpp"
#include "setup/examples.hpp"

namespace gridlens::test {
namespace {

using render::block_colour;

TEST(LaunchPanel, OpensOnThePictureAndRedrawsWhenTheBlockIsDragged) {
    Driver window(picture_setup());
    for (const char* figure : {"20 blocks", "5,120 threads", "408 idle", "status modelled"})
        EXPECT_TRUE(window.shows(figure)) << figure;
    window.drag(window.place("opacity").centre(), {200, 0});
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({17, 12})), block_colour({1, 0})));

    window.drag(window.place("block x").centre(), {60, 0});
    window.settle();
    const Launch launch = window.capture().launch;
    ASSERT_GT(launch.block.x, 18U);
    EXPECT_EQ(launch.grid.x, ceil_div(76U, launch.block.x));
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({17, 12})), block_colour({0, 0})));
}

TEST(LaunchPanel, AnImpossibleBlockIsExplainedBesideItAndThePictureStays) {
    Driver window(picture_setup());
    const Colour before = window.pixel(window.data_cell({40, 28}));
    window.enter("block x", "65");
    ASSERT_TRUE(window.workspace().problem());
    EXPECT_NE(std::string(window.workspace().problem()->what()).find("1040"), std::string::npos);
    EXPECT_GE(window.place("problem").min.y, window.place("block x").max.y);
    EXPECT_LE(window.place("problem").min.y, window.place("block x").max.y + 12);
    EXPECT_TRUE(same_colour(window.pixel(window.place("problem").min + ImVec2(3, 3)), render::rgb(0xc22a33)));
    EXPECT_EQ(window.pixel(window.data_cell({40, 28})), before);

    window.enter("block x", "32");
    EXPECT_FALSE(window.shows("problem"));
    EXPECT_EQ(window.capture().launch.block, (Dim3{32, 16}));
}

TEST(LaunchPanel, AGridOfOnesOwnLastsUntilFitIsTicked) {
    Driver window(picture_setup());
    window.enter("grid x", "4");
    window.enter("data x", "100");
    EXPECT_EQ(window.capture().launch.grid, (Dim3{4, 4}));
    EXPECT_EQ(window.capture().main_buffer()->layout.extent, (Dim3{100, 62}));
    window.click("Fit the grid to the data");
    window.settle();
    EXPECT_EQ(window.capture().launch.grid, (Dim3{7, 4}));

    window.click("Copy code");
    EXPECT_NE(std::string(ImGui::GetClipboardText()).find("grid(7, 4)"), std::string::npos);
    window.click("Copy command");
    EXPECT_NE(std::string(ImGui::GetClipboardText()).find("100x62"), std::string::npos);
}

TEST(LaunchPanel, ChoosesAnExampleAndADevice) {
    Driver window(picture_setup());
    window.click("engine");
    window.frames();
    window.click("GeForce GTX 480");
    window.settle();
    EXPECT_EQ(window.capture().device.sms, 15U);

    const Example& other = examples().front();
    window.click("example");
    window.frames();
    window.click(other.title);
    window.settle();
    EXPECT_EQ(window.workspace().current()->setup.source.text(), other.name);
    EXPECT_EQ(window.capture().device.sms, 15U);
}

TEST(LaunchPanel, EveryExampleDrawsInEveryView) {
    ASSERT_FALSE(examples().empty());
    Driver window(picture_setup());
    for (const Example& example : examples()) {
        window.context().open(example.name);
        window.settle();
        ASSERT_EQ(window.workspace().current()->setup.source.text(), example.name);
        for (const ui::PanelKind& kind : ui::panel_kinds()) {
            if (!kind.is_offered(window.context())) continue;
            window.context().show(kind.name);
            window.settle();
            EXPECT_FALSE(window.shows("panel error")) << example.name << ": " << window.workspace().notice->text;
        }
    }
}

TEST(Files, ASavedCaptureOpensAgainAndIsNotOverwrittenUnasked) {
    const TemporaryDirectory folder;
    const std::filesystem::path file = folder.path() / "100% né.gridlens";
    Driver window(picture_setup());
    const auto name_file = [&](ImGuiKeyChord dialog) {
        window.press(dialog);
        window.frames();
        window.type(file.string());
        window.press(ImGuiKey_Enter);
        window.settle();
    };
    const Colour saved = window.pixel(window.data_cell({40, 28}));
    name_file(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S);
    ASSERT_TRUE(exists(file));

    window.enter("block x", "8");
    name_file(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S);
    EXPECT_TRUE(window.shows("Replace"));
    window.click("Cancel");

    name_file(ImGuiMod_Ctrl | ImGuiKey_O);
    EXPECT_TRUE(window.shows("status saved capture"));
    EXPECT_EQ(window.capture().launch.block, (Dim3{16, 16}));
    EXPECT_EQ(window.pixel(window.data_cell({40, 28})), saved);
    EXPECT_EQ(window.context().settings.recent, std::vector{file.string()});
}

TEST(Files, ADroppedPictureBecomesTheDataAndABadFileLosesNothing) {
    const TemporaryDirectory folder;
    const std::string picture = folder.path() / "picture.png", broken = folder.path() / "broken.gridlens";
    write_png(picture, Buffer({Scalar::u8, {40, 30}}).view());
    write_file(broken, "not a capture");
    Driver window(picture_setup());
    const auto drop = [&](const std::string& path) {
        GLFWwindow* const target = window.application().window();
        const GLFWdropfun callback = glfwSetDropCallback(target, nullptr);
        glfwSetDropCallback(target, callback);
        const char* name = path.c_str();
        callback(target, 1, &name);
        window.settle();
    };
    drop(picture);
    EXPECT_EQ(window.capture().main_buffer()->layout.extent, (Dim3{40, 30}));
    drop(broken);
    EXPECT_TRUE(window.shows("problem"));
    EXPECT_EQ(window.capture().launch.grid, (Dim3{3, 2}));
}

TEST(Handling, ALongRunShowsProgressAndStops) {
    Driver window(picture_setup());
    const gridlens::Setup endless = small_kernel("endless", {32}, {{"out", "32"}});
    window.workspace().change(endless);
    while (!window.shows("progress") && window.workspace().activity()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        window.frames();
    }
    window.click("Stop");
    window.settle();
    EXPECT_FALSE(window.shows("progress"));
    EXPECT_TRUE(window.shows("problem"));
    EXPECT_EQ(window.capture().idle_threads(), 408U);

    // The newest request wins over one that would never end.
    window.workspace().change(endless);
    window.workspace().change(small_kernel("greet", {3}));
    window.settle();
    EXPECT_EQ(window.capture().kernel.name, "greet");
    EXPECT_FALSE(window.shows("problem"));
}

TEST(Handling, AnIdleWindowDrawsNothing) {
    Driver window(picture_setup());
    const std::uint64_t before = window.application().frames();
    const std::jthread closer([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(1500));
        glfwSetWindowShouldClose(window.application().window(), GLFW_TRUE);
        glfwPostEmptyEvent();
    });
    window.application().run();
    EXPECT_LE(window.application().frames() - before, 6U);
}

TEST(Handling, MoreFramesFollowTheOneThatEndsLongWork) {
    Driver window(picture_setup());
    window.workspace().change(small_kernel("endless", {32}, {{"out", "32"}}));
    while (window.application().rest_s() == 0) window.frames();
    ASSERT_TRUE(window.workspace().activity());

    window.workspace().change(picture_setup());
    window.settle();
    EXPECT_EQ(window.application().rest_s(), 0);
}

TEST(Handling, SettingsAndTheLastSetUpAreRemembered) {
    const TemporaryDirectory folder;
    const std::filesystem::path file = folder.path() / "settings.json";
    const ui::WindowOptions unnamed{.size = Dim3{1280, 720}};
    float left = 0;
    {
        Driver window(picture_setup(), unnamed, file);
        window.enter("block y", "4");
        window.press(ImGuiKey_T);
        window.press(ImGuiKey_C);
        window.drag(window.place("left splitter").centre(), {40, 0});
        left = window.place("left splitter").min.x;
        window.application().save_settings();
    }
    Driver window({}, unnamed, file);
    EXPECT_EQ(window.capture().launch.block, (Dim3{16, 4}));
    EXPECT_EQ(window.context().view.colouring, Colouring::thread);
    EXPECT_NEAR(left, 580, 2);
    EXPECT_EQ(window.place("left splitter").min.x, left);
    EXPECT_TRUE(same_colour(window.pixel(window.place("data").min + ImVec2(2, 2)), render::light_theme.canvas));
}

TEST(Handling, AViewThatIsNoLongerOfferedIsNotBroughtBack) {
    const TemporaryDirectory folder;
    save_settings(folder.path() / "settings.json", {.dock = "Streams", .dock_open = true});
    Driver window(picture_setup(), {.size = Dim3{1280, 720}, .source_named = true}, folder.path() / "settings.json");
    EXPECT_TRUE(window.shows("data"));
}

TEST(Handling, AClickThatClosesAMenuDoesNothingElse) {
    Driver window(picture_setup());
    window.visit("Occupancy");
    const Dim3 block = window.capture().launch.block;
    const Rect chart = window.place("threads per block");
    window.click("menu File");
    for (const bool closes : {true, false}) {
        window.click(chart.centre());
        window.settle();
        EXPECT_EQ(window.capture().launch.block == block, closes);
    }
}

TEST(Handling, SettingsThatCannotBeReadAreNamedAndLeftAlone) {
    const TemporaryDirectory folder;
    const std::filesystem::path file = folder.path() / "settings.json";
    for (const std::string contents : {R"({"format": 99})", R"({"format": 1, "zoom": "big"})", "{"}) {
        write_file(file, contents);
        Driver window(picture_setup(), {.size = Dim3{900, 500}}, file);
        EXPECT_NE(window.workspace().notice->text.find(file.string()), std::string::npos);
        window.application().save_settings();
        EXPECT_EQ(read_file(file), contents);
    }
}

TEST(Handling, MenusKeysAndHelpShareTheirCommands) {
    Driver window(picture_setup());
    window.click("menu View");
    window.frames();
    window.click("menu Next view of the place");
    EXPECT_TRUE(window.shows("threads"));
    window.press(ImGuiKey_V);
    window.press(ImGuiKey_V);
    window.press(ImGuiKey_4);
    EXPECT_FALSE(window.shows("data"));
    window.press(ImGuiKey_1);
    EXPECT_TRUE(window.shows("data"));
    window.type("?");
    EXPECT_TRUE(window.shows("keys"));
    window.press(ImGuiKey_Escape);
    EXPECT_FALSE(window.shows("keys"));

    window.move(window.place("408 idle").centre());
    for (int i = 0; i < 40 && !window.shows("tooltip"); ++i) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        window.frames();
    }
    EXPECT_TRUE(window.shows("tooltip"));
}

TEST(Keys, AChordCountsEvenIfItsModifierComesUpInTheSameFrame) {
    Driver driver(picture_setup());
    ImGuiIO& io = ImGui::GetIO();
    io.AddKeyEvent(ImGuiMod_Ctrl, true);
    driver.frames();
    io.AddKeyEvent(ImGuiKey_Equal, true);
    io.AddKeyEvent(ImGuiMod_Ctrl, false);
    io.AddKeyEvent(ImGuiKey_Equal, false);
    driver.frames();
    EXPECT_GT(driver.context().settings.zoom, 1);
    EXPECT_EQ(driver.workspace().playback.speed, 1);
}

TEST(Handling, ComparedRunsShareTheRangeOfTheirReads) {
    Driver window({.source = "matmul_tiled", .shown = "a", .engine = EngineChoice::emulator});
    window.context().view.colouring = Colouring::reads;
    window.context().view.buffer = "a";
    const auto top = [&](const gridlens::Run& run) {
        return window.context().scene(run, &run.capture().buffer("a")).most_reads;
    };
    EXPECT_EQ(top(*window.workspace().current()), 4U);
    window.press(ImGuiKey_P);
    window.enter("data x", "130");
    window.enter("data y", "130");
    EXPECT_EQ(top(*window.workspace().current()), 9U);
    EXPECT_EQ(top(*window.workspace().pinned()), 9U);
}

TEST(Handling, AllBuffersStandSideBySideWithWhatAThreadRead) {
    Driver window({.source = "matmul_tiled", .engine = EngineChoice::emulator});
    window.press(ImGuiKey_A);
    window.click("data c");
    window.settle();
    EXPECT_EQ(window.workspace().selection.buffer, "c");
    for (const std::string input : {"a", "b"}) {
        EXPECT_GT(window.contrast_in(window.place("data " + input).inset(50)), 100);
        EXPECT_EQ(window.context().view.overlays.at("read " + input).buffer, input);
    }
}

TEST(Handling, EveryTabOfTheFirstReleaseOpensFromItsSettings) {
    const TemporaryDirectory folder;
    for (const auto& [view, dock] :
         {std::pair("Schedulers", "Findings"), {"3D", "Timeline"}, {"Source", "Warp"}, {"Threads", "Code"}}) {
        write_file(folder.path() / "s.json",
                   Json{{"format", 1}, {"view", view}, {"dock", dock}, {"dock_open", true}}.dump());
        Driver window(picture_setup(), {.size = Dim3{1280, 720}}, folder.path() / "s.json");
        EXPECT_TRUE(window.context().showing(view) && window.context().showing(dock)) << view << ", " << dock;
    }
}

}  // namespace
}  // namespace gridlens::test
