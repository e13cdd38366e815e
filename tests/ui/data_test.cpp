#include "driver.hpp"

namespace gridlens::test {
namespace {

using namespace render;

void colour_by(Driver& window, const std::string& name) {
    window.click("colouring");
    window.frames();
    window.click(name);
}

Rect around(ImVec2 point, float reach) { return Rect{point, point}.inset(-reach); }

TEST(DataView, EachColouringGivesTheWritersColour) {
    Driver window(picture_setup());
    window.context().settings.opacity = 1;
    // Column 41, row 29 is thread (9, 13) of block (2, 1): linear id 217, which is lane 25 of warp 6.
    const BlockRecord block = window.capture().blocks.at(7);
    const std::vector<std::pair<std::string, Colour>> expected{
        {"Thread", ramp_colour(217 / 255.F)},
        {"Warp", distinct_colour(6)},
        {"Lane", ramp_colour(25 / 31.F)},
        {"SM", distinct_colour(block.sm.value)},
        {"Start time", ramp_colour(block.start_ns / window.capture().counts.duration_ns)},
        {"Writers", one_writer_colour},
        {"Block", block_colour({2, 1})}};
    for (const auto& [name, colour] : expected) {
        colour_by(window, name);
        EXPECT_TRUE(same_colour(window.pixel(window.data_cell({41, 29})), colour)) << name;
    }
}

TEST(DataView, APixelSelectsItsThreadWarpBlockSmAndBar) {
    Driver window(picture_setup());
    window.visit("Timeline");
    window.click(window.data_cell({41, 21}));
    const Selection& selection = window.workspace().selection;
    EXPECT_EQ(selection.element, ElementNumber{21 * 76 + 41});
    EXPECT_EQ(selection.thread, ThreadNumber{7 * 256 + 89});
    EXPECT_EQ(selection.warp, WarpNumber{7 * 8 + 2});
    EXPECT_EQ(selection.block, BlockNumber{7});
    EXPECT_EQ(selection.sm, window.capture().blocks.at(7).sm);
    for (const char* row :
         {"position: column 41, row 21", "column: 2 · 16 + 9 = 41", "row: 1 · 16 + 5 = 21", "lane: 25"}) {
        EXPECT_TRUE(window.shows(row)) << row;
    }

    const Rect bar = window.place("selected bar");
    window.press(ImGuiKey_RightArrow);
    window.press(ImGuiKey_UpArrow);
    EXPECT_EQ(selection.element, ElementNumber{20 * 76 + 42});
    window.press(ImGuiKey_Escape);
    EXPECT_FALSE(selection);
    window.click(bar.centre());
    EXPECT_EQ(selection.block, BlockNumber{7});
    EXPECT_FALSE(selection.thread);
}

TEST(DataView, AnSmLightsUpItsBlocksAlone) {
    Driver window(picture_setup());
    window.context().settings.opacity = 1;
    window.visit("SMs");
    const SmId sm = window.capture().blocks.at(7).sm;
    window.click("SM " + std::to_string(sm.value));
    EXPECT_EQ(window.workspace().selection.sm, sm);
    for (std::uint32_t block = 0; block < 20; ++block) {
        const Index3 at = window.capture().launch.grid.position(block);
        const Colour seen = window.pixel(window.data_cell({at.x * 16 + 8, at.y * 16 + 11}));
        EXPECT_EQ(static_cast<bool>(same_colour(seen, block_colour(at))), window.capture().blocks.at(block).sm == sm)
            << block;
    }
}

TEST(DataView, TheOverhangIsHatchedAndHoldsIdleThreads) {
    Driver window(picture_setup());
    EXPECT_GT(window.contrast_in(around(window.data_cell({78, 24}), 3)), 30);
    window.click(window.data_cell({78, 24}));
    EXPECT_EQ(window.workspace().selection.thread, window.capture().launch.thread_at({4, 1}, {14, 8}));
    EXPECT_TRUE(window.shows("column: 4 · 16 + 14 = 78, past 75"));
}

TEST(DataView, UnwrittenElementsAreHatched) {
    gridlens::Setup setup = picture_setup();
    setup.grid = Dim3{4, 3};
    Driver window(setup);
    EXPECT_GT(window.contrast_in(around(window.data_cell({70, 55}), 4)), 30);
    window.move(window.data_cell({70, 55}));
    EXPECT_TRUE(window.shows("writers: none"));
}

TEST(DataView, TheColoursFollowTheRecordedWriterAndReads) {
    Driver window(small_kernel("reverse", {64}, {{"in", "256:iota"}, {"out", "256"}}));
    window.context().settings.opacity = 1;
    const ImVec2 corner{-8, -8};  // Clear of the cell's number.
    window.frames();
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({4, 0}) + corner / 2), block_colour({3})));
    window.click(window.data_cell({4, 0}));
    EXPECT_EQ(window.workspace().selection.thread, ThreadNumber{251});
    EXPECT_TRUE(window.shows("out: [4]"));
    window.press(ImGuiKey_Escape);

    window.click("buffer");
    window.frames();
    window.click("in");
    colour_by(window, "Reads");
    ASSERT_TRUE(window.workspace().current()->analysis->reads.contains("in"));
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({0, 0})), ramp_colour(1)));
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({9, 3})), ramp_colour(1 / 257.F)));
}

