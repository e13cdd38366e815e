#include <fmt/format.h>
#include <set>

#include "core/files.hpp"
#include "support/errors.hpp"
#include "ui/driver.hpp"
#include "ui/shell/panels.hpp"

namespace gridlens::test {
namespace {

ui::WindowOptions presenting(const std::filesystem::path& lesson) {
    return {.size = Dim3{1280, 720}, .source_named = true, .lesson = lesson, .presenting = true};
}

void go(Driver& driver, ImGuiKey key, int times = 1) {
    for (int i = 0; i < times; ++i) {
        driver.press(key);
        driver.settle();
    }
}

TEST(LessonWindow, TheClickerGoesThroughEveryLessonAndAllOfItFits) {
    ASSERT_FALSE(list_lessons().empty());
    Driver driver(picture_setup(), presenting({}));
    for (const LessonEntry& entry : list_lessons()) {
        driver.context().open(entry.file);
        driver.settle();
        const Player& player = *driver.context().classroom.player();
        for (;; go(driver, ImGuiKey_PageDown)) {
            SCOPED_TRACE(entry.title + ": " + player.step().title + (player.revealed() ? ", revealed" : ""));
            ASSERT_EQ(player.problem(), "");
            EXPECT_FALSE(Driver::shows("lesson cramped") || Driver::shows("panel error"));
            EXPECT_TRUE(Driver::shows("code excerpt") || player.stage().moment.code_from.empty());
            for (const std::string& view : player.stage().views) EXPECT_TRUE(driver.context().showing(view)) << view;
            if (player.at_end()) break;
        }
    }
}

TEST(LessonWindow, AClickIsTheGuessAndTheInspectorWaitsForIt) {
    Driver driver(picture_setup(), presenting(find_lesson("3")));
    go(driver, ImGuiKey_PageDown, 2);
    driver.move(driver.data_cell({17, 30}));
    EXPECT_FALSE(Driver::shows("position: column 17, row 30"));
    driver.click(driver.data_cell({17, 30}));
    driver.settle();
    EXPECT_TRUE(Driver::shows("answer Not column 17, row 30, but column 34, row 17"));

    go(driver, ImGuiKey_PageUp);
    driver.click(driver.data_cell({34, 17}));
    driver.settle();
    EXPECT_TRUE(Driver::shows("answer Right: column 34, row 17"));
    EXPECT_TRUE(Driver::shows("threadIdx: x 2, y 1"));
}

TEST(LessonWindow, AGuessIsTypedAndHomeReturnsAfterAQuestionFromTheRoom) {
    Driver driver(picture_setup(), presenting(find_lesson("3")));
    driver.enter("guess", "5x4");
    EXPECT_TRUE(Driver::shows("answer Right: 5 × 4"));

    driver.enter("block x", "64");
    EXPECT_EQ(driver.capture().launch.grid, (Dim3{2, 4}));
    driver.enter("block y", "64");
    EXPECT_TRUE(Driver::shows("problem"));
    EXPECT_TRUE(Driver::shows("Return to the step"));
    go(driver, ImGuiKey_Home);
    EXPECT_EQ(driver.capture().launch.block, (Dim3{16, 16}));
    EXPECT_TRUE(Driver::shows("answer Right: 5 × 4"));
}

TEST(LessonWindow, OneKeyPresentsWithLargeTypeAndFullContrast) {
    Driver driver(picture_setup());
    const float field = Driver::place("block x").height();
    go(driver, ImGuiKey_F11);
    EXPECT_GT(Driver::place("block x").height(), 1.5F * field);
    EXPECT_EQ(driver.contrast_in({{0, 0}, {640, 56}}), 255);
    EXPECT_FALSE(Driver::shows("menu File"));
    EXPECT_TRUE(Driver::shows("SMs: 20 of 132 used"));
    go(driver, ImGuiKey_F11);
    EXPECT_EQ(Driver::place("block x").height(), field);
}

TEST(LessonWindow, TheFirstStartOffersALessonAndLeavingGivesTheTabsBack) {
    Driver driver(picture_setup(), {.size = Dim3{1280, 720}});
    const Settings before = driver.context().settings;
    driver.click("Start the first lesson");
    driver.settle();
    EXPECT_EQ(driver.capture().engine, EngineKind::gpu) << "it opens on a recording";
    EXPECT_NE(driver.context().settings, before);
    driver.click("Leave the lesson");
    EXPECT_EQ(driver.context().settings, before);
    EXPECT_FALSE(Driver::shows("Start the first lesson"));
}

TEST(LessonWindow, FollowsAnEditAndKeepsTheLessonThroughABadOne) {
    const TemporaryDirectory folder;
    const std::filesystem::path file = folder.path() / "mine.lesson";
    write_file(file, "## A\n> open scale\n> block 8,8\n");
    Driver driver(picture_setup(), presenting(file));
    const auto edit = [&](std::string_view text, const std::function<bool()>& seen) {
        write_file(file, text);
        for (int tries = 0; tries < 2000 && !seen(); ++tries) driver.settle();
        return seen();
    };
    ASSERT_TRUE(edit("## A\n> open scale\n> blok 4,4\n", [&] { return driver.workspace().notice.has_value(); }));
    EXPECT_TRUE(mentions(driver.workspace().notice->text, {"mine.lesson:3"}));
    EXPECT_EQ(driver.capture().launch.block, (Dim3{8, 8}));
    EXPECT_TRUE(
        edit("## A\n> open scale\n> block 4,4\n\n", [&] { return driver.capture().launch.block == Dim3{4, 4}; }));
}

TEST(LessonWindow, LessonsCanNameEveryView) {
    std::set<std::string_view> tabs{"Code", "Source", "Findings", "Output"};
    for (const ui::PanelKind& kind : ui::panel_kinds()) {
        if (beside_code(kind.place)) tabs.insert(kind.name);
    }
    EXPECT_EQ(tabs, std::set(view_names.begin(), view_names.end()));
}

TEST(SchedulersPanel, IsLabelledAModelAndStepsByCycles) {
    Driver driver({.source = "vector_add", .block = Dim3{384}, .engine = EngineChoice::emulator});
    driver.visit("Schedulers");
    EXPECT_TRUE(Driver::shows("model"));
    EXPECT_TRUE(Driver::shows("scheduler 3: busy 50% of the time"));
    go(driver, ImGuiKey_RightBracket, 5);
    EXPECT_TRUE(Driver::shows("scheduler 1: warp 5 issues; 1 eligible, 1 stalled"));
    driver.press(ImGuiKey_End);
    driver.enter("latency", "8");
    EXPECT_TRUE(Driver::shows("scheduler 0: busy 100% of the time"));
}

}  // namespace
}  // namespace gridlens::test
