#include <array>

#include "analysis/block_order.hpp"
#include "analysis/findings.hpp"
#include "model/access_cost.hpp"
#include "report/report.hpp"

namespace gridlens {
namespace {

TEST_F(Findings, FencesAndAtomicsOrderAccesses) {
    EXPECT_EQ(kinds("last_block_sums", 5, "in=5:iota partial=5 done=1 total=1"), "");
    EXPECT_EQ(kinds("locked", 2, "lock=1 total=1"), "");
    EXPECT_EQ(kinds("swap_loop", 2, "total=1"), "");
    EXPECT_EQ(kinds("flag", 1, "data=1 ready=1 out=1"), "");
    EXPECT_EQ(kinds("last_block_without_fence", 5, "partial=5 done=1 total=1"), "race");
    EXPECT_EQ(kinds("outside_the_lock", 2, "lock=1 total=1"), "race");
}

TEST_F(Findings, AWarpBarrierOrdersOnlyItsOwnLanes) {
    EXPECT_EQ(kinds("warp_sum", 1, "in=64:iota sum=1"), "");
    EXPECT_EQ(kinds("groups", 1, "out=64"), "");
    EXPECT_EQ(kinds("syncwarp_across_warps", 1, "out=64"), "race");
}

TEST_F(Findings, RacesAreJudgedByTheByte) {
    EXPECT_EQ(kinds("own_bytes", 2, "out=32"), "");
    EXPECT_EQ(kinds("word_over_bytes", 1, "out=1"), "race");
    EXPECT_EQ(kinds("one_value", 2, "out=128"), "redundant-write");
    EXPECT_EQ(kinds("shift_in_place", 2, "data=128:ones n=128"), "race");
    EXPECT_EQ(found[0].buffer, "data");
    EXPECT_TRUE(test::mentions(found[0].message, {"data[1]", "Thread 1 of block 0", "thread 0 of block 0"}));
}

TEST_F(Findings, OneCauseGivesOneFinding) {
    EXPECT_EQ(kinds("histogram<true, true>", 2, "in=128:iota bins=64"), "");
    EXPECT_EQ(kinds("histogram<false, true>", 2, "in=128:iota bins=64"), "uninitialized-read");
    EXPECT_EQ(kinds("histogram<true, false>", 2, "in=128:iota bins=64"), "race");
    EXPECT_EQ(kinds("asserts_before_barrier", 1, "out=64"), "assert");
    EXPECT_EQ(kinds("overrun_into_neighbour", 1, "out=64"), "out-of-bounds");
}

TEST_F(Findings, BarriersThatNotAllReach) {
    EXPECT_EQ(kinds("early_return", 2, "out=100 n=100"), "skipped-barrier");
    EXPECT_EQ(found[0].count, 28U);
    EXPECT_EQ(kinds("barrier_in_function", 1, "out=64"), "barrier-divergence");
}

TEST_F(Findings, OnlyWhatALargerGridWouldWriteIsUncovered) {
    EXPECT_EQ(kinds("threshold", 2, "data=100:iota n=100"), "");
    EXPECT_EQ(kinds("block_sums", 2, "in=100:iota sums=100 n=100"), "");
    EXPECT_EQ(kinds("four_each", 4, "out=1000 n=1000"), "");
    EXPECT_EQ(kinds("four_each", 2, "out=1000 n=1000"), "uncovered");
    EXPECT_TRUE(test::mentions(found[0].message, {"488 of", "a grid of 4 would"}));
    EXPECT_EQ(kinds("four_each", 16, "out=1000 n=1000"), "surplus-blocks");
    EXPECT_EQ(found[0].count, 12U);

    for (const auto& [grid, block, cause] : {std::tuple{Dim3{4, 3}, Dim3{16, 16}, "rounded down"},
                                             {Dim3{4, 5}, Dim3{16, 16}, "swapped"},
                                             {Dim3{19}, Dim3{256}, "is 1D"}}) {
        EXPECT_EQ(kinds({.source = "scale", .grid = grid, .block = block}), "uncovered");
        EXPECT_TRUE(test::mentions(found[0].message, {cause}));
    }
}

TEST_F(Findings, LinesAndReadsAreCounted) {
    EXPECT_EQ(kinds("by_warp", 1, "out=64"), "");
    EXPECT_TRUE(found.empty());
    kinds({.source = "blur"});
    EXPECT_EQ(analysis->reads.at("in").at(0), 4U);
    EXPECT_EQ(analysis->reads.at("in").at(121), 9U);
    kinds({.source = "bug_strided_access"});
    EXPECT_EQ(analysis->lines.at(6).memory.global_stores, (AccessCounts{288, 288 * 32, 288 * 4}));
    EXPECT_EQ(analysis->lines.at(6).active_lanes, 32 * analysis->lines.at(6).warp_steps);
}

TEST_F(Findings, APassThatRunsOutOfTimeGivesNoCleanVerdict) {
    gridlens::Setup setup{.source = "mandelbrot", .engine = EngineChoice::emulator};
    Progress progress;
    Outcome outcome = Runner().run(setup, progress);
    Job hurried = *outcome.job;
    hurried.time_limit_s = 1e-9;
    outcome.job = std::make_shared<const Job>(hurried);
    analysis = analyze(setup, outcome, progress);
    EXPECT_LT(analysis->blocks_checked.value(), outcome.capture->launch.blocks());
    EXPECT_TRUE(test::mentions(verdict(*outcome.capture, *analysis), {"checked in only"}));
    EXPECT_EQ(analysis->findings.back().kind, FindingKind::incomplete);
    EXPECT_TRUE(test::mentions(text_report(*outcome.capture, *analysis),
                               {"warning: incomplete", "--time-limit", "Memory     in only"}));
    EXPECT_TRUE(test::mentions(json_report(*outcome.capture, *analysis), {R"("partial": true)"}));
}

TEST(BlockOrder, CornersComeFirstThenEdgesThenASpread) {
    const Dim3 grid{40, 30};
    const std::vector<BlockNumber> order = analysis::edges_first(grid);
    EXPECT_EQ(std::set(order.begin(), order.end()).size(), grid.count());
    EXPECT_EQ(std::set(order.begin(), order.begin() + 4), (std::set<BlockNumber>{{0}, {39}, {1160}, {1199}}));
    constexpr int on_edges = 2 * 40 + 2 * 28;
    std::set<std::uint32_t> bands;
    for (int i = 0; i < on_edges + 80; ++i) {
        const Index3 at = grid.position(order[i].value);
        EXPECT_EQ(at.x == 0 || at.x == 39 || at.y == 0 || at.y == 29, i < on_edges);
        if (i >= on_edges) bands.insert(at.y / 6);
    }
    EXPECT_EQ(bands.size(), 5U);
    EXPECT_EQ(analysis::edges_first({1}), std::vector<BlockNumber>{{0}});
}

TEST(AccessCost, FollowsTheHardwaresRules) {
    const auto cost = [](auto measure, std::uint32_t stride, std::uint32_t size, std::uint32_t start = 0) {
        std::array<std::uint32_t, warp_size> offsets{};
        for (std::uint32_t lane = 0; lane < warp_size; ++lane) offsets[31 - lane] = start + lane * stride;
        const AccessCost result = measure(offsets.data(), UINT32_MAX, size);
        return std::pair<int, int>(result.cost, result.fewest);
    };
    EXPECT_EQ(cost(sectors_of, 4, 4), std::pair(4, 4));
    EXPECT_EQ(cost(sectors_of, 4, 4, 4), std::pair(5, 4));
    EXPECT_EQ(cost(sectors_of, 0, 4), std::pair(1, 1));
    EXPECT_EQ(cost(sectors_of, 64, 1), std::pair(32, 1));
    EXPECT_EQ(cost(bank_passes, 0, 4), std::pair(1, 1));
    EXPECT_EQ(cost(bank_passes, 1, 1), std::pair(1, 1));
    EXPECT_EQ(cost(bank_passes, 8, 4), std::pair(2, 1));
    EXPECT_EQ(cost(bank_passes, 132, 4), std::pair(1, 1));
    EXPECT_EQ(cost(bank_passes, 8, 8), std::pair(2, 2));
    EXPECT_EQ(cost(bank_passes, 32, 16), std::pair(8, 4));
}

}  // namespace
}  // namespace gridlens
