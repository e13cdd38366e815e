#include <numeric>

#include "gpu/probes/plan.hpp"
#include "gpu/probes/tables.hpp"
#include "probes_fixture.hpp"

namespace gridlens::test {
namespace {

Job writing_kernel(const std::string& name, const Launch& launch, const std::vector<Value>& arguments) {
    return job_of("writers", name, launch, arguments);
}

/// Of the first buffer.
std::uint32_t cell_columns(const Job& job) {
    return gpu::plan_probes({*job.module, job.entry()}, job, gpu::Guards::quick).cell_columns.at(0);
}

TEST(CellOrder, FindsEveryRowByItsReciprocal) {
    constexpr std::uint32_t cells = gpu::CellOrder::most_cells;
    for (const std::uint32_t columns : {8U, 9U, 255U, 2160U, 65537U, cells / 8 - 1, cells / 8}) {
        const auto order = gpu::CellOrder::by_columns(columns, cells);
        const std::uint32_t last_row = (cells - 1) / columns * columns;
        for (const std::uint32_t cell : {0U, columns - 1, columns, last_row - 1, last_row, cells - 1}) {
            const auto row = static_cast<std::uint32_t>(std::uint64_t{cell} * order.reciprocal >> (32 + order.shift));
            EXPECT_EQ(cell * order.rows + order.wrap * row, cell % columns * order.rows + cell / columns) << columns;
        }
    }
}

TEST_P(Probes, KeepCellsByColumnsForStridedStores) {
    // The last row is short, and two threads store to each element of all columns but the last.
    const Job ragged = writing_kernel("down_columns", {{2, 73}, {24}}, {ints("out", 3000), scalar(37), scalar(3000)});
    EXPECT_EQ(cell_columns(ragged), 37);
    EXPECT_EQ(run_and_compare(ragged).buffer("out").writes, (WriteCounts{3000, 2919, 2919}));

    const Job wide = writing_kernel("wide_down_columns", {{2, 5}, {20}}, {ints("out", 800)});
    EXPECT_EQ(cell_columns(wide), 20);
    EXPECT_EQ(run_and_compare(wide).buffer("out").writes, (WriteCounts{800, 0, 0}));

    const Job mixed = writing_kernel("both_ways", {{1}, {32}}, {ints("out", 1000), scalar(16)});
    EXPECT_EQ(cell_columns(mixed), 0);
    EXPECT_EQ(run_and_compare(mixed).buffer("out").writes.written, 64);
}

TEST_P(Probes, RecordAPictureThatBlocksOverhang) {
    const Layout layout{Scalar::f32, {76, 62}};
    std::vector<float> pixels(layout.elements());
    std::iota(pixels.begin(), pixels.end(), -5.0F);
    const Capture capture = run_and_compare(writing_kernel(
        "twice", {{5, 4}, {16, 16}},
        {buffer("in", layout, std::as_bytes(std::span(pixels))), buffer("out", layout), scalar(76), scalar(62)}));
    EXPECT_EQ(capture.counts.working_threads, 4712);
    EXPECT_EQ(capture.counts.partial_warps, 31);
    EXPECT_EQ(capture.buffer("out").writes, (WriteCounts{4712, 0, 0, IndexRule::per_axis}));
    EXPECT_EQ(capture.buffer("in").after.storage(), capture.buffer("in").before.storage());
}

TEST_P(Probes, RecordAVolumeOfPartialWarps) {
    const Capture capture =
        run_and_compare(writing_kernel("volume", {{3, 3, 2}, {4, 3, 3}},
                                       {buffer("out", {Scalar::u32, {11, 7, 5}}), scalar(11), scalar(7), scalar(5)}));
    EXPECT_EQ(capture.counts.working_threads, 385);
}

TEST_P(Probes, FollowALoopPastSeveralLooksAtTheDeadline) {
    const Capture capture = run_and_compare(writing_kernel("strides", {{2}, {3}}, {ints("out", 30000), scalar(30000)}));
    EXPECT_EQ(capture.buffer("out").writers.at(29999).thread().value, 29999 % 6);
}

TEST_P(Probes, JoinThePartsOfAnElement) {
    for (const bool planar : {false, true}) {
        const Capture capture =
            run_and_compare(writing_kernel("byte_each", {{2}, {45}}, {buffer("out", {Scalar::u8, {6, 5}, 3, planar})}));
        EXPECT_EQ(capture.buffer("out").writes, (WriteCounts{30, 30, 0}));
    }
    EXPECT_EQ(run_and_compare(writing_kernel("byte_each", {{2}, {45}}, {buffer("out", {Scalar::u8, {10, 9}})}))
                  .buffer("out")
                  .writes.rule,
              IndexRule::linear);
}

TEST_P(Probes, MarkEveryElementOfAWideStore) {
    for (const Layout& layout : {Layout{Scalar::i32, {160}}, Layout{Scalar::u8, {640}}, Layout{Scalar::i32, {40}, 4}}) {
        const Capture capture = run_and_compare(writing_kernel("four_each", {{1}, {40}}, {buffer("out", layout)}));
        EXPECT_EQ(capture.buffer("out").writes.written, layout.elements());
    }
}

TEST_P(Probes, TellCollisionsFromSharingByTheByte) {
    const Capture capture = run_and_compare(writing_kernel("overlaps", {{3}, {32}}, {ints("out", 9)}));
    std::string seen;
    for (const Writer writer : capture.buffer("out").writers.all()) {
        seen += writer.collided() ? 'c' : writer.several() ? 's' : writer.written() ? '1' : '0';
    }
    EXPECT_EQ(seen, "1scs1scc0");
    EXPECT_EQ(run_and_compare(writing_kernel("all_on_one", {{40}, {64}}, {ints("out", 2)})).buffer("out").writes,
              (WriteCounts{1, 1, 1}));
}

TEST_P(Probes, CountAtomicsAsWritesThatDoNotCollide) {
    const Capture capture = run_and_compare(
        writing_kernel("histogram", {{8}, {64}}, {counting("in", 512), buffer("bins", {Scalar::u64, {8}})}));
    EXPECT_EQ(capture.buffer("bins").writes, (WriteCounts{7, 7, 0}));
}

TEST_P(Probes, LookUpPointersThatCannotBeTraced) {
    const Capture chosen = run_and_compare(
        writing_kernel("either", {{2}, {32}}, {ints("even", 32), ints("odd", 32), ints("untouched", 32), scalar(0)}));
    EXPECT_EQ(chosen.buffer("odd").writers.at(5).thread().value, 11);
    EXPECT_EQ(chosen.buffer("untouched").after.storage(), chosen.buffer("untouched").before.storage());
    run_and_compare(writing_kernel("through_table", {{1}, {64}},
                                   {ints("a", 32), ints("b", 32), buffer("pointers", {Scalar::u64, {2}})}));
}

TEST_P(Probes, FollowAPointerFromOneBufferIntoAnother) {
    const auto distance = address_space::base_of(1) - address_space::base_of(0);
    const Capture capture =
        run_and_compare(writing_kernel("by_distance", {{1}, {8}}, {ints("a", 8), ints("b", 8), scalar(distance)}));
    EXPECT_TRUE(capture.faults.empty());
    EXPECT_EQ(capture.buffer("b").writes.written, 8);
}

TEST_P(Probes, FindInteriorPointersInAStruct) {
    struct Rows {
        std::int64_t count;
        std::uint64_t from, to;
    };
    Job job = writing_kernel("in_struct", {{1}, {32}},
                             {scalar(Rows{20, address_space::base_of(100) + 12, address_space::base_of(100) + 200})});
    job.allocations.push_back(std::get<Allocation>(counting("both", 70)));
    job.allocations.back().address = address_space::base_of(100);
    EXPECT_EQ(values_of<int>(run_and_compare(job), "both")[50], 4);
}

TEST_P(Probes, TreatVariablesAsBuffers) {
    const Capture capture = run_and_compare(writing_kernel("variables", {{1}, {64}}, {ints("out", 64)}));
    EXPECT_EQ(values_of<int>(capture, "calls")[0], 40);
    EXPECT_EQ(capture.counts.working_threads, 40);
}

TEST_P(Probes, LetLanesLeaveBeforeABarrier) {
    const Capture capture =
        run_and_compare(writing_kernel("early_exit", {{2}, {96}}, {counting("in", 141), ints("sum", 2), scalar(141)}));
    EXPECT_EQ(values_of<int>(capture, "sum"), (std::vector{4560, 5310}));
}

TEST_P(Probes, AllowSharedMemoryThatNeedsTheOptIn) {
    const Capture capture =
        run_and_compare(writing_kernel("reverse", {{1}, {128}, 60000}, {ints("out", 128), scalar(15000)}));
    EXPECT_EQ(values_of<int>(capture, "out")[0], 14998);
}

TEST_P(Probes, CarryTheirStateThroughCalls) {
    for (const bool as_written : {false, true}) {
        const Capture capture =
            run_and_compare(job_of("writers", "any_space", {{1}, {64}}, {ints("out", 64)}, as_written));
        EXPECT_EQ(values_of<int>(capture, "out")[49], 50);
    }
    EXPECT_EQ(values_of<int>(run_and_compare(writing_kernel("pointer_call", {{1}, {4}}, {ints("out", 4)})), "out"),
              (std::vector{0, -1, 4, -3}));
    EXPECT_EQ(values_of<int>(run_and_compare(writing_kernel("library", {{1}, {32}}, {ints("out", 32)})), "out")[0],
              -842);
}

TEST_P(Probes, LeaveRoomForTheLargestBlock) {
    const Job job = writing_kernel("many_registers", {{1}, {1024}}, {counting("in", 1024), ints("out", 1024)});
    ASSERT_GT(job.kernel.resources.registers, 48);
    EXPECT_EQ(run_and_compare(job).counts.full_warps, 32);
}

TEST_P(Probes, LetLanesOfOneWarpTakeTurnsAtALock) {
    const Capture capture =
        run_and_compare(writing_kernel("spin_lock", {{2}, {32}}, {ints("lock", 1), ints("count", 1)}));
    EXPECT_EQ(values_of<int>(capture, "count")[0], 64);
}

TEST_P(Probes, LeaveAnEarlierCaptureAlone) {
    Job job = writing_kernel("strides", {{2}, {32}}, {ints("out", 500), scalar(500)});
    const Capture first = run(job);
    job.launch.block = {8};
    const Capture second = run(job);
    EXPECT_EQ(first.buffer("out").writers.at(499).thread().value, 499 % 64);
    EXPECT_EQ(second.buffer("out").writers.at(499).thread().value, 499 % 16);
    EXPECT_EQ(Array<int>(job.allocations[0].contents.storage()).at(499), 0);
}

}  // namespace
}  // namespace gridlens::test
