#include "analysis/findings.hpp"

namespace gridlens {
namespace {

class Mistakes : public Findings {
protected:
    Mistakes() { file = "analysis/mistakes.cu"; }

    [[nodiscard]] bool has(FindingKind kind) const { return std::ranges::count(found, kind, &Finding::kind) > 0; }
};

TEST_F(Mistakes, AMaskMustNameItsCaller) {
    EXPECT_EQ(kinds("ballot_of_half", 1, "out=64"), "bad-mask");
    EXPECT_TRUE(says({"lane 0", "0xffff0000"}));
    EXPECT_EQ(found[0].count, 32U);
    EXPECT_EQ(kinds("syncwarp_of_one", 1, "out=64"), "bad-mask");
    EXPECT_EQ(kinds("masks_by_half", 1, "out=64"), "");
}

TEST_F(Mistakes, AValueFromAnAbsentLaneMattersOnlyIfItIsUsed) {
    EXPECT_EQ(kinds("sum_after_return", 2, "in=100:iota out=4 n=100"), "absent-lane");
    EXPECT_EQ(std::pair(found[0].buffer, found[0].element.value()), std::pair(std::string("out"), std::int64_t{3}));
    EXPECT_EQ(kinds("least_of_some", 2, "in=100:iota out=1 n=100"), "absent-lane");
    EXPECT_EQ(kinds("sum_after_return", 2, "in=128:iota out=4 n=128"), "");
    EXPECT_EQ(kinds("sum_of_present", 2, "in=100:iota out=4 n=100"), "");
    EXPECT_EQ(kinds("sum_of_sixteen", 2, "in=128:iota out=2"), "");
    EXPECT_EQ(kinds("sum_by_groups", 2, "in=128:iota out=1"), "");
}

TEST_F(Mistakes, ALockNeedsBothFencesAtAWideEnoughScope) {
    const auto lock = [&](int after_taking, int before_giving, int locks = 1) {
        return kinds("lock", 6,
                     fmt::format("locks=2 total=1 after_taking={} before_giving={} lock_count={}", after_taking,
                                 before_giving, locks));
    };
    EXPECT_EQ(lock(2, 2), "");
    for (const auto [after, before] : {std::pair(0, 0), {2, 0}, {0, 2}, {1, 1}}) {
        EXPECT_EQ(lock(after, before), "race") << after << before;
        EXPECT_TRUE(says({"total[0]", "__threadfence()"}));
    }
    EXPECT_EQ(lock(2, 2, 2), "race");
    EXPECT_FALSE(says({"__threadfence()"})) << "no fence mends two locks for one total";
    EXPECT_EQ(kinds("lock_for_block", 4, "busy=1 totals=64"), "");
    EXPECT_EQ(kinds("locks_by_bucket", 4, "locks=100:zeros totals=100"), "");
    EXPECT_EQ(kinds("lock_of_library", 4, "busy=1 total=1"), "");
}

TEST_F(Mistakes, AFlagNeedsAFenceAndMustNotBePlain) {
    EXPECT_EQ(kinds("chain", 100, "ready=100 sums=100 scope=2"), "");
    EXPECT_TRUE(kinds("chain", 100, "ready=100 sums=100 scope=0").starts_with("race"));
    EXPECT_TRUE(says({"__threadfence()"}));
    EXPECT_EQ(kinds("walk_list", 1, "next=64:iota out=64"), "");

    gridlens::Setup setup{.source = test::test_file(file),
                          .kernel = "spin_in_shared",
                          .block = Dim3{64},
                          .engine = EngineChoice::emulator,
                          .time_limit_s = 1};
    Progress progress;
    const Outcome outcome = Runner().run(setup, progress);
    found = all_findings(*outcome.capture, *analyze(setup, outcome, progress));
    EXPECT_TRUE(says({"Declare the flag volatile"}));
}

TEST_F(Mistakes, BlocksThatWaitForLaterOnesAreNotCalledClean) {
    EXPECT_EQ(kinds("all_blocks_meet", 4, "arrived=1"), "incomplete");
    EXPECT_TRUE(says({"0 of the 4 blocks", "waits for a later one"}));

    const gridlens::Setup setup{.source = test::test_file(file),
                                .kernel = "all_blocks_meet",
                                .grid = Dim3{40},
                                .block = Dim3{32},
                                .sms = 1,
                                .time_limit_s = 0.5};
    Progress progress;
    found = Runner().run(setup, progress).capture->faults;
    EXPECT_TRUE(says({"Only 32 of the 40 blocks fit"}));
}

TEST_F(Mistakes, AnAtomicOfBlockScopeMustStayInItsBlock) {
    EXPECT_EQ(kinds("count_in_block", 3, "counts=3 stride=1"), "");
    EXPECT_EQ(kinds("count_in_block", 3, "counts=1 stride=0"), "race");
    EXPECT_TRUE(says({"without _block"}));
}

TEST_F(Mistakes, ACopyIsThereOnlyOnceItsGroupIsAwaited) {
    EXPECT_EQ(kinds("copies", 1, "in=128:iota out=64 groups_left=0 commits=1"), "");
    EXPECT_EQ(kinds("copies", 1, "in=128:iota out=64 groups_left=1 commits=1"), "");
    EXPECT_EQ(kinds("copies", 1, "in=128:iota out=64 groups_left=2 commits=1"), "race");
    EXPECT_TRUE(says({"shared tile[0][63]", "asynchronous copy"}));
    EXPECT_EQ(kinds("copies", 1, "in=128:iota out=64 groups_left=0 commits=0"), "race");
    EXPECT_EQ(kinds("copy_without_barrier", 1, "in=64:iota out=64"), "race");
}

TEST_F(Mistakes, ExternArraysMayShareMemoryButNotOverwriteEachOther) {
    EXPECT_EQ(kinds("two_externs", 1, "out=64 gap=0", 512), "aliased-shared");
    EXPECT_TRUE(says({"from first", "write to second"}));
    EXPECT_EQ(kinds("two_externs", 1, "out=64 gap=64", 512), "");
    EXPECT_EQ(kinds("externs_in_turn", 1, "out=64", 256), "");
}

TEST_F(Mistakes, ASlipInTheIndexIsNamedAndNoGridIsAdvised) {
    for (const auto [kernel, cause] : {std::pair("grid_for_block", "gridDim stands where"),
                                       {"block_not_scaled", "not multiplied"},
                                       {"swapped", "changed places"},
                                       {"adds_without_block", "never reads blockIdx.x"}}) {
        EXPECT_TRUE(test::mentions(kinds(kernel, 4, "out=250 n=250"), {"uncovered"})) << kernel;
        EXPECT_TRUE(test::mentions(std::ranges::find(found, FindingKind::uncovered, &Finding::kind)->message, {cause}));
    }
    EXPECT_TRUE(says({"never reads blockIdx.x"})) << "the race has the same cause";
    EXPECT_EQ(kinds("block_for_each", 4, "out=60 n=60"), "uncovered");
    EXPECT_TRUE(says({"a grid of 60 would"}));
}

TEST_F(Mistakes, PartialSumsAndBinsAreLeftAlone) {
    EXPECT_EQ(kinds("scan_with_sums", 2, "in=100:iota out=100 sums=100 n=100"), "");
    EXPECT_EQ(kinds("scan_with_sums", 2, "in=300:iota out=300 sums=100 n=300"), "uncovered");
    EXPECT_EQ(found[0].buffer, "out");
    EXPECT_EQ(kinds("own_bins", 16, "in=1024:shuffled bins=1024"), "");
    EXPECT_FALSE(has(FindingKind::uncoalesced));
    kinds("strided", 1, "out=1009");
    EXPECT_TRUE(has(FindingKind::uncoalesced));
}

TEST_F(Mistakes, AnOverflowIsNamedOnlyWhereItIsTheCause) {
    EXPECT_EQ(kinds("wraps", 1, "in=10000:iota out=64 side=10000"), "out-of-bounds");
    EXPECT_TRUE(says({"overflows", "64 bits"}));
    EXPECT_EQ(kinds("hashes", 1, "in=64:iota out=64"), "out-of-bounds");
    EXPECT_FALSE(says({"overflows"}));
    EXPECT_EQ(kinds("one_extern", 1, "out=64", 64), "out-of-bounds");
    EXPECT_TRUE(says({"sizeof"}));
    EXPECT_EQ(kinds("one_extern", 1, "out=64", 252), "out-of-bounds");
    EXPECT_FALSE(says({"sizeof"}));
}

TEST_F(Mistakes, ALaunchByHandNotesWhatAProgramWouldHaveToAskFor) {
    EXPECT_EQ(kinds("one_extern", 1, "out=64", 50000), "");
    EXPECT_TRUE(says({"cudaFuncSetAttribute", "50000"}));
    EXPECT_EQ(kinds("recurse", 1, "out=64 n=300"), "");
    EXPECT_TRUE(says({"cudaLimitStackSize"}));
    kinds("recurse", 1, "out=64 n=10");
    EXPECT_FALSE(has(FindingKind::over_default));
}

TEST_F(Mistakes, AFindingInAHeaderNamesIt) {
    EXPECT_EQ(kinds("calls_header", 1, "in=64:iota out=64"), "out-of-bounds");
    EXPECT_EQ(std::pair(found[0].header, number_in_file(found[0].line)), std::pair(std::string("helpers.cuh"), 3));
    EXPECT_EQ(kinds("races_in_header", 1, "out=1"), "race");
    EXPECT_EQ(std::pair(found[0].header, number_in_file(found[0].line)), std::pair(std::string("helpers.cuh"), 5));
}

TEST_F(Mistakes, AllCoresFindTheSameEveryTime) {
    for (const auto [kernel, arguments] :
         {std::pair("races_here_and_there", "out=25600"), {"reads_then_overwrites", "data=1 out=25600"}}) {
        EXPECT_TRUE(kinds(kernel, 400, arguments).starts_with("race"));
        const Analysis first = *analysis;
        for (int again = 0; again < 10; ++again) {
            kinds(kernel, 400, arguments);
            EXPECT_EQ(analysis->findings, first.findings);
            EXPECT_EQ(analysis->lines, first.lines);
        }
    }
}

}  // namespace
}  // namespace gridlens
