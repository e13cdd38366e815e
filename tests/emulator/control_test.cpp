#include <future>

#include "fixture.hpp"

namespace gridlens::test {
namespace {

GRIDLENS_ON_BOTH_BUILDS(Control);

constexpr const char* control_file = "control.cu";

TEST_P(Control, DivergentLanesRejoinAfterALoop) {
    const auto steps = [](int thread) {
        int count = 0;
        for (int n = thread + 1; n != 1; ++count) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return count;
    };
    EXPECT_EQ(output_of(control_file, "collatz", {{1}, {64}}, 64), table_of(64, steps));
}

TEST_P(Control, RecursionKeepsEachCallsRegisters) {
    constexpr std::array numbers{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144};
    EXPECT_EQ(output_of(control_file, "recurse", {{1}, {40}}, 40),
              table_of(40, [&](int t) { return numbers[t % 13]; }));
}

TEST_P(Control, RecursionKeepsEachCallsFrame) {
    EXPECT_EQ(output_of(control_file, "frames", {{1}, {48}}, 48), table_of(48, [](int t) { return t * (t + 1); }));
}

TEST_P(Control, LanesCallDifferentFunctionsThroughPointers) {
    const auto expected = [](int t) { return (t % 3 != 0 ? t * t : 3 * t) * (t % 2 == 0 ? -1 : 2); };
    EXPECT_EQ(output_of(control_file, "indirect", {{1}, {32}}, 32), table_of(32, expected));
}

TEST_P(Control, StructsPassAndReturnByValue) {
    const auto expected = [](int t) { return 10 * (t % 5 + 1) - 3 * t + 3 + 3; };
    EXPECT_EQ(output_of(control_file, "by_value", {{1}, {32}}, 32), table_of(32, expected));
}

TEST_P(Control, SwitchSendsEachLaneToItsCase) {
    const auto expected = [](int t) { return std::array{7, 111, 100, 0, t, -t, 64, 5, 9, -1}[t % 10]; };
    EXPECT_EQ(output_of(control_file, "choose", {{1}, {50}}, 50), table_of(50, expected));
}

TEST_P(Control, ASpinLockAdmitsEveryLaneWarpAndBlock) {
    EXPECT_EQ(output_of(control_file, "locked", {{12}, {96}}, 2), (std::vector{12 * 96, 0}));
}

TEST_P(Control, LanesThatWaitForLaterOnesFinish) {
    EXPECT_EQ(output_of(control_file, "relay", {{1}, {96}}, 96), table_of(96, [](int t) { return 95 - t; }));
}

TEST_P(Control, ResidentBlocksCanWaitForEachOther) {
    EXPECT_EQ(output_of(control_file, "whole_grid", {{300}, {64}}, 300), std::vector(300, 300));
}

TEST_P(Control, BlocksThatCannotAllBeResidentTimeOut) {
    Job job = job_of(control_file, "whole_grid", {{265}, {1024}}, {ints("out", 265)});
    job.time_limit_s = 0.2;
    const Capture capture = emulate(job);
    ASSERT_EQ(capture.faults.size(), 1);
    EXPECT_EQ(capture.faults[0].kind, FindingKind::timeout);
}

TEST(Patience, AThreadThatKeepsReachingNewMemoryIsSlowAndOneThatDoesNotIsStuck) {
    const std::string ptx = ptx_of(R"(__global__ void walk(volatile int* data, unsigned step) {
        for (unsigned i = 0;; ++i) data[(i >> 10) * step] = i;
    })");
    const auto times_out = [&](unsigned step) {
        Job job = make_job(ptx, {{1}, {1}}, {ints("data", 1 << 24), scalar(step)});
        job.time_limit_s = 2.5;  // Memory is counted once a second, and the first count only sets the mark.
        job.is_patient = true;
        Progress progress;
        auto run = std::async(std::launch::async, [&] { return emulator::make_engine(h200(), 0)->run(job, progress); });
        if (step > 0 && run.wait_for(std::chrono::seconds(4)) == std::future_status::timeout) progress.cancel();
        try {
            return run.get().faults.at(0).kind == FindingKind::timeout;
        } catch (const Cancelled&) {
            return false;
        }
    };
    EXPECT_TRUE(times_out(0));
    EXPECT_FALSE(times_out(4));
}

TEST_P(Control, ABarrierIgnoresThreadsThatHaveExited) {
    const auto expected = [](int t) { return t % 4 == 3 ? 0 : (t + 32) % 64; };
    EXPECT_EQ(output_of(control_file, "early_exit", {{1}, {64}}, 64), table_of(64, expected));
}

TEST_P(Control, WarpsAtDifferentBarriersReleaseEachOther) {
    EXPECT_EQ(output_of(control_file, "two_barriers", {{1}, {64}}, 32), std::vector(32, 9));
}

TEST_P(Control, ANamedBarrierCountsItsThreads) {
    EXPECT_EQ(output_of(control_file, "named_barrier", {{1}, {96}}, 32), table_of(32, [](int t) { return t + 32; }));
}

TEST_P(Control, AKernelReadsTheSmAndTimeThatAreRecorded) {
    const Capture capture = emulate(job_of(control_file, "timed", {{300}, {1024}}, {ints("out", 300)}));
    EXPECT_EQ(values_of<std::uint32_t>(capture, "out"),
              table_of(300, [&](int block) { return capture.blocks.at(block).sm.value; }));
    const double wait_ns = 10'000 * 1000.0 / h200().clock_mhz;
    EXPECT_NEAR(capture.counts.duration_ns, 2 * wait_ns, 0.4 * wait_ns);  // 264 blocks fit at once.
}

TEST_P(Control, ThreadsAllocateFromTheHeap) {
    EXPECT_EQ(output_of(control_file, "allocating", {{1}, {64}}, 64),
              table_of(64, [](int t) { return t * (t + 1) / 2; }));
}

TEST_P(Control, ThreadsAllocateOnTheStack) {
    EXPECT_EQ(output_of(control_file, "on_the_stack", {{1}, {40}}, 40),
              table_of(40, [](int t) { return 11 + t * (t + 1) / 2; }));
}

}  // namespace
}  // namespace gridlens::test
