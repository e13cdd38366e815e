#include "driver.hpp"
#include "engine/gpu_engine.hpp"
#include "support/has_gpu.hpp"

namespace gridlens::test {
namespace {

TEST(WindowOnGpu, ColoursByRealSmAndOutlivesFaultyKernels) {
    if (!has_gpu()) GTEST_SKIP() << "no GPU";
    Driver window({});
    ASSERT_EQ(window.capture().engine, EngineKind::gpu) << window.workspace().gpu()->why_not;
    window.context().settings.opacity = 1;
    window.context().view.colouring = Colouring::sm;

    for (const auto& [kernel, fault] :
         {std::pair("overrun", FindingKind::out_of_bounds), std::pair("endless", FindingKind::timeout)}) {
        gridlens::Setup faulty = small_kernel(kernel, {64}, {{"out", "100"}});
        faulty.engine = EngineChoice::gpu;
        faulty.time_limit_s = 0.5;
        faulty.check = false;
        window.workspace().change(faulty);
        window.settle();
        ASSERT_EQ(window.capture().faults.size(), 1U) << kernel;
        EXPECT_EQ(window.capture().faults[0].kind, fault);

        window.workspace().change({});
        window.settle();
        ASSERT_EQ(window.capture().engine, EngineKind::gpu);
        EXPECT_TRUE(window.shows("status measured"));
        EXPECT_TRUE(window.shows(gpu::interop_available() ? "status interop" : "status host copy"));
        for (std::uint32_t block = 0; block < 20; ++block) {
            const Index3 at = window.capture().launch.grid.position(block);
            EXPECT_TRUE(same_colour(window.pixel(window.data_cell({at.x * 16 + 8, at.y * 16 + 11})),
                                    render::distinct_colour(window.capture().blocks.at(block).sm.value)));
        }
    }

    window.visit("Sweep");
    window.click("Sweep block shapes");
    window.settle();
    ASSERT_FALSE(window.context().sweeper.points().empty());
    for (const SweepPoint& point : window.context().sweeper.points()) EXPECT_GT(point.plain_ns.value_or(0), 0);
}

}  // namespace
}  // namespace gridlens::test
