#include <gtest/gtest.h>

#include <set>

#include "render/data_map.hpp"
#include "render/palette.hpp"
#include "render/thread_map.hpp"

namespace gridlens::render {
namespace {

CapturedBuffer buffer_of(Dim3 extent, IndexRule rule) {
    return {.layout = {Scalar::f32, extent}, .writes = {.rule = rule}};
}

TEST(Camera, ZoomKeepsThePointUnderTheAnchor) {
    const Viewport before{{{100, 50}, {900, 650}}, {{3e7, 1000}, 8}};
    const ImVec2 anchor{700, 120};
    const Viewport after{before.rect, zoom_about(before, anchor, 3)};
    EXPECT_EQ(after.camera.zoom, 24);
    EXPECT_NEAR(after.to_plane(anchor).x, before.to_plane(anchor).x, 0.1);
    EXPECT_NEAR(after.to_plane(anchor).y, before.to_plane(anchor).y, 0.1);
}

TEST(DataMap, EveryThreadOfAFormulaHasItsOwnCell) {
    struct Case {
        Launch launch;
        Dim3 extent;
        IndexRule rule;
    };
    for (const Case& each :
         {Case{{{5, 4}, {16, 16}}, {76, 62}, IndexRule::per_axis}, Case{{{4}, {256}}, {1000}, IndexRule::per_axis},
          Case{{{19}, {256}}, {76, 62}, IndexRule::linear}, Case{{{1}, {8}}, {5}, IndexRule::per_axis}}) {
        const DataMap map(each.launch, buffer_of(each.extent, each.rule), 0);
        std::set<std::uint32_t> elements;
        for (std::uint32_t thread = 0; thread < each.launch.threads(); ++thread) {
            const Cell cell = *map.cell_of(ThreadNumber{thread});
            const std::optional<ElementNumber> element = map.element_at(cell);
            ASSERT_EQ(map.overhang_at(cell), element ? std::nullopt : std::optional(ThreadNumber{thread}));
            if (!element) continue;
            ASSERT_EQ(map.cell_of(std::int64_t{element->value}), cell);
            elements.insert(element->value);
        }
        EXPECT_EQ(elements.size(), each.extent.count());
    }
}

TEST(DataMap, HasNoOverhangWithoutAFormulaAndKeepsWildElementsNear) {
    const DataMap map({{5, 4}, {16, 16}}, buffer_of({76, 62}, IndexRule::none), 0);
    EXPECT_EQ(map.size, (Cell{76, 62}));
    EXPECT_EQ(map.cell_of(std::int64_t{-1}), (Cell{75, -1}));
    EXPECT_EQ(map.cell_of(std::int64_t{76 * 62 + 3}), (Cell{3, 62}));
    EXPECT_EQ(map.cell_of(std::int64_t{1} << 40).y, 63);
}

TEST(ThreadMap, FindsEachThreadWhereItPutsItAndNoOther) {
    for (const Launch& launch :
         {Launch{{1}, {1}}, Launch{{7}, {100}}, Launch{{3, 2}, {10, 10}}, Launch{{2, 2, 2}, {3, 4, 5}}}) {
        const ThreadMap map(launch);
        std::uint32_t found = 0;
        for (std::int64_t y = -1; y <= map.size.y; ++y) {
            for (std::int64_t x = -1; x <= map.size.x; ++x) {
                const std::optional<ThreadNumber> thread = map.thread_at({x, y});
                found += thread && map.cell_of(*thread) == Cell{x, y};
                ASSERT_TRUE(!thread || thread->value < launch.threads());
            }
        }
        EXPECT_EQ(found, launch.threads());
    }
}

TEST(Palette, BlocksThatTouchDiffer) {
    for (std::uint32_t i = 0; i < 30; ++i) {
        const std::set colours{block_colour({i, i}), block_colour({i + 1, i}), block_colour({i, i + 1}),
                               block_colour({i + 1, i + 1})};
        EXPECT_EQ(colours.size(), 4U);
        EXPECT_NE(block_colour({i, 0, 0}), block_colour({i, 0, 1}));
    }
}

}  // namespace
}  // namespace gridlens::render
