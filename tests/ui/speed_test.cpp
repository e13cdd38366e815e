#include "driver.hpp"
#include "support/has_gpu.hpp"

namespace gridlens::test {
namespace {

gridlens::Setup on_emulator(const std::string& example, std::map<std::string, gridlens::Value> arguments = {}) {
    return {.source = example, .arguments = std::move(arguments), .engine = EngineChoice::emulator};
}

TEST(SpeedPlace, SaysWhatBoundsALaunchAndLeadsToItsLine) {
    Driver window(on_emulator("transpose_naive", {{"in", "512x512:picture"}}));
    window.visit("Speed");
    EXPECT_NE(window.starting("Bound by L1 and L2: a warp's lanes lie far apart"), "");
    EXPECT_TRUE(window.shows("time modelled"));
    EXPECT_EQ(window.starting("time measured"), "");
    EXPECT_TRUE(window.shows("The model was checked against a real H200."));
    window.click("costly line 7");
    EXPECT_EQ(window.context().view.line, 7);

    gridlens::Setup other = on_emulator("matmul_tiled");
    other.device = "rtx4060-laptop";
    window.workspace().change(other);
    window.settle();
    EXPECT_NE(window.starting("The model was checked on the H200, but not on the GeForce RTX 4060"), "");
    EXPECT_GT(window.contrast_in(window.place("roofline")), 100);
}

TEST(SpeedPlace, ModelsARecordingBesideItsMeasuredTime) {
    Driver window({.source = "h200-scale"});
    window.visit("Speed");
    window.settle();
    EXPECT_NE(window.starting("time measured with"), "");
    EXPECT_TRUE(window.shows("time modelled"));
    EXPECT_EQ(window.workspace().current()->analysis->cost.value().flops, 76U * 62);
}

TEST(SpeedPlace, DrawsHowOftenEachInputIsFetched) {
    Driver window(on_emulator("matmul_coalesced"));
    window.visit("Fetches");
    EXPECT_TRUE(window.shows("tile a · each element 56 times"));
    EXPECT_TRUE(window.shows("tile b · each element 56 times"));
    EXPECT_EQ(window.starting("tile c"), "");
    window.workspace().change(on_emulator("matmul_tiled"));
    window.settle();
    EXPECT_TRUE(window.shows("tile a · each element 4 times"));
}

TEST(SpeedPlace, ComparesEditsOfAKernelAndFollowsTheData) {
    Driver window(on_emulator("scale"));
    Workspace& workspace = window.workspace();
    const auto settled = [&] {
        window.settle();
        window.settle();
        return workspace.comparer.contenders();
    };
    window.visit("Compare");
    window.click("Add this kernel");
    ASSERT_EQ(settled().size(), 1U);

    gridlens::Setup edited = workspace.setup();
    edited.edited_source = window.capture().kernel.source;
    edited.edited_source->insert(edited.edited_source->find("factor * in"), "1 + ");
    workspace.change(edited);
    window.settle();
    window.click("Add this kernel");
    ASSERT_EQ(settled().size(), 2U);
    EXPECT_TRUE(window.shows("rival scale, edit 1"));
    EXPECT_EQ(result_word(settled(), 1), "other result");

    edited.arguments["in"] = "160x160:picture";
    workspace.change(edited);
    for (const Contender& each : settled()) EXPECT_EQ(each.launch.grid, (Dim3{10, 10}));

    window.click("rival scale");
    window.settle();
    EXPECT_FALSE(workspace.setup().edited_source);
    EXPECT_EQ(window.capture().launch.grid, (Dim3{10, 10}));
    window.click("Clear");
    EXPECT_TRUE(settled().empty());
}

TEST(SpeedPlace, ClimbsALadderByOneKindOfTime) {
    Driver window({.source = "scale", .check = false});
    window.visit("Compare");
    window.click("ladder");
    window.click("histogram");
    window.settle();
    window.settle();
    const std::vector<Contender> all = window.workspace().comparer.contenders();
    ASSERT_EQ(all.size(), 3U);
    EXPECT_EQ(window.capture().kernel.name, "histogram_global");
    EXPECT_EQ(time_kind_of(all), has_gpu() ? TimeKind::measured : TimeKind::modelled);
    EXPECT_GT(speed_up(all[0], all[2], time_kind_of(all)), 10);
    EXPECT_EQ(result_word(all, 2), "same result");
    EXPECT_TRUE(window.shows("rival histogram_coarse"));
}

TEST(SpeedPlace, AKernelThatCannotRunCostsOnlyItsOwnRow) {
    Driver window(on_emulator("scale"));
    gridlens::Setup impossible = on_emulator("scale");
    impossible.block = Dim3{64, 64};
    window.workspace().comparer.ask({impossible, on_emulator("scale"), on_emulator("mended_no_guard")});
    window.visit("Compare");
    window.settle();
    const std::vector<Contender> all = window.workspace().comparer.contenders();
    ASSERT_EQ(all.size(), 3U);
    EXPECT_NE(all[0].problem.find("4096 threads"), std::string::npos);
    EXPECT_EQ(result_word(all, 1), "reference");
    EXPECT_TRUE(all[2].cost);
}

}  // namespace
}  // namespace gridlens::test
