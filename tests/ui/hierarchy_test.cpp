#include "driver.hpp"
#include "render/thread_map.hpp"
#include "support/has_gpu.hpp"

namespace gridlens::test {
namespace {

using namespace render;

TEST(ThreadsView, PicksAThreadAndZoomsAlongItsBreadcrumb) {
    Driver window(picture_setup());
    window.visit("Threads");
    const ThreadMap map(window.capture().launch);
    const ThreadNumber thread{7 * 256 + 89};
    window.wheel(window.thread_cell(map.cell_of(thread)), 3);
    EXPECT_TRUE(same_colour(window.pixel(window.thread_cell(map.cell_of(ThreadNumber{7 * 256 + 34}))),
                            block_colour({2, 1}), 12));
    window.click(window.thread_cell(map.cell_of(thread)));
    EXPECT_EQ(window.workspace().selection.thread, thread);
    EXPECT_TRUE(window.shows("out: [1637]"));

    double zoom = window.context().view.threads.zoom;
    for (const char* crumb : {"crumb Block", "crumb Warp", "crumb Thread"}) {
        window.click(crumb);
        EXPECT_GE(window.context().view.threads.zoom, std::exchange(zoom, window.context().view.threads.zoom)) << crumb;
        EXPECT_TRUE(window.place("threads").contains(window.thread_cell(map.cell_of(thread))));
    }
    EXPECT_GT(zoom, 60);
    window.click("crumb Grid");
    EXPECT_TRUE(window.context().view.threads.fitted);
}

TEST(ThreadsView, MissingLanesDifferFromIdleOnes) {
    Driver window(small_kernel("fill", {40}, {{"out", "36"}}));
    window.visit("Threads");
    const auto patch = [&](Cell cell) { return Rect{window.thread_cell(cell), window.thread_cell(cell)}.inset(-5); };
    const Cell idle{7, 2}, missing{20, 2};
    EXPECT_GT(window.contrast_in(patch(idle)), 30);
    EXPECT_FALSE(same_colour(window.pixel(window.thread_cell(idle)), dark_theme.canvas, 12));
    EXPECT_TRUE(same_colour(window.pixel(window.thread_cell(missing)), dark_theme.canvas));
    EXPECT_GT(window.contrast_in(patch(missing)), 20);
    window.move(window.thread_cell(idle));
    EXPECT_TRUE(window.shows("warp: 1, 4 lanes working"));
}

TEST(ThreadsView, ServesAKernelWithNoBuffer) {
    Driver window(small_kernel("greet", {3}));
    EXPECT_TRUE(window.shows("threads"));
    EXPECT_TRUE(window.shows("output"));
    EXPECT_EQ(window.capture().printf_text, "100% of thread 0\n100% of thread 1\n100% of thread 2\n");
}

TEST(CubesView, PicksWhatItDrawsFromAnySideAndSlices) {
    Driver window(small_kernel("fill_volume", {4, 4, 2}, {{"out", "12x8x4"}}));
    window.visit("3D");
    const auto map = [&] {
        return CubeMap(window.context().scene(*window.workspace().current(), nullptr), CubeSubject::threads,
                       window.context().view.orbit, window.place("cubes"));
    };
    // The middle of the face that looks along z, of the cube at (5, 1) in a layer.
    const auto face = [&](float z) { return map().to_screen({5.5F + map().spread[0], 1.5F, z}); };
    const Launch& launch = window.capture().launch;
    EXPECT_TRUE(same_colour(window.pixel(face(0.04F)), block_colour({1, 0, 0})));
    window.click(face(0.04F));
    EXPECT_EQ(window.workspace().selection.thread, launch.thread_at({1, 0, 0}, {1, 1, 0}));

    window.drag(window.place("cubes").centre(), {-400, 0});
    window.click(face(map().size[2] - 0.04F));
    EXPECT_EQ(window.workspace().selection.thread, launch.thread_at({1, 0, 1}, {1, 1, 1}));

    window.press(ImGuiKey_F);
    window.drag(window.place("slice").centre(), {200, 0});
    window.click(face(map().size[2] - 0.96F));
    EXPECT_FALSE(window.workspace().selection) << "the same thread again clears the selection";
}

TEST(Playback, ExactlyTheFinishedBlocksAreFilledIn) {
    gridlens::Setup setup = picture_setup();
    setup.device = "8800gtx";
    setup.sms = 2;
    Driver window(setup);
    window.context().settings.opacity = 1;
    const auto check = [&] {
        const float at = window.workspace().playback.at_ns.value();
        int finished = 0;
        for (std::uint32_t block = 0; block < 20; ++block) {
            const Index3 place = window.capture().launch.grid.position(block);
            const bool filled =
                same_colour(window.pixel(window.data_cell({place.x * 16 + 8, place.y * 16 + 11})), block_colour(place));
            EXPECT_EQ(filled, window.capture().blocks.at(block).end_ns <= at) << "block " << block << " at " << at;
            finished += filled;
        }
        return finished;
    };
    window.click(window.place("playhead").centre() + ImVec2(15, 0));
    const int halfway = check();
    EXPECT_GT(halfway, 0);
    EXPECT_LT(halfway, 20);

    // A step lands exactly on a block's start or end.
    window.press(ImGuiKey_Comma);
    EXPECT_EQ(check(), halfway);
    window.press(ImGuiKey_Comma);
    EXPECT_LT(check(), halfway);
    window.press(ImGuiKey_Period);
    EXPECT_EQ(check(), halfway);
    window.press(ImGuiKey_Comma);

    const float paused = window.workspace().playback.at_ns.value();
    window.press(ImGuiKey_Space);
    window.press(ImGuiKey_Space);
    EXPECT_FALSE(window.workspace().playback.playing);
    EXPECT_GT(window.workspace().playback.at_ns.value_or(paused + 1), paused);
    window.press(ImGuiKey_End);
    EXPECT_FALSE(window.workspace().playback.at_ns);
}

class Tail : public ::testing::TestWithParam<EngineChoice> {};

TEST_P(Tail, OneBlockMoreThanAWaveShowsAsATail) {
    if (GetParam() == EngineChoice::gpu && !has_gpu()) GTEST_SKIP() << "no GPU";
    Driver window(picture_setup());
    const std::optional<Device>& gpu = window.workspace().gpu()->device;
    ASSERT_TRUE(gpu || GetParam() != EngineChoice::gpu) << window.workspace().gpu()->why_not;
    const std::uint32_t wave = GetParam() == EngineChoice::gpu ? gpu->sms * (gpu->warps_per_sm / 32) : 264;
    gridlens::Setup setup = small_kernel("wait", {1024});
    setup.grid = Dim3{wave + 1};
    setup.engine = GetParam();
    setup.check = false;
    window.workspace().change(setup);
    window.settle();
    window.visit("Timeline");
    EXPECT_EQ(waves_text(window.capture()), "1 full wave of " + std::to_string(wave) + " blocks and a tail of 1 block");

    const Rect plot = window.place("timeline"), tail = window.place("tail");
    const auto busy_lines = [&](float share) {
        int busy = 0;
        for (int y = 0; y < plot.height(); ++y)
            busy += !same_colour(window.pixel(plot.min + ImVec2(plot.width() * share, y)), dark_theme.canvas);
        return busy;
    };
    EXPECT_GE(busy_lines(0.25F), plot.height() - 2);
    EXPECT_GE(busy_lines(0.95F), 1);
    EXPECT_LE(busy_lines(0.95F), 8);
    EXPECT_NEAR(tail.min.x, plot.centre().x, plot.width() / 8);
}

INSTANTIATE_TEST_SUITE_P(Engines, Tail, ::testing::Values(EngineChoice::emulator, EngineChoice::gpu),
                         [](const auto& test) { return test.param == EngineChoice::gpu ? "gpu" : "emulator"; });

TEST(SmsView, ChangesTheModelledChipAndOpensAnSm) {
    Driver window(picture_setup());
    window.visit("SMs");
    window.enter("sms", "3");
    EXPECT_TRUE(window.shows("SM 2"));
    EXPECT_FALSE(window.shows("SM 3"));

    window.click("SM 1");
    window.click("warp slot 0");
    const Selection& selection = window.workspace().selection;
    ASSERT_TRUE(selection.warp);
    EXPECT_EQ(selection.sm, SmId{1});
    EXPECT_EQ(window.capture().threads.at(selection.warp->value * warp_size).warp_slot(), 0U);

    window.click("Several waves");
    window.settle();
    EXPECT_GE(window.capture().launch.blocks(), 3 * wave_size(window.capture()));
}

TEST(RunAgain, CountsTheBlocksThatChangedSm) {
    Driver window(picture_setup());
    const CapturePtr first = window.workspace().current()->outcome.capture;
    window.click("Run again");
    window.settle();
    int moved = 0;
    for (std::uint32_t block = 0; block < 20; ++block)
        moved += first->blocks.at(block).sm != window.capture().blocks.at(block).sm;
    EXPECT_GT(moved, 0);
    EXPECT_TRUE(window.shows(std::to_string(moved) + " of 20 blocks changed SM"));
}

TEST(Occupancy, APlotAndTheSweepSetTheBlock) {
    Driver window(picture_setup());
    window.visit("Occupancy");
    window.click("threads per block");
    window.settle();
    EXPECT_EQ(window.capture().launch.block, (Dim3{32, 16}));

    window.visit("Sweep");
    window.click("Sweep block shapes");
    window.settle();
    const std::vector<SweepPoint> points = window.context().sweeper.points();
    const auto square = std::ranges::find(points, Dim3{16, 16}, &SweepPoint::block);
    ASSERT_NE(square, points.end());
    EXPECT_NEAR(square->idle, 408.0 / 5120, 1e-9);
    EXPECT_FALSE(square->plain_ns) << "a model has no measured time";
    EXPECT_EQ(points.front().occupancy, 0.5);

    window.click("shape 32x8");
    window.settle();
    EXPECT_EQ(window.capture().launch.block, (Dim3{32, 8}));
    EXPECT_EQ(window.context().sweeper.points().size(), points.size());
    window.enter("data x", "90");
    EXPECT_TRUE(window.context().sweeper.points().empty());
}

TEST(Compare, ShowsAPinnedRunBesideTheCurrentWithOneZoomAndSelection) {
    Driver window(picture_setup());
    window.context().settings.opacity = 1;
    window.click("Pin to compare");
    window.enter("block x", "32");
    window.enter("block y", "8");
    const auto pinned_cell = [&](Cell cell) {
        return Viewport{window.place("data pinned"), window.context().view.data}.rect_of(cell).centre();
    };
    window.wheel(pinned_cell({41, 29}), 3);
    EXPECT_TRUE(same_colour(window.pixel(pinned_cell({44, 30})), block_colour({2, 1})));
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({44, 30})), block_colour({1, 3})));

    window.click(pinned_cell({41, 29}));
    EXPECT_EQ(window.workspace().selection.block, BlockNumber{7});
    EXPECT_EQ(window.context().selection_in(*window.workspace().current()).block, BlockNumber{10});
    window.press(ImGuiKey_P);
    EXPECT_FALSE(window.shows("data pinned"));
    EXPECT_EQ(window.workspace().selection.block, BlockNumber{10});
}

}  // namespace
}  // namespace gridlens::test
