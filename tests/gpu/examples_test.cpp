#include "setup/examples.hpp"

#include <algorithm>
#include <cmath>

#include "probes_fixture.hpp"
#include "run/runner.hpp"

namespace gridlens::test {
namespace {

/// Floats may differ by `share` of the buffer's largest value. All else must be equal.
void expect_same_values(const CapturedBuffer& probed, const CapturedBuffer& expected, double share) {
    const Scalar type = expected.layout.scalar;
    const auto got = probed.after.all(), wanted = expected.after.all();
    if (share == 0 || !is_real(type)) {
        EXPECT_TRUE(std::ranges::equal(got, wanted)) << expected.name;
        return;
    }
    const double tolerance = share * std::max(std::abs(expected.range_after.low), std::abs(expected.range_after.high));
    ASSERT_EQ(got.size(), wanted.size()) << expected.name;
    for (std::size_t at = 0; at < wanted.size(); at += size_of(type)) {
        ASSERT_NEAR(load_scalar(type, &got[at]), load_scalar(type, &wanted[at]), tolerance)
            << expected.name << " at byte " << at;
    }
}

TEST_P(Probes, FollowSurfaces) {
    Progress progress;
    const gridlens::Setup setup{
        .source = test_file("programs/surfaces.cu").string(), .kernel = "shift", .engine = EngineChoice::emulator};
    EXPECT_GT(run_and_compare(*Runner().run(setup, progress).job).counts.working_threads, 0U);
}

TEST_P(Probes, RecordEveryExampleAsTheEmulatorDoes) {
    // A real GPU's assembler may fuse a multiplication and an addition that the PTX keeps apart.
    const double share = GetParam() == Where::gpu ? 1e-5 : 0;
    Runner runner;
    Progress progress;
    ASSERT_FALSE(examples().empty());
    for (const Example& example : examples()) {
        SCOPED_TRACE(example.name);
        const gridlens::Setup setup{.source = example.name, .engine = EngineChoice::emulator};
        const Outcome plain = runner.run(setup, progress);
        Job job = *plain.job;
        job.time_limit_s = 1000;
        if (job.launch.has_clusters()) {  // It goes to a child process; the tests of programs run such kernels.
            EXPECT_THROW((void)run(job), gpu::Unguardable);
            continue;
        }
        const Capture probed = run_and_compare(job, Values::may_differ);

        // What a race writes depends on the order of threads. Only an example with a bug to find may have one.
        const bool racy = !example.mended.empty() && std::ranges::count(analyze(setup, plain, progress)->findings,
                                                                        FindingKind::race, &Finding::kind) > 0;
        for (const CapturedBuffer& buffer : plain.capture->buffers) {
            if (!racy || buffer.writes.written == 0) expect_same_values(probed.buffer(buffer.name), buffer, share);
        }
    }
}

}  // namespace
}  // namespace gridlens::test
