#include "driver.hpp"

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

TEST(HierarchyViews, PointingAtAnElementLightsItsLanesFragments) {
    Driver window({.source = "matmul_tensor", .engine = EngineChoice::emulator});
    window.visit("Fragments");
    window.move(window.place("A of lane 9").centre());
    window.frames();
    EXPECT_TRUE(window.shows("fragments of lane 9"));
}

}  // namespace
}  // namespace gridlens::test
