#include "emulator/observer.hpp"

#include <bit>
#include <deque>
#include <map>
#include <set>

#include "fixture.hpp"

namespace gridlens::test {
namespace {

using namespace emulator;

GRIDLENS_ON_BOTH_BUILDS(Observing);

constexpr const char* observer_file = "records.cu";

class Diary final : public Observer {
public:
    void block_begin(BlockNumber block, std::span<const std::byte> /*shared*/) override { blocks.push_back(block); }
    void executed(const WarpStep& step, std::uint32_t instructions) override { steps[step.line] += instructions; }
    void branch(const WarpStep& step, LaneMask taken) override {
        if (taken != 0 && taken != step.active) divergent_lines.insert(step.line);
    }
    void access(const MemoryAccess& access) override {
        if (access.kind == Fault::Access::atomic) atomic_lanes[access.space] |= access.step.active;
        if (access.kind != Fault::Access::store || access.size != 4 || access.step.warp != 1) return;
        last_store = {access.step.line, static_cast<int>(access.offsets[31]), load_as<int>(access.before(31).data()),
                      load_as<int>(access.stored(31).data())};
    }
    void barrier_arrive(const WarpStep& step, std::uint32_t /*barrier*/, std::uint32_t /*threads*/) override {
        barrier_sites.insert(step.site);
        order += 'a';
    }
    void barrier_release(std::uint32_t /*barrier*/) override { order += 'R'; }
    void warp_sync(const WarpStep& /*step*/, WarpSync /*kind*/, LaneMask /*members*/) override { order += 's'; }
    void fence(const WarpStep& /*step*/, Scope scope) override { order += scope == Scope::block ? 'f' : 'F'; }
    void exited(const WarpStep& step) override { exits += std::popcount(step.active); }

    std::vector<BlockNumber> blocks;
    std::map<int, std::uint32_t> steps;
    std::set<int> divergent_lines;
    std::map<ptx::Space, LaneMask> atomic_lanes;
    std::array<int, 4> last_store{};
    std::set<std::uint64_t> barrier_sites;
    std::string order;
    int exits = 0;
};

std::vector<Value> arguments() {
    return {buffer("in", Scalar::i32, table_of(64, [](int i) { return 10 * i; })), ints("out", 1)};
}

ObservedRun observe(const Job& job, const ObserveOptions& options, std::deque<Diary>& diaries) {
    Progress progress;
    return run_observed(
        job, h200(), options, [&](std::uint32_t) -> Observer& { return diaries.emplace_back(); }, progress);
}

TEST_P(Observing, EventsDescribeOneBlock) {
    const Job job = job_of(observer_file, "watched", {{9}, {64}}, arguments());
    std::deque<Diary> diaries;
    EXPECT_EQ(observe(job, {.blocks = {{7}}}, diaries).blocks_done, 1);
    ASSERT_EQ(diaries.size(), 1);
    const Diary& diary = diaries[0];

    const SharedLayout layout = shared_layout(job);
    ASSERT_EQ(layout.variables.size(), 2);
    EXPECT_EQ(layout.variables[1].offset, 4);
    EXPECT_EQ(layout.bytes, 260);

    const int copy_line = line_of(observer_file, "A load and a store");
    EXPECT_EQ(diary.blocks, std::vector<BlockNumber>{{7}});
    EXPECT_EQ(diary.last_store, (std::array{copy_line, 4 + 63 * 4, 0, 630}));
    EXPECT_GT(diary.steps.at(copy_line), 2 * 2);
    EXPECT_TRUE(diary.divergent_lines.contains(line_of(observer_file, "A branch")));
    EXPECT_EQ(diary.atomic_lanes,
              (std::map<ptx::Space, LaneMask>{{ptx::Space::shared, 0x5555'5555}, {ptx::Space::global, 0xaaaa'aaaa}}));
    EXPECT_EQ(diary.order, "aaRsfasfaR");
    EXPECT_EQ(diary.barrier_sites.size(), 2);
    EXPECT_EQ(diary.exits, 64);
}

TEST_P(Observing, WorkersShareTheBlocksUntilTheBudgetIsSpent) {
    const Job job = job_of(observer_file, "watched", {{500}, {64}}, arguments());
    std::deque<Diary> diaries;
    EXPECT_EQ(observe(job, {.workers = 3}, diaries).blocks_done, 500);
    ASSERT_EQ(diaries.size(), 3);
    EXPECT_EQ(diaries[0].exits + diaries[1].exits + diaries[2].exits, 500 * 64);
    EXPECT_LT(observe(job, {.budget = {}}, diaries).blocks_done, 500);
}

TEST_P(Observing, BlocksThatWaitForLaterOnesEndTheRunEarly) {
    Job job = job_of("control.cu", "whole_grid", {{8}, {32}}, {ints("out", 8)});
    job.time_limit_s = 1e6;
    std::deque<Diary> diaries;
    const ObservedRun run = observe(job, {.workers = 2}, diaries);
    EXPECT_EQ(run.blocks_done, 0);
    EXPECT_EQ(run.faults.at(0).kind, FindingKind::timeout);
}

}  // namespace
}  // namespace gridlens::test
