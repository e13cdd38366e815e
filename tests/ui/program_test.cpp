#include "engine/program_record.hpp"
#include "support/kernels.hpp"
#include "ui/driver.hpp"

namespace gridlens::test {
namespace {

TEST(ProgramPanel, OffersTheProgramThenOpensAndRerunsItsLaunches) {
    Driver driver({.source = test_file("programs/mistakes/host.cu"), .engine = EngineChoice::emulator});
    EXPECT_TRUE(Driver::shows("standing guessed launch") || Driver::shows("choice of kernel"));
    EXPECT_FALSE(driver.workspace().program.record) << "opening a file must not run its host code";

    driver.click("Run the program");
    driver.settle();
    const auto program = driver.workspace().program.record;
    ASSERT_TRUE(program);
    EXPECT_EQ(program->output, "call 5\n40, 6 calls\n");
    EXPECT_EQ(&driver.capture(), program->kept_launches().at(0)->capture.get());

    driver.enter("block x", "32");
    EXPECT_EQ(driver.capture().launch.block, (Dim3{32, 16}));
    EXPECT_EQ(values_of<float>(driver.capture(), "out").at(1), 40);

    gridlens::Setup reshaped = driver.workspace().setup();
    reshaped.arguments["out"] = "48x20";
    driver.workspace().change(reshaped);
    driver.settle();
    EXPECT_EQ(driver.capture().buffer("out").layout.extent, (Dim3{48, 20}));
    EXPECT_EQ(values_of<float>(driver.capture(), "out").at(1), 40);

    driver.click("launch 2");
    driver.settle();
    EXPECT_EQ(driver.capture().printf_text, "call 5\n");
}

TEST(ProgramPanel, AHostFindingShowsOnItsLineAndItsDataAndTheVerdictIsNotGreen) {
    Driver driver({.source = test_file("cases/streams_without_wait_event.cu"), .engine = EngineChoice::emulator});
    driver.click("Run the program");
    driver.settle();
    EXPECT_TRUE(Driver::shows("standing 2 errors"));
    EXPECT_TRUE(Driver::shows("line 15 unsynchronized"));
    driver.click("verdict");
    driver.click("host findings");
    driver.click("data of unsynchronized 15");
    driver.settle();
    EXPECT_TRUE(driver.context().showing("Data"));
    const render::Overlay& ring =
        driver.context().view.overlays.at("host unsynchronized " + driver.context().view.buffer);
    EXPECT_EQ(ring.elements, std::vector<std::int64_t>{0});
}

TEST(ProgramPanel, AKernelsUnsetReadShowsOnItsLineAndItsData) {
    Driver driver({.source = test_file("cases/accumulate_into_unset_buffer.cu"), .engine = EngineChoice::emulator});
    driver.click("Run the program");
    driver.settle();
    EXPECT_TRUE(Driver::shows("line 6 uninitialized-read"));
    driver.click("verdict");
    driver.move(Driver::place("finding uninitialized-read 6").centre());
    driver.click("finding uninitialized-read 6");
    EXPECT_EQ(driver.workspace().selection.buffer, "sums");
    EXPECT_EQ(driver.context().view.overlays.at("finding").elements, std::vector<std::int64_t>{0});
}

}  // namespace
}  // namespace gridlens::test
