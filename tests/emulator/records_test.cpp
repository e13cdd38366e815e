#include <fmt/format.h>

#include <cmath>

#include "core/limits.hpp"
#include "fixture.hpp"

namespace gridlens::test {
namespace {

GRIDLENS_ON_BOTH_BUILDS(Records);

constexpr const char* records_file = "records.cu";

TEST_P(Records, APictureThatIsNoMultipleOfTheBlock) {
    const Layout layout{Scalar::f32, {76, 62}};
    const Launch launch{{5, 4}, {16, 16}};
    const std::vector<float> in = table_of(76 * 62, [](int i) { return static_cast<float>(i); });
    const Capture capture = emulate(
        job_of(records_file, "twice", launch,
               {buffer("in", layout, std::as_bytes(std::span(in))), buffer("out", layout), scalar(76), scalar(62)}));

    EXPECT_EQ(values_of<float>(capture, "out"), table_of(76 * 62, [](int i) { return static_cast<float>(2 * i); }));
    EXPECT_EQ(capture.buffer("out").writes, (WriteCounts{76 * 62, 0, 0, IndexRule::per_axis}));
    EXPECT_EQ(capture.buffer("in").after.storage(), capture.buffer("in").before.storage());
    EXPECT_EQ(capture.counts.working_threads, 4712);
    EXPECT_EQ(capture.counts.partial_warps, 31);
    for (std::uint32_t number = 0; number < launch.threads(); ++number) {
        const ThreadRecord thread = capture.threads.at(number);
        ASSERT_EQ(launch.thread_at(thread.block_idx(), thread.thread_idx()).value, number);
        ASSERT_EQ(thread.lane(), number % 32);
        ASSERT_EQ(thread, capture.threads.all()[number]);
    }
}

TEST_P(Records, CountsAreThoseOfTheRecords) {
    const Launch launch{{40, 30, 2}, {7, 5, 3}};
    const Capture capture =
        emulate(job_of(records_file, "flip", launch, {ints("out", 250 * 140), scalar(250), scalar(140)}));
    const LaunchSummary summary = summarize_launch(launch, h200().sms, capture.threads.all(), capture.warps.all());
    EXPECT_EQ(capture.counts, summary.counts);
    EXPECT_TRUE(std::ranges::equal(capture.blocks.all(), summary.blocks.all()));
    for (const ThreadRecord& thread : capture.threads.all()) ASSERT_LT(thread.warp_slot(), h200().warps_per_sm);
}

TEST_P(Records, TheWriterIsTheThreadThatStored) {
    const Launch launch{{3, 2}, {8, 8}};
    const Job job = job_of(records_file, "flip", launch, {ints("out", 20 * 12), scalar(20), scalar(12)});
    const Capture capture = emulate(job);
    for (std::uint32_t i = 0; i < 20 * 12; ++i) {
        const std::uint32_t x = i / 12, y = i % 12;
        ASSERT_EQ(capture.buffer("out").writers.at(i).thread(), launch.thread_at({x / 8, y / 8}, {x % 8, y % 8}));
    }
    EXPECT_TRUE(std::ranges::equal(capture.threads.all(), emulate(job).threads.all()));
    EXPECT_FALSE(std::ranges::equal(capture.threads.all(), emulate(job, 1).threads.all()));
}

TEST_P(Records, OnlyPlainStoresToOneByteCollide) {
    const Capture capture = emulate(job_of(records_file, "sharing", {{1}, {32}}, {ints("out", 6)}));
    const std::span<const Writer> writers = capture.buffer("out").writers.all();
    EXPECT_EQ(table_of(6, [&](int i) { return writers[i].bits & ~Writer::thread_mask; }),
              (std::vector<std::uint32_t>{Writer::several_bit, Writer::several_bit | Writer::collided_bit,
                                          Writer::several_bit, Writer::several_bit, 0, 0}));
    EXPECT_EQ(writers[4].thread().value, 9);
    EXPECT_FALSE(writers[5].written());
}

TEST_P(Records, BlocksOnDifferentCoresCollide) {
    EXPECT_EQ(
        emulate(job_of(records_file, "every_block", {{2}, {1024}}, {ints("out", 1024)})).buffer("out").writes.collided,
        1024);
}

TEST_P(Records, APixelsChannelsHaveOneWriter) {
    for (const bool planar : {false, true}) {
        const Capture capture = emulate(
            job_of(records_file, "channels", {{1}, {40}},
                   {buffer("out", {Scalar::u8, {50}, 3, planar}), scalar(planar ? 1 : 3), scalar(planar ? 50 : 1)}));
        EXPECT_EQ(capture.buffer("out").writes, (WriteCounts{40, 0, 0, IndexRule::per_axis}));
    }
}

TEST_P(Records, PrintedTextIsInBlockOrder) {
    std::string expected;
    for (int block = 0; block < 500; ++block) expected += fmt::format("{0}.0 even 0.5\n{0}.1 odd 0.5\n", block);
    const Capture capture = emulate(job_of(records_file, "roll_call", {{500}, {3}}, {}));
    EXPECT_EQ(capture.printf_text, expected);
    EXPECT_EQ(capture.counts.working_threads, 1000);
}

TEST_P(Records, PrintedTextIsCutAtTheLimit) {
    const Capture capture = emulate(job_of(records_file, "chatter", {{400}, {100}}, {}));
    const std::uint64_t kept = limits::printf_bytes / 1000;
    EXPECT_EQ(capture.printf_text.size(), kept * 1000);
    EXPECT_EQ(capture.printf_calls_dropped, 40'000 - kept);
    EXPECT_TRUE(capture.printf_text.ends_with(fmt::format(" {}\n", (kept - 1) / 100)));
}

TEST_P(Records, ATiledProductIsRight) {
    constexpr int n = 48;
    const std::vector<float> a = table_of(n * n, [](int i) { return static_cast<float>(i % 7); });
    const std::vector<float> b = table_of(n * n, [](int i) { return static_cast<float>(i % 11 - 5); });
    const Capture capture = emulate(job_of(
        records_file, "product", {{3, 3}, {16, 16}},
        {buffer("a", Scalar::f32, a), buffer("b", Scalar::f32, b), buffer("c", {Scalar::f32, {n, n}}), scalar(n)}));
    const auto expected = [&](int i) {
        float sum = 0;
        for (int k = 0; k < n; ++k) sum += a[i / n * n + k] * b[k * n + i % n];
        return sum;
    };
    EXPECT_EQ(values_of<float>(capture, "c"), table_of(n * n, expected));
}

TEST_P(Records, TheMathsLibraryAgreesWithTheHosts) {
    const Capture capture = emulate(job_of(records_file, "wave", {{1}, {48}},
                                           {buffer("out", {Scalar::f32, {48}}), buffer("wide", {Scalar::f64, {48}})}));
    for (int i = 0; i < 48; ++i) {
        const float x = 0.37F * static_cast<float>(i - 20);
        EXPECT_NEAR(
            values_of<float>(capture, "out")[i],
            std::sin(x * 1e5F) * std::exp(-0.1F * x) + std::sqrt(std::abs(x)) + std::atan2(x, 1.5F) + std::tanh(x),
            1e-5);
        EXPECT_NEAR(values_of<double>(capture, "wide")[i],
                    std::log(1.0 + i) / std::pow(1.1, i % 7 + 0.5) + std::cos(x * 1e12), 1e-13);
    }
}

}  // namespace
}  // namespace gridlens::test
