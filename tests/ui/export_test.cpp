#include <algorithm>

#include "capture/capture_file.hpp"
#include "core/files.hpp"
#include "data/image.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"
#include "ui/driver.hpp"
#include "ui/shell/commands.hpp"

namespace gridlens::test {
namespace {

void save_as(Driver& driver, const std::filesystem::path& file) {
    driver.frames();
    driver.frames();
    driver.type(file);
    driver.press(ImGuiKey_Enter);
}

TEST(ExportDialog, SavesTheViewsAtAnySizeAndLeavesTheWindowAsItWas) {
    const TemporaryDirectory folder;
    Driver driver(picture_setup());
    const ImVec2 cell = driver.data_cell({20, 20});
    const Colour colour = driver.pixel(cell);

    driver.press(ImGuiMod_Ctrl | ImGuiKey_E);
    driver.enter("figure x", "2400");
    const Rect preview = driver.place("preview");
    EXPECT_NEAR(preview.width() / preview.height(), 2400.0 / 1080, 0.02);
    EXPECT_TRUE(same_colour(driver.pixel(preview.min + ImVec2(3, 3)), render::dark_theme.panel));
    driver.click("Light");
    driver.settle();
    EXPECT_TRUE(same_colour(driver.pixel(preview.min + ImVec2(3, 3)), render::light_theme.panel));
    driver.click("Save a picture…");
    save_as(driver, folder.path() / "slide");
    driver.settle();

    const Buffer picture = read_image(folder.path() / "slide.png");
    EXPECT_EQ(picture.layout.extent, (Dim3{2400, 1080}));
    EXPECT_GT(picture.bytes.span<std::uint8_t>()[0], 230) << "the light theme";
    EXPECT_EQ(driver.data_cell({20, 20}), cell);
    EXPECT_TRUE(same_colour(driver.pixel(cell), colour));
}

TEST(ExportDialog, AnAnimationCanBeStoppedOrFinished) {
    const TemporaryDirectory folder;
    Driver driver(picture_setup());
    for (const bool stop : {true, false}) {
        driver.press(ImGuiMod_Ctrl | ImGuiKey_E);
        driver.enter("figure x", "320");
        driver.enter("figure y", "240");
        driver.click("Save an animation…");
        save_as(driver, folder.path() / "film.gif");
        ASSERT_TRUE(Driver::shows("filming"));
        if (stop) driver.press(ImGuiKey_Escape);
        driver.settle();
        EXPECT_EQ(exists(folder.path() / "film.gif"), !stop);
        EXPECT_FALSE(Driver::shows("filming"));
    }
    EXPECT_TRUE(read_file(folder.path() / "film.gif").starts_with("GIF89a"));
    EXPECT_FALSE(driver.workspace().playback.at_ns);
}

TEST(ExportDialog, AnAnimationEndsWithAMessageIfAnotherLaunchArrives) {
    const TemporaryDirectory folder;
    for (const std::string_view view : {"Block", "Data"}) {
        Driver driver({.source = std::string("matmul_tiled"), .engine = EngineChoice::emulator});
        driver.visit(view);
        driver.press(ImGuiMod_Ctrl | ImGuiKey_E);
        driver.enter("figure x", "320");
        driver.enter("figure y", "240");
        driver.workspace().stepper.set_unit(StepUnit::line);
        driver.click("Save an animation…");
        save_as(driver, folder.path() / "film.gif");
        ASSERT_TRUE(Driver::shows("filming"));

        driver.workspace().change(picture_setup());
        driver.workspace().settle();
        driver.settle();
        EXPECT_FALSE(exists(folder.path() / "film.gif")) << view;
        EXPECT_TRUE(mentions(driver.workspace().notice.value_or(Notice{}).text, {"changed", "again"}));
    }
}

TEST(ExportDialog, SavesAHandoutAndATraceAndEveryViewOpensOnTheHandout) {
    const TemporaryDirectory folder;
    Driver driver(picture_setup());
    ui::run_command(driver.context(), "Export the timeline…");
    save_as(driver, folder.path() / "times");
    driver.settle();
    EXPECT_TRUE(mentions(read_file(folder.path() / "times.json"), {"traceEvents", "block (4, 3, 0)"}));

    ui::run_command(driver.context(), "Save a handout…");
    save_as(driver, folder.path() / "goal");
    driver.settle();
    driver.context().open(folder.path() / "goal.gridlens");
    driver.settle();
    EXPECT_FALSE(driver.workspace().current()->repeatable());
    EXPECT_EQ(driver.capture().kernel.source + driver.capture().kernel.ptx, "");
    for (const std::string_view view : view_names) {
        driver.context().show(view);
        driver.settle();
        EXPECT_FALSE(Driver::shows("panel error")) << view;
    }
}

TEST(RecordedProgram, OpensWithItsStripAndRunsNothing) {
    Driver driver(picture_setup());
    driver.context().open(test_file("captures/program-h200.gridlens"));
    driver.settle();
    EXPECT_FALSE(Driver::shows("Run program"));
    EXPECT_FALSE(ui::command_named("Run program").available(driver.context()));
    EXPECT_EQ(driver.workspace().program.record->output, "c[999] = 1000\n");
    EXPECT_EQ(driver.workspace().program.record->events.at(3).place.text,
              "cudaMemcpy(a, host_a.data(), bytes, cudaMemcpyHostToDevice);");
    driver.click("launch 1");
    driver.settle();
    EXPECT_EQ(driver.workspace().current()->outcome.capture,
              driver.workspace().program.record->kept_launches()[0]->capture);
}

}  // namespace
}  // namespace gridlens::test
