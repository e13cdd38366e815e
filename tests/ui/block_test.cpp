#include <fmt/format.h>

#include "capture/capture_file.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "driver.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"

namespace gridlens::test {
namespace {

gridlens::Setup modelled(const std::string& name) { return {.source = name, .engine = EngineChoice::emulator}; }

void pick_cell(Driver& window, const std::string& array, float row, float column, float side) {
    const Rect box = Driver::place("array " + array);
    window.click(box.min + box.size() * ImVec2(column + 0.5F, row + 0.5F) / side);
}

TEST(BlockPlace, FollowsAValueFromAThroughItsTileIntoSumAndC) {
    Driver window(modelled("matmul_tiled"));
    const std::vector<float> a = values_of<float>(window.capture(), "a"), b = values_of<float>(window.capture(), "b");
    const auto brief = [](float value) {
        return analysis::Number{Scalar::f32, std::bit_cast<std::uint32_t>(value)}.brief();
    };
    window.click(window.data_cell({21, 19}));
    window.visit("Block");
    EXPECT_TRUE(window.shows("block (1, 1) · phase 1 of 9 · 256 threads wait at line 13"));
    EXPECT_TRUE(window.shows("a_tile has 256 set") && window.shows("marked line 13"));

    pick_cell(window, "a_tile", 3, 5, 16);
    EXPECT_TRUE(mentions(
        window.starting("a_tile[3][5] = " + brief(a[19 * 56 + 5])),
        {"thread (5, 3) on line 11", "from a[row 19, column 5]", "16 threads read it into sum", "16 elements of c"}));

    pick_cell(window, "a", 19, 5, 56);
    EXPECT_TRUE(mentions(window.starting("a[row 19, column 5] = "), {"goes into a_tile[3][5]", "16 elements of c"}));

    window.click("Step forward");
    float sum = 0;
    for (int k = 0; k < 16; ++k) sum += a[19 * 56 + k] * b[k * 56 + 21];
    EXPECT_TRUE(window.shows("line 15: sum = " + brief(sum))) << window.starting("line 15");
    window.visit("Variables");
    EXPECT_TRUE(window.shows("sum is " + brief(sum)) && window.shows("row is 19"));

    window.visit("Block");
    window.press(ImGuiKey_End);
    pick_cell(window, "c", 19, 21, 56);
    const float result = values_of<float>(window.capture(), "c")[19 * 56 + 21];
    EXPECT_TRUE(mentions(window.starting("c[row 19, column 21] = " + brief(result)),
                         {"32 cells of a_tile and b_tile", "112 elements of a and b"}));
    for (int phase = 0; phase < 8; ++phase) window.press(ImGuiKey_Comma);
    EXPECT_TRUE(window.shows("c[row 19, column 21] = 0. No thread of this block reads it."));
}

TEST(BlockPlace, ShowsTheTreeOfAReductionAndWhichLanesWork) {
    Driver window(modelled("reduction"));
    window.visit("Tree");
    for (int row = 2, threads = 128; threads > 0; ++row, threads /= 2) {
        EXPECT_TRUE(window.shows(fmt::format("tree row {}: {} arrows", row, 2 * threads))) << row;
        EXPECT_TRUE(window.shows(fmt::format("tree row {}: {} in {}", row, counted(threads, "thread"),
                                             counted(ceil_div(threads, 32), "warp"))));
    }
    window.context().open("bug_divergent_reduction");
    window.settle();
    EXPECT_TRUE(window.shows("tree row 2: 128 threads in 8 warps"));
}

TEST(BlockPlace, AMissingBarrierIsFoundAndMendedWithAPictureAlwaysInSight) {
    Driver window(modelled("bug_missing_barrier"));
    const auto in_sight = [&](const char* picture) { return window.shows("editor") && window.shows(picture); };
    window.click("standing 1 error");
    EXPECT_TRUE(in_sight("data"));
    window.move(window.place("finding race 6").centre());
    window.click("finding race 6");
    window.settle();
    EXPECT_TRUE(in_sight("array out"));
    EXPECT_TRUE(window.shows("No barrier between them: __syncthreads() belongs before line 6"));

    const Rect line = window.place("barrier missing before line 6");
    window.click(ImVec2{line.min.x + 1, line.centre().y});
    window.type("    __syncthreads();");
    window.press(ImGuiKey_Enter);
    EXPECT_TRUE(in_sight("array out"));
    window.press(ImGuiMod_Ctrl | ImGuiKey_R);
    window.settle();
    EXPECT_TRUE(in_sight("array out") && window.shows("standing no errors"));
    window.click("by phase");
    EXPECT_TRUE(window.shows("block 0 · phase 1 of 2 · 96 threads wait at line 6")) << window.starting("block 0");
}

TEST(BlockPlace, ASavedCaptureStepsAndSweeps) {
    const TemporaryDirectory folder;
    Driver window(modelled("scan"));
    save_capture(folder.path() / "scan.gridlens", window.capture(), *window.workspace().current()->analysis);
    window.context().open(folder.path() / "scan.gridlens");
    window.settle();
    ASSERT_FALSE(window.workspace().current()->repeatable());
    window.visit("Variables");
    EXPECT_TRUE(window.shows("variable t"));
    window.visit("Tree");
    EXPECT_TRUE(window.shows("tree row 3: 14 threads in 1 warp"));
    window.visit("Sweep");
    window.click("Sweep block shapes");
    window.settle();
    EXPECT_TRUE(window.shows("shape 64"));
}

}  // namespace
}  // namespace gridlens::test
