#include <thread>

#include "fixture.hpp"

namespace gridlens::test {
namespace {

GRIDLENS_ON_BOTH_BUILDS(Guards);

constexpr const char* guards_file = "guards.cu";

struct Outcome {
    Fault fault;
    std::vector<int> out;  ///< The last argument.
};

/// Of a launch with faults of one kind on one line.
Outcome outcome_of(const Job& job, std::size_t last_buffer = 0) {
    const emulator::RawResult result = emulator::run_raw(job, h200());
    EXPECT_EQ(result.faults.size(), 1);
    const std::span<const int> out = result.contents.at(last_buffer).span<int>();
    return {result.faults.at(0), {out.begin(), out.end()}};
}

TEST_P(Guards, ALoadOutsideItsBufferGivesZero) {
    const Job job =
        job_of(guards_file, "slope", {{1}, {40}}, {buffer("in", Scalar::i32, std::vector(40, 3)), ints("out", 40)});
    const auto [fault, out] = outcome_of(job, 1);
    EXPECT_EQ(fault.kind, FindingKind::out_of_bounds);
    EXPECT_EQ(fault.line, line_of(guards_file, "Both ends"));
    EXPECT_EQ(fault.count, 2);
    EXPECT_EQ(fault.thread.value, 0);
    EXPECT_EQ(fault.address, job.allocations[0].address - 4);
    EXPECT_EQ(out, table_of(40, [](int t) { return t == 0 ? 3 : t == 39 ? -3 : 0; }));
}

TEST_P(Guards, AWildStoreIsSkipped) {
    for (const std::int64_t jump : {std::int64_t{1} << 27, -(std::int64_t{1} << 50) + 1, std::int64_t{4}}) {
        const auto [fault, out] = outcome_of(job_of(guards_file, "stray", {{1}, {32}}, {ints("out", 4), scalar(jump)}));
        EXPECT_EQ(fault.access, Fault::Access::store);
        EXPECT_EQ(fault.count, 31);
        EXPECT_EQ(out, (std::vector{1, 0, 0, 0}));
    }
}

TEST_P(Guards, AMisalignedStoreIsSkipped) {
    const auto [fault, out] = outcome_of(job_of(guards_file, "odd", {{1}, {8}}, {ints("out", 16), scalar(1)}));
    EXPECT_EQ(fault.kind, FindingKind::misaligned);
    EXPECT_EQ(out, std::vector(16, 0));
}

TEST_P(Guards, ASharedArrayCannotReachItsNeighbour) {
    const auto [fault, out] = outcome_of(job_of(guards_file, "neighbours", {{1}, {32}}, {ints("out", 32)}));
    EXPECT_EQ(fault.space, ptx::Space::shared);
    EXPECT_EQ(fault.line, line_of(guards_file, "Into the next array"));
    EXPECT_TRUE(mentions(fault.variable, {"first"}));
    EXPECT_EQ(fault.address, 128);
    EXPECT_EQ(fault.variable_size, 128);
    EXPECT_EQ(out, std::vector(32, 5));
}

TEST_P(Guards, DynamicSharedMemoryHasTheLaunchsSize) {
    const Fault fault = outcome_of(job_of(guards_file, "dynamic", {{1}, {32}, 100}, {ints("out", 1)})).fault;
    EXPECT_EQ(fault.thread.value, 25);
    EXPECT_EQ(fault.count, 7);
}

TEST_P(Guards, ALocalArrayEndsWithItsFrame) {
    const auto [fault, out] = outcome_of(job_of(guards_file, "own_array", {{1}, {4}}, {ints("out", 4), scalar(100)}));
    EXPECT_EQ(fault.space, ptx::Space::local);
    EXPECT_EQ(out, (std::vector{1, 0, 0, 0}));
}

TEST_P(Guards, ConstantMemoryHasItsOwnSize) {
    const auto [fault, out] = outcome_of(job_of(guards_file, "weigh", {{1}, {6}}, {ints("out", 6)}));
    EXPECT_EQ(fault.space, ptx::Space::constant);
    EXPECT_EQ(out, (std::vector{1, 2, 3, 4, 0, 0}));
}

TEST_P(Guards, AFaultInALibraryFunctionIsOnTheCallersLine) {
    const Fault fault = outcome_of(job_of(guards_file, "library", {{1}, {32}}, {ints("out", 30)})).fault;
    EXPECT_EQ(fault.access, Fault::Access::atomic);
    EXPECT_EQ(fault.line, line_of(guards_file, "In a header's function"));
}

TEST_P(Guards, AFailedAssertionEndsItsThreadAlone) {
    const auto [fault, out] = outcome_of(job_of(guards_file, "picky", {{1}, {32}}, {ints("out", 32)}));
    EXPECT_EQ(fault.condition, "threadIdx.x % 16 != 5");
    EXPECT_EQ(fault.count, 2);
    EXPECT_EQ(out, table_of(32, [](int t) { return t % 16 == 5 ? 0 : 1; }));
}

TEST_P(Guards, AnEndlessLoopTimesOutWithCompleteRecords) {
    Job job = job_of(guards_file, "endless", {{50}, {64}}, {ints("out", 2)});
    job.time_limit_s = 0.05;
    const Capture capture = emulate(job);
    ASSERT_EQ(capture.faults.size(), 1);
    EXPECT_EQ(capture.faults[0].kind, FindingKind::timeout);
    EXPECT_EQ(capture.faults[0].line, line_of(guards_file, "For ever"));
    EXPECT_EQ(capture.faults[0].thread.x, 40);
    EXPECT_EQ(capture.threads.at(50 * 64 - 1).block_idx().x, 49);
    EXPECT_EQ(capture.counts.sms_used(), 50);
}

TEST_P(Guards, AnEndlessLoopCanBeCancelled) {
    Job job = job_of(guards_file, "endless", {{4}, {64}}, {ints("out", 2)});
    job.time_limit_s = 1e6;
    Progress progress;
    const std::jthread canceller([&] {
        while (progress.fraction() < 0) std::this_thread::yield();
        progress.cancel();
    });
    EXPECT_THROW(static_cast<void>(emulator::make_engine(h200(), 0)->run(job, progress)), Cancelled);
}

TEST_P(Guards, ADeadlockIsATimeoutWithoutTheWait) {
    Job job = job_of(guards_file, "deadlock", {{1}, {32}}, {ints("out", 32)});
    job.time_limit_s = 1e6;
    const Finding finding = emulate(job).faults.at(0);
    EXPECT_EQ(finding.kind, FindingKind::timeout);
    EXPECT_TRUE(mentions(finding.message, {"can never finish"}));
}

TEST_P(Guards, EndlessRecursionOverflowsTheStack) {
    const Finding finding = emulate(job_of(guards_file, "bottomless", {{1}, {32}}, {ints("out", 1)})).faults.at(0);
    EXPECT_EQ(finding.kind, FindingKind::out_of_bounds);
    EXPECT_TRUE(mentions(finding.message, {"ran out of stack"}));
}

TEST_P(Guards, AnUnsupportedInstructionIsNamedWithItsLine) {
    const Job job = job_of(guards_file, "textured", {{1}, {1}}, {scalar(0ULL), ints("out", 1)});
    const std::string place = "test.cu:" + std::to_string(line_of(guards_file, "Unsupported")) + ":";
    EXPECT_TRUE(refuses([&] { return emulate(job); }, {place, "'tex.cube.v4.f32.f32'", "GPU"}));
}

}  // namespace
}  // namespace gridlens::test
