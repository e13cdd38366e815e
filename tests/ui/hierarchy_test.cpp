#include "core/files.hpp"
#include "driver.hpp"
#include "setup/rivals.hpp"
#include "support/kernels.hpp"

namespace gridlens::test {
namespace {

TEST(HierarchyViews, AClusterSharesAHueAndItsSmsAreNamed) {
    Driver window({.source = "cluster_turn", .engine = EngineChoice::emulator});
    window.context().settings.opacity = 1;
    window.frames();
    for (const std::uint32_t x : {0U, 1U, 2U}) {
        EXPECT_TRUE(same_colour(window.pixel(window.data_cell({x * 16 + 8, 13})), render::block_colour({x}, {2, 2})));
    }
    window.click(window.data_cell({40, 40}));
    window.visit("SMs");
    EXPECT_NE(window.starting("Cluster (1, 1) ran on SMs"), "");
}

TEST(HierarchyViews, TheLaunchPanelSetsTheCluster) {
    Driver window({.source = "scale", .grid = Dim3{6, 4}, .engine = EngineChoice::emulator});
    window.click("Parameters");
    window.wheel(window.place("Parameters").centre(), -30);
    window.enter("cluster x", "3");
    EXPECT_EQ(window.capture().launch.cluster, (Dim3{3}));
    window.enter("cluster x", "4");
    ASSERT_TRUE(window.workspace().problem());
    EXPECT_EQ(window.workspace().problem()->subject(), "cluster");
}

TEST(HierarchyViews, TheClusterIsRememberedAndTellsLaunchesApart) {
    const TemporaryDirectory folder;
    const gridlens::Setup clustered{.source = "scale", .cluster = Dim3{2, 2}};
    save_settings(folder.path() / "settings.json", {.last = clustered});
    EXPECT_EQ(load_settings(folder.path() / "settings.json").last->cluster, clustered.cluster);
    EXPECT_FALSE(is_same_launch(clustered, {.source = "scale"}));
}

TEST(HierarchyViews, AChildGridLeadsToTheThreadThatItStemsFrom) {
    Driver window({.source = test_file("programs/mistakes/parent.cu"),
                   .kernel = "parent",
                   .grid = Dim3{1},
                   .block = Dim3{3},
                   .engine = EngineChoice::emulator});
    window.visit("Grids");
    EXPECT_TRUE(window.shows("Device code launched 3 grids"));
    window.click("grid 3");
    EXPECT_EQ(window.workspace().selection,
              selection_of(window.workspace().current()->outcome.capture, ThreadNumber{2}));
}

TEST(HierarchyViews, PointingAtAnElementLightsItsLanesFragments) {
    Driver window({.source = "matmul_tensor", .engine = EngineChoice::emulator});
    window.visit("Fragments");
    window.move(window.place("A of lane 9").centre());
    window.frames();
    EXPECT_TRUE(window.shows("fragments of lane 9"));
}

}  // namespace
}  // namespace gridlens::test
