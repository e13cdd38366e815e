#include "model/placement.hpp"

#include <algorithm>
#include <map>

#include "core/files.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "fixture.hpp"

namespace gridlens::test {
namespace {

struct Placed {
    SmId sm;
    std::uint64_t start_ns = 0, end_ns = 0;

    bool operator==(const Placed&) const = default;
};

std::vector<Placed> place_demands(const Device& device, std::uint32_t blocks_per_sm,
                                  const std::vector<model::Demand>& demands, std::uint32_t seed = 0) {
    std::vector<Placed> blocks;
    model::Placer placer(device, blocks_per_sm, seed,
                         [&](BlockNumber block, std::uint64_t end_ns) { blocks.at(block.value).end_ns = end_ns; });
    for (const model::Demand& demand : demands) {
        const model::Placement placement = placer.place();
        blocks.push_back({placement.sm, placement.start_ns});
        placer.run({static_cast<std::uint32_t>(blocks.size() - 1)}, placement, demand);
    }
    placer.finish();
    return blocks;
}

Device starting_at_once(Device device) {
    device.rates.launch_ns = device.rates.block_start_ns = 0;
    return device;
}

/// Blocks of known durations, which do not slow each other.
std::vector<Placed> place_blocks(const Device& device, std::uint32_t blocks_per_sm,
                                 std::span<const std::uint64_t> durations_ns, std::uint32_t seed) {
    std::vector<model::Demand> demands;
    for (const std::uint64_t duration : durations_ns) demands.push_back({static_cast<double>(duration)});
    return place_demands(starting_at_once(device), blocks_per_sm, demands, seed);
}

struct MeasuredRun {
    std::uint32_t blocks_per_sm = 0;
    std::vector<Placed> blocks;
};

/// By case and run.
std::map<std::string, MeasuredRun> measured_runs() {
    constexpr std::uint32_t registers = 14;
    const std::string text = read_file(test_file("reference/h200-placement.csv"));
    std::map<std::string, MeasuredRun> runs;
    for (const std::string_view line : split(trim(std::string_view(text).substr(text.find('\n'))), "\n")) {
        const std::vector<std::string_view> cells = split(trim(line), ",");
        const auto number = [&](std::size_t column) { return parse_number<std::uint32_t>(cells.at(column)).value(); };
        MeasuredRun& run = runs[std::string(cells[0]) + " " + std::string(cells[4])];
        if (run.blocks.empty()) {
            run.blocks_per_sm =
                occupancy(h200(), parse_dim3(cells[2], "block").count(), registers, number(3)).blocks_per_sm;
        }
        run.blocks.push_back({{number(6)}, number(7), number(8)});
    }
    return runs;
}

struct Figures {
    int peak = 0, fewest = INT32_MAX, most = 0;  ///< Blocks on an SM that was used: at once, and in all.
    double total_ns = 0;
};

Figures figures_of(const std::vector<Placed>& blocks) {
    std::map<SmId, std::vector<std::pair<std::uint64_t, int>>> changes;
    Figures figures;
    for (const Placed& block : blocks) {
        changes[block.sm].insert(changes[block.sm].end(), {{block.start_ns, 1}, {block.end_ns, -1}});
        figures.total_ns = std::max(figures.total_ns, static_cast<double>(block.end_ns));
    }
    for (auto& [sm, events] : changes) {
        std::ranges::sort(events);
        int resident = 0;
        for (const auto& [time, change] : events) figures.peak = std::max(figures.peak, resident += change);
        figures.fewest = std::min<int>(figures.fewest, std::ssize(events) / 2);
        figures.most = std::max<int>(figures.most, std::ssize(events) / 2);
    }
    return figures;
}

TEST(Placement, MatchesAnH200GivenItsDurations) {
    const std::map<std::string, MeasuredRun> runs = measured_runs();
    ASSERT_EQ(runs.size(), 10);
    for (const auto& [name, run] : runs) {
        std::vector<std::uint64_t> durations(run.blocks.size());
        std::ranges::transform(run.blocks, durations.begin(),
                               [](const Placed& block) { return block.end_ns - block.start_ns; });
        const Figures real = figures_of(run.blocks);
        for (std::uint32_t seed = 0; seed < 20; ++seed) {
            SCOPED_TRACE(name + ", seed " + std::to_string(seed));
            const Figures model = figures_of(place_blocks(h200(), run.blocks_per_sm, durations, seed));
            EXPECT_EQ(model.peak, real.peak);
            EXPECT_NEAR(model.total_ns, real.total_ns, 0.1 * real.total_ns);
            EXPECT_GE(model.fewest, real.fewest - 3);
            EXPECT_LE(model.most, real.most + 3);
        }
    }
}

TEST(Placement, FillsEveryPresetEvenlyAndNeverStartsOnSmZero) {
    ASSERT_FALSE(device_presets().empty());
    for (const Device& device : device_presets()) {
        const std::vector<std::uint64_t> durations(device.sms * 7, 1000);
        for (std::uint32_t seed = 0; seed < 50; ++seed) {
            const std::vector<Placed> blocks = place_blocks(device, 3, durations, seed);
            const Figures figures = figures_of(blocks);
            ASSERT_EQ(std::tuple(figures.peak, figures.fewest, figures.most, figures.total_ns),
                      std::tuple(3, 7, 7, 3000.0))
                << device.id;
            ASSERT_TRUE(device.sms == 1 || blocks[0].sm.value != 0) << device.id;
        }
    }
}

TEST(Placement, BlocksOnOneSmWaitTogetherAndWorkInTurn) {
    Device one = starting_at_once(h200());
    one.sms = 1;
    const auto end_of = [&](std::size_t count, model::Demand demand) {
        return static_cast<double>(place_demands(one, 8, std::vector(count, demand)).back().end_ns);
    };
    EXPECT_NEAR(end_of(1, {1000, 500}), 1500, 1);
    EXPECT_NEAR(end_of(8, {10'000, 10}), 10'010, 5);
    EXPECT_NEAR(end_of(8, {10, 10'000}), 80'000, 5);
    // Warps with no barrier hide each other's waits as blocks do.
    EXPECT_NEAR(end_of(1, {1000, 4000, 8}), end_of(8, {1000, 500}), 1);
}

TEST(Placement, ALightBlockEndsLongBeforeAHeavyOneBesideIt) {
    Device one = starting_at_once(h200());
    one.sms = 1;
    const std::vector<Placed> blocks = place_demands(one, 2, {{100, 100'000}, {100, 100}});
    EXPECT_LT(blocks[1].end_ns, 400U);
    EXPECT_NEAR(static_cast<double>(blocks[0].end_ns), 100'200, 100);
}

TEST(Placement, TinyBlocksComeNoFasterThanTheyAreHandedOut) {
    const std::vector<Placed> blocks = place_demands(h200(), 32, std::vector<model::Demand>(100'000, {100}));
    const Rates& rates = h200().rates;
    EXPECT_EQ(blocks.front().start_ns, 0U);
    EXPECT_NEAR(static_cast<double>(blocks.back().end_ns), rates.launch_ns + 100'000 * rates.block_start_ns + 100, 2);
}

TEST(Placement, TheSeedAloneDecides) {
    const std::vector<std::uint64_t> durations(500, 1000);
    EXPECT_EQ(place_blocks(h200(), 2, durations, 4), place_blocks(h200(), 2, durations, 4));
    EXPECT_NE(place_blocks(h200(), 2, durations, 4), place_blocks(h200(), 2, durations, 5));
}

}  // namespace
}  // namespace gridlens::test
