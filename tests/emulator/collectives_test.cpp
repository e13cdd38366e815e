#include <algorithm>

#include "fixture.hpp"

namespace gridlens::test {
namespace {

GRIDLENS_ON_BOTH_BUILDS(Collectives);

constexpr const char* collectives_file = "collectives.cu";

TEST_P(Collectives, ShufflesStayWithinTheirSegments) {
    const auto expected = [](int i) {
        const int t = i % 32;
        return std::array{t % 8 < 3 ? t : t - 3, t % 16 < 11 ? t + 5 : t, t ^ 9, t / 4 * 4 + 2}[i / 32];
    };
    EXPECT_EQ(output_of(collectives_file, "shuffles", {{1}, {32}}, 128), table_of(128, expected));
}

TEST_P(Collectives, LanesMeetFromBothSidesOfABranch) {
    const auto expected = [](int t) { return t % 2 != 0 ? t - 1 : -(101 + t); };
    EXPECT_EQ(output_of(collectives_file, "from_both_sides", {{1}, {32}}, 32), table_of(32, expected));
}

TEST_P(Collectives, VotesCountOnlyTheirLiveMembers) {
    EXPECT_EQ(output_of(collectives_file, "votes", {{1}, {32}}, 16),
              (std::vector{0xaa, 1, 0, 0xf, 0xff, 1, 28, -7, 0xaaaa00, 0, 1, 0xf00, 0, 0, 248, -23}));
}

TEST_P(Collectives, BarriersReduceTheirPredicates) {
    EXPECT_EQ(output_of(collectives_file, "counting_barriers", {{1}, {70}}, 5), (std::vector{24, 1, 0, 1, 0}));
}

TEST_P(Collectives, CooperativeGroupsWorkWithinABlock) {
    const auto expected = [](int i) {
        const int t = i % 128;
        return std::array{t / 8 * 64 + 28, t % 32 + 1, t | 63, t % 4 == 0 ? t % 32 / 4 : 0,
                          (127 - t) / 8 * 64 + 28}[i / 128];
    };
    EXPECT_EQ(output_of(collectives_file, "groups", {{1}, {128}}, 640), table_of(640, expected));
}

TEST_P(Collectives, ABarrierObjectGoesThroughItsPhases) {
    EXPECT_EQ(output_of(collectives_file, "phases", {{1}, {96}}, 96),
              table_of(96, [](int t) { return (t + 3 * 31) % 96; }));
}

TEST_P(Collectives, AShortAsynchronousCopyIsFilledWithZeros) {
    const auto bytes_copied = [](int word) { return std::clamp(word / 4 - word % 4 * 4, 0, 4); };
    EXPECT_EQ(output_of(collectives_file, "short_copy", {{1}, {17}}, 68), table_of(68, bytes_copied));
}

}  // namespace
}  // namespace gridlens::test
