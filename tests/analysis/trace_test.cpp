#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "analysis/trace/values.hpp"
#include "core/presets.hpp"
#include "run/runner.hpp"
#include "support/kernels.hpp"

namespace gridlens::analysis {
namespace {

BlockTrace trace_of(const std::string& example, std::uint32_t block = 0, const TraceOptions& options = {}) {
    Progress progress;
    const Outcome outcome = Runner().run({.source = example, .engine = EngineChoice::emulator}, progress);
    return trace_block(outcome.job_as_written, outcome.capture->device, {block}, options, progress);
}

BlockTrace trace_of_source(const std::string& source, std::uint32_t threads, const TraceOptions& options = {}) {
    Progress progress;
    const Job job = test::make_job(test::ptx_of(source, true), {{}, {threads}},
                                   {test::buffer("out", Scalar::i32, std::vector<int>(64))});
    return trace_block(std::make_shared<const Job>(job), device_preset("h200"), {}, options, progress);
}

std::optional<double> cell_at(const BlockTrace& trace, const std::string& name, std::size_t step) {
    const std::optional<Number> number = number_at(trace, parse_spot(trace, name), accesses_through(trace, step));
    return number ? std::optional(number->real()) : std::nullopt;
}

TEST(Trace, WarpsGatherAtABarrierWhileSharedMemoryFills) {
    const BlockTrace trace = trace_of("reduction", 1);
    ASSERT_TRUE(trace.complete);
    const auto waiting = [&](std::size_t step) {
        return std::ranges::count(warps_after(trace, step), UINT32_MAX, &WarpState::waiting);
    };
    std::size_t step = 0;
    for (int warps = 1; warps <= 8; ++warps) {
        step = find_stop(trace, step, true, Stop::barrier).value();
        EXPECT_EQ(trace.steps[step].line, 7);
        EXPECT_EQ(waiting(step), warps);
        EXPECT_EQ(cell_at(trace, fmt::format("cell[{}]", warps * 32 - 1), step), 255 + warps * 32);
        EXPECT_TRUE(warps == 8 || !cell_at(trace, fmt::format("cell[{}]", warps * 32), step));
    }
    EXPECT_EQ(waiting(step + 1), 0);

    const std::size_t end = trace.steps.size() - 1;
    EXPECT_EQ(cell_at(trace, "cell[0]", end), 256 * (256 + 511) / 2);
    EXPECT_EQ(std::ranges::count(warps_after(trace, end), 0U, &WarpState::live), 8);
}

TEST(Trace, FindsDivergenceAndConflictsInEitherDirection) {
    const BlockTrace divergent = trace_of("bug_divergent_reduction");
    const std::size_t first = find_stop(divergent, 0, true, Stop::divergence).value();
    EXPECT_EQ(divergent.steps[first].line, 9);
    EXPECT_EQ(divergent.steps[first].parted, 0xaaaa'aaaa);
    EXPECT_EQ(divergent.steps[first + 1].active, 0x5555'5555);
    EXPECT_EQ(find_stop(divergent, first + 1, false, Stop::divergence), first);
    EXPECT_FALSE(find_stop(divergent, first, false, Stop::divergence));

    const BlockTrace slow = trace_of("bug_bank_conflict");
    const TracedStep& step = slow.steps[find_stop(slow, 0, true, Stop::conflict, 5).value()];
    EXPECT_EQ(step.warp, 5U);
    EXPECT_EQ(slow.accesses_of(step)[0].cost, (AccessCost{32, 1}));
    EXPECT_FALSE(find_stop(trace_of("mended_bank_conflict"), 0, true, Stop::conflict));
}

TEST(Trace, ListsWhatOneThreadReadAndWrote) {
    const std::vector<Touched> touched = touched_by(trace_of("transpose_naive", 0), 1);
    ASSERT_EQ(touched.size(), 2U);
    EXPECT_EQ(touched[0].elements, std::vector<std::int64_t>{1});
    EXPECT_TRUE(touched[1].wrote);

    const std::vector<Touched> strided = touched_by(trace_of("grid_stride", 1), 3);
    ASSERT_EQ(strided.size(), 3U);
    EXPECT_EQ(strided[0].elements, (std::vector<std::int64_t>{67, 323, 579, 835, 1091, 1347, 1603, 1859}));
}

TEST(Trace, KeepsTheResultOfASharedAtomicAndEachRoundOfALoop) {
    const BlockTrace trace = trace_of_source(R"(__global__ void count(int* out) {
        __shared__ int total;
        for (int i = 0; i < 3; ++i) atomicAdd(&total, 2);
    })",
                                             40);
    EXPECT_EQ(std::ranges::count(trace.steps, 1U, &TracedStep::accesses), 2 * 3);
    EXPECT_EQ(cell_at(trace, "total[0]", trace.steps.size() - 1), 40 * 3 * 2);
    EXPECT_EQ(warps_after(trace, 0)[1].existing, 0xffU);
}

TEST(Trace, AnEndlessBlockStopsAtTheMemoryAllowed) {
    const BlockTrace trace = trace_of_source("__global__ void spin(volatile int* out) { for (;;) ++out[threadIdx.x]; }",
                                             64, {.most_bytes = 1 << 16});
    EXPECT_FALSE(trace.complete);
    EXPECT_GT(trace.steps.size(), 20U);
    EXPECT_LT(trace.accesses.size() * sizeof(TracedAccess) + trace.values.size(), 1U << 16);
}

}  // namespace
}  // namespace gridlens::analysis
