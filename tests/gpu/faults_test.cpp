#include <array>

#include "core/limits.hpp"
#include "probes_fixture.hpp"

namespace gridlens::test {
namespace {

Job kernel(const std::string& name, const Launch& launch, const std::vector<Value>& arguments) {
    return job_of("faults", name, launch, arguments);
}

/// Each finding's kind and count.
std::string summary(const Capture& capture) {
    std::string text;
    for (const Finding& fault : capture.faults) {
        text.append(text.empty() ? "" : ", ")
            .append(name_of(fault.kind))
            .append(" ")
            .append(std::to_string(fault.count));
    }
    return text;
}

TEST_P(Probes, CatchReadsOneElementOutside) {
    const Capture capture = run_and_compare(kernel("slope", {{2}, {50}}, {counting("in", 100), ints("out", 100)}));
    ASSERT_EQ(summary(capture), "out-of-bounds 2");
    EXPECT_EQ(capture.faults[0].element, -1);
    EXPECT_EQ(values_of<int>(capture, "out")[99], -98);
}

TEST_P(Probes, LetALaneThatItsMaskLeavesOutGoOnAlone) {
    const Capture capture = run_and_compare(kernel("wrong_mask", {{1}, {32}}, {ints("out", 32), scalar(0xf0U)}));
    EXPECT_EQ(values_of<int>(capture, "out")[5], 304);
    EXPECT_EQ(values_of<int>(capture, "out")[20], 2001);
}

TEST_P(Probes, SkipWildWrites) {
    for (const long long jump : {1LL << 30, 4'000'000'000LL, -(1LL << 50)}) {
        EXPECT_EQ(summary(run_and_compare(kernel("stray", {{1}, {4}}, {ints("out", 32), scalar(jump)}))),
                  "out-of-bounds 3");
    }
    EXPECT_EQ(summary(run_and_compare(kernel("stray", {{1}, {4}}, {scalar(0LL), scalar(1LL)}))), "out-of-bounds 4");
}

TEST_P(Probes, CountAThreadWhoseOnlyAccessFaultedAsWorking) {
    EXPECT_EQ(run_and_compare(kernel("stray", {{1}, {4}}, {scalar(0LL), scalar(1LL)})).idle_threads(), 0U);
}

TEST_P(Probes, TellMisalignedFromOutside) {
    const Capture capture =
        run_and_compare(kernel("odd_address", {{1}, {8}}, {buffer("out", {Scalar::u8, {30}}), scalar(1)}));
    EXPECT_EQ(summary(capture), "out-of-bounds 1, misaligned 7");
}

TEST_P(Probes, GiveZeroForASkippedAtomic) {
    const Capture capture = run_and_compare(kernel("stray_atomic", {{1}, {4}}, {counting("out", 3), ints("seen", 4)}));
    EXPECT_EQ(values_of<int>(capture, "seen"), (std::vector{1, 2, 3, 1}));
}

TEST_P(Probes, GuardEachSharedArrayByItself) {
    const Capture capture = run_and_compare(kernel("small_tile", {{2}, {64}}, {ints("out", 64)}));
    ASSERT_EQ(summary(capture), "out-of-bounds 96, out-of-bounds 96");
    EXPECT_EQ(capture.faults[0].buffer, "small_tile::first");
    EXPECT_EQ(summary(run_and_compare(kernel("small_room", {{1}, {32}, 122}, {ints("out", 32)}))),
              "out-of-bounds 2, out-of-bounds 2");
    EXPECT_EQ(summary(run_and_compare(kernel("small_room", {{1}, {2}}, {ints("out", 2)}))),
              "out-of-bounds 2, out-of-bounds 2");
}

TEST_P(Probes, GuardLocalAndConstantMemory) {
    EXPECT_EQ(summary(run_and_compare(kernel("small_frame", {{1}, {4}}, {ints("out", 4), scalar(4)}))),
              "out-of-bounds 2");
    EXPECT_EQ(summary(run_and_compare(kernel("small_table", {{1}, {6}}, {ints("out", 6)}))), "out-of-bounds 2");
}

TEST_P(Probes, GuardAPointerIntoAnySpace) {
    EXPECT_EQ(summary(run(kernel("stray_anywhere", {{1}, {3}}, {ints("out", 4), scalar(3)}))), "");
    EXPECT_EQ(summary(run(kernel("stray_anywhere", {{1}, {3}}, {ints("out", 4), scalar(4)}))), "out-of-bounds 3");
}

TEST_P(Probes, EndOnlyTheThreadThatAssertsOrTraps) {
    const Capture capture = run_and_compare(kernel("picky", {{1}, {64}}, {ints("out", 64)}));
    EXPECT_EQ(summary(capture), "assert 2, assert 1, assert 1");
    EXPECT_EQ(capture.buffer("out").writes.written, 60);
}

TEST_P(Probes, TrapACallThroughNull) {
    const Capture capture = run(kernel("null_call", {{1}, {4}}, {ints("out", 4)}));
    EXPECT_EQ(summary(capture), "assert 2");
    EXPECT_EQ(values_of<int>(capture, "out"), (std::vector{10, 0, 10, 0}));
}

TEST_P(Probes, StopAtTheDeadlineWithThreadsAtBarriersAndShuffles) {
    for (const char* name : {"endless", "left_waiting"}) {
        Job job = kernel(name, {{3}, {64}}, {ints("flag", 2)});
        job.time_limit_s = 0.05;
        const Capture capture = run(job);
        ASSERT_EQ(capture.faults.size(), 1) << name;
        EXPECT_EQ(capture.faults[0].kind, FindingKind::timeout);
    }
    EXPECT_EQ(summary(run(kernel("slope", {{1}, {1}}, {counting("in", 2), ints("out", 1)}))), "out-of-bounds 1");
}

TEST_P(Probes, ReportBothAFaultAndTheTimeoutThatFollowsIt) {
    Job job = kernel("endless_atomics", {{1}, {40}}, {ints("total", 1), scalar(1)});
    job.time_limit_s = 0.2;  // The quick guards must reach their first look at the deadline before it has passed.
    const Capture capture = run(job);
    ASSERT_EQ(capture.faults.size(), 2);
    EXPECT_EQ(capture.faults[0].kind, FindingKind::out_of_bounds);
    EXPECT_EQ(capture.faults[1].kind, FindingKind::timeout);
}

TEST_P(Probes, RecordBlocksThatStartPastTheDeadline) {
    Job job = kernel("slope", {{3}, {40}}, {counting("in", 9), ints("out", 9)});
    job.time_limit_s = 0;
    const Capture capture = run(job);
    EXPECT_EQ(summary(capture), "timeout 120");
    EXPECT_EQ(capture.counts.idle_blocks, 3);
}

TEST_P(Probes, RunRecursionOnlyAtTheCallersRisk) {
    const Job job = kernel("recursive", {{1}, {12}}, {ints("out", 12)});
    EXPECT_THROW((void)run(job), gpu::Unguardable);
    Progress progress;
    const Capture capture = open(gpu::Risk::accept)->run(job, progress);
    EXPECT_EQ(values_of<int>(capture, "out")[11], 89);
    EXPECT_EQ(capture.buffer("out").writes.written, 12);
    EXPECT_NE(capture.remarks.back().find("recursion"), std::string::npos);
}

TEST_P(Probes, RefuseTheHeap) {
    EXPECT_THROW((void)run(job_of("unguardable", "heap", {{1}, {1}}, {ints("out", 1)})), gpu::Unguardable);
}

TEST_P(Probes, FollowAnAsynchronousCopy) {
    EXPECT_EQ(
        summary(run_and_compare(job_of("unguardable", "async_copy", {{1}, {1}}, {ints("in", 1), ints("out", 1)}))), "");
}

TEST_P(Probes, BlameNothingOnMemoryThatTheyDoNotKnow) {
    const Job job = job_of("unguardable", "foreign", {{1}, {4}}, {ints("out", 4), scalar(std::array{5, 6, 7, 8})});
    Progress progress;
    const Capture capture = open(gpu::Risk::accept)->run(job, progress);
    EXPECT_EQ(summary(capture), "");
    EXPECT_EQ(values_of<int>(capture, "out"), (std::vector{5, 7, 9, 11}));
}

TEST_P(Probes, PrintInBlockOrder) {
    const Capture capture = run_and_compare(job_of("printing", "values", {{20}, {64}}, {}));
    EXPECT_TRUE(capture.printf_text.starts_with("block 0:  0.00 -1099511627776 x    7%\ndone\nblock 1:  0.50"));
    EXPECT_EQ(capture.counts.working_threads, 40);
    EXPECT_EQ(run_and_compare(job_of("printing", "chosen_format", {{2}, {1}}, {})).printf_text, "a more\n11 is more\n");
}

TEST_P(Probes, PrintStringsAsTheyWereAtTheCall) {
    const Capture capture =
        run_and_compare(job_of("printing", "strings", {{2}, {1}}, {buffer("text", {Scalar::u8, {4}})}));
    EXPECT_EQ(capture.printf_text, "even 1 ab sh g\nodd 1 bb sh g\n");
}

TEST_P(Probes, CutPrintingAtTheLimit) {
    const Capture capture = run(job_of("printing", "flood", {{17}, {1000}}, {}));
    const std::uint64_t kept = limits::printf_bytes / 1001;
    EXPECT_EQ(capture.printf_text.size(), kept * 1001);
    EXPECT_EQ(capture.printf_calls_dropped, 17000 - kept);
}

}  // namespace
}  // namespace gridlens::test