TEST(DataView, ShowsValuesBeforeAndAfterAndNumbersCloseUp) {
    Driver window(small_kernel("fill", {64}, {{"out", "256"}}));
    colour_by(window, "Value");
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({8, 6})), rgb(0xc8c8c8)));  // Element 200 of 0 to 255.
    EXPECT_EQ(window.contrast_in(around(window.data_cell({8, 6}), 5)), 0);
    window.wheel(window.data_cell({8, 6}), 6);
    EXPECT_GT(window.contrast_in(around(window.data_cell({8, 6}), 8)), 100);
    window.press(ImGuiKey_F);
    window.click("Before");
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({8, 6})), rgb(0)));
}

TEST(DataView, MarksAnAccessOutOfBoundsAndOtherOverlays) {
    Driver window(small_kernel("overrun", {64}, {{"out", "100"}}));
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({4, 3}) - ImVec2(6, 0)), collision_colour));

    Bytes mask(100);
    mask.data()[37] = std::byte{1};
    window.context().view.overlays["test"] = {
        "differs", "out", rgb(0x00ff00), {}, Array<std::uint8_t>(std::move(mask))};
    window.frames();
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({5, 1})), rgb(0x00ff00), 52));
    EXPECT_FALSE(same_colour(window.pixel(window.data_cell({6, 1})), rgb(0x00ff00), 52));
}

TEST(DataView, ZoomsAtThePointerPansAndFits) {
    Driver window(picture_setup());
    const ImVec2 anchor = window.data_cell({60, 10});
    const double fitted = window.context().view.data.zoom;
    window.wheel(anchor, 4);
    EXPECT_GT(window.context().view.data.zoom, 2 * fitted);
    EXPECT_EQ(window.workspace().hover.element, ElementNumber{10 * 76 + 60});
    const ImVec2 before = window.data_cell({60, 10});
    window.drag(anchor, {-50, 30});
    EXPECT_NEAR(window.data_cell({60, 10}).x, before.x - 50, 1);
    EXPECT_FALSE(window.workspace().selection);
    window.press(ImGuiKey_F);
    EXPECT_EQ(window.context().view.data.zoom, fitted);
}

TEST(DataView, AVolumeHasSlices) {
    Driver window(small_kernel("fill_volume", {4, 4, 2}, {{"out", "11x7x5"}}));
    const Rect slider = window.place("slice");
    window.click(ImVec2(slider.min.x + slider.width() * 3 / 5, slider.centre().y));
    window.click(window.data_cell({5, 2}));
    EXPECT_TRUE(window.shows("position: column 5, row 2, slice 3"));
    EXPECT_EQ(window.workspace().selection.thread, window.capture().launch.thread_at({1, 0, 1}, {1, 2, 1}));
}

TEST(DataView, FarOutAFinePatternGivesNoMoireAndPanningNoShimmer) {
    gridlens::Setup setup = picture_setup();
    setup.arguments["in"] = "1100x700:picture";
    setup.check = false;
    Driver window(setup);
    window.context().settings.opacity = 1;
    colour_by(window, "Lane");
    EXPECT_LE(window.contrast_in(around(window.data_cell({550, 350}), 40)), 2);

    colour_by(window, "SM");
    const ImVec2 start = window.data_cell({550, 350});
    std::vector<Colour> before(40);
    for (int i = 0; i < 40; ++i) before[i] = window.pixel(start + ImVec2(i, 0));
    window.drag(start - ImVec2(0, 50), {7, 0});
    for (int i = 0; i < 40; ++i) EXPECT_TRUE(same_colour(window.pixel(start + ImVec2(i + 7, 0)), before[i], 1));
}

TEST(DataView, HoveringAndRecolouringCopyNothingAgain) {
    Driver window(picture_setup());
    const std::size_t copied = window.context().records[0].bytes_copied();
    const CapturePtr capture = window.workspace().current()->outcome.capture;
    window.wheel(window.data_cell({10, 10}), 2);
    colour_by(window, "SM");
    EXPECT_EQ(window.context().records[0].bytes_copied(), copied);
    EXPECT_EQ(window.workspace().current()->outcome.capture, capture);
}

}  // namespace
}  // namespace gridlens::test
