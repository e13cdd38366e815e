#include "model/placement.hpp"

#include <algorithm>
#include <map>

#include "core/files.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "fixture.hpp"

namespace gridlens::test {
namespace {

using model::Placement;

/// Runs a model::Placer over blocks of known durations.
std::vector<model::Placement> place_blocks(const Device& device, std::uint32_t blocks_per_sm,
                                           std::span<const std::uint64_t> durations_ns, std::uint32_t seed) {
    model::Placer placer(device, blocks_per_sm, seed);
    std::vector<model::Placement> placements;
    for (const std::uint64_t duration : durations_ns) {
        model::Placement& placement = placements.emplace_back(placer.place());
        placement.end_ns += duration;
        placer.end(placement);
    }
    return placements;
}

struct MeasuredRun {
    std::uint32_t blocks_per_sm = 0;
    std::vector<model::Placement> blocks;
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
        run.blocks.push_back({{number(6)}, 0, number(7), number(8)});
    }
    return runs;
}

struct Figures {
    int peak = 0, fewest = INT32_MAX, most = 0;  ///< Blocks on an SM that was used: at once, and in all.
    double total_ns = 0;
};

Figures figures_of(const std::vector<model::Placement>& blocks) {
    std::map<SmId, std::vector<std::pair<std::uint64_t, int>>> changes;
    Figures figures;
    for (const model::Placement& block : blocks) {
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
                               [](const model::Placement& block) { return block.end_ns - block.start_ns; });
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
            const std::vector<model::Placement> blocks = place_blocks(device, 3, durations, seed);
            const Figures figures = figures_of(blocks);
            ASSERT_EQ(std::tuple(figures.peak, figures.fewest, figures.most, figures.total_ns),
                      std::tuple(3, 7, 7, 3000.0))
                << device.id;
            ASSERT_TRUE(device.sms == 1 || blocks[0].sm.value != 0) << device.id;
        }
    }
}

TEST(Placement, TheSeedAloneDecides) {
    const std::vector<std::uint64_t> durations(500, 1000);
    EXPECT_EQ(place_blocks(h200(), 2, durations, 4), place_blocks(h200(), 2, durations, 4));
    EXPECT_NE(place_blocks(h200(), 2, durations, 4), place_blocks(h200(), 2, durations, 5));
}

}  // namespace
}  // namespace gridlens::test
