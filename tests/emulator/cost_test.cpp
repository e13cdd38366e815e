#include "core/presets.hpp"
#include "fixture.hpp"

namespace gridlens::test {
namespace {

constexpr std::uint32_t all_threads = 1 << 16;

/// A kernel with a thread `i` for each of 65,536 elements, and room for `words` in its buffers.
Job costly_job(const std::string& body, std::uint32_t words = all_threads,
               Launch launch = {{all_threads / 256}, {256}}) {
    return make_job(ptx_of("__global__ void k(const float* in, float* out, int n) {\n"
                           "int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n" +
                           body + "\n}"),
                    launch,
                    {buffer("in", {Scalar::f32, {words}}), buffer("out", {Scalar::f32, {words}}), scalar(words)});
}

Cost cost_on(const Job& job, const Device& device = h200()) {
    Progress progress;
    const Capture capture = emulator::make_engine(device, 0)->run(job, progress);
    EXPECT_TRUE(capture.faults.empty());
    EXPECT_EQ(capture.cost.value().modelled_ns, capture.counts.duration_ns);
    return *capture.cost;
}

TEST(Cost, CountsFlopsForTheLanesThatDoThem) {
    const auto flops = [](const std::string& body) { return cost_on(costly_job(body)).flops; };
    EXPECT_EQ(flops("out[i] = in[i];"), 0U);
    EXPECT_EQ(flops("out[i] = in[i] * 3 + 1;"), 2 * all_threads);
    EXPECT_EQ(flops("if (i % 4 == 0) out[i] = in[i] * 3; out[i ^ 1] = 0;"), all_threads / 4);
    EXPECT_EQ(flops("float v = in[i]; for (int k = 0; k < t % 4; ++k) v = v * v + 1; out[i] = v;"), 3 * all_threads);
    EXPECT_EQ(
        flops(
            R"(float v = in[i]; asm("{ .reg .pred p; setp.lt.s32 p, %1, 8; @p add.f32 %0, %0, %0; }" : "+f"(v) : "r"(t)); out[i] = v;)"),
        all_threads / 32);
    EXPECT_EQ(cost_on(costly_job("out[i] = in[i] * 0.1 + 1;")).double_flops, 2 * all_threads);
}

TEST(Cost, FollowsBytesThroughEachLevel) {
    const auto bytes = [](const std::string& body, std::uint32_t words) {
        const Cost cost = cost_on(costly_job(body, words));
        return std::array{cost.asked_bytes / all_threads, cost.l1_bytes / all_threads, cost.l2_bytes / all_threads,
                          cost.dram_bytes / all_threads};
    };
    using PerThread = std::array<std::uint64_t, 4>;
    EXPECT_EQ(bytes("out[i] = in[i];", all_threads), (PerThread{8, 8, 8, 8}));
    // A sector for each lane, and DRAM reads them in pairs.
    EXPECT_EQ(bytes("out[i] = in[i * 32];", 32 * all_threads), (PerThread{8, 36, 36, 68}));
    // Another warp of the block has fetched it.
    EXPECT_EQ(bytes("out[i] = in[i] + in[i ^ 32];", all_threads), (PerThread{12, 12, 8, 8}));
    // Another block has.
    EXPECT_EQ(bytes("out[i] = in[i] + in[i ^ 256];", all_threads), (PerThread{12, 12, 12, 8}));
    // The two rows of a warp write the same sectors.
    EXPECT_EQ(bytes("out[i / 32 * 16384 % n + t % 16 * 1024 + t % 32 / 16] = 0;", 1 << 20)[1], 16U);
}

TEST(Cost, DataThatOutgrowsL2IsFetchedAgain) {
    const Job job = costly_job(
        "float sum = 0; for (int pass = 0; pass < 3; ++pass) for (int k = i; k < n; k += 65536) sum += in[k] * pass; "
        "out[i] = sum;",
        1 << 22);
    constexpr double once = 4 << 22;
    EXPECT_NEAR(cost_on(job).dram_bytes / once, 1, 0.05);
    Device small = h200();
    small.rates.l2_bytes = 4 << 20;
    small.rates.l1_bytes = 16 << 10;
    EXPECT_NEAR(cost_on(job, small).dram_bytes / once, 3, 0.2);
}

TEST(Cost, NamesTheBoundAndItsLine) {
    const auto expect = [](Bound bound, const std::string& body, std::uint32_t words = all_threads,
                           Launch launch = {{all_threads / 256}, {256}}) {
        const Cost cost =
            cost_on(costly_job("float v = 0; __shared__ float s[1024];\n" + body + "\nout[i] = v;", words, launch));
        EXPECT_EQ(name_of(cost.bound), name_of(bound)) << body;
        if (bound != Bound::launch) {
            EXPECT_EQ(cost.lines.at(0).line, 4) << body;
        }
    };
    expect(Bound::launch, "");
    expect(Bound::memory, "for (int k = 0; k < 16; ++k) v += in[(k * 65536 + i) * 8];", 1 << 23);
    expect(Bound::cache, "for (int k = 0; k < 64; ++k) v += in[t * 256 + k];");
    expect(Bound::shared, "for (int k = 0; k < n / 1024; ++k) v += ((volatile float*)s)[t % 32 * 32 + k % 32];");
    expect(Bound::atomics, "atomicAdd(out, 1);");
    expect(Bound::compute, "for (int k = 1; k < 100; ++k) v += __sinf(t * k) + __cosf(t + k);");
    expect(Bound::latency, "for (int k = t; k < n; k += 32) out[k] = in[k];", all_threads, {{1}, {32}});
}

TEST(Cost, IsTheSameOnEveryRunWhicheverWorkerTookWhichBlock) {
    const Job job =
        costly_job("for (int k = 0; k < i % 7; ++k) atomicAdd(&out[i * 7919u % 512], in[i * 31u % n]);", 1 << 24);
    const Cost first = cost_on(job);
    for (int run = 0; run < 5; ++run) EXPECT_EQ(cost_on(job), first);
}

TEST(Cost, ALaunchThatDidNotEndHasNone) {
    Job job = costly_job("while (((volatile float*)out)[0] == 0) {}", 32, {{1}, {32}});
    job.time_limit_s = 0.05;
    EXPECT_FALSE(emulate(job).cost);
    Progress progress;
    EXPECT_FALSE(emulator::cost_within_limit(job, h200(), progress));
}

TEST(Cost, EveryPresetTakesLongerOverAStride) {
    const Job near = costly_job("out[i] = in[i];", 32 * all_threads),
              far = costly_job("out[i] = in[i * 32];", 32 * all_threads);
    for (const Device& device : device_presets())
        EXPECT_GT(cost_on(far, device).modelled_ns, cost_on(near, device).modelled_ns) << device.id;
}

/// An access of a shape that has been seen is guarded at its ends only.
TEST(QuickGuards, StillCatchEachLaneThatLeavesItsBuffer) {
    for (const char* body : {"out[i] = in[i + 1];", "out[i] = in[n - 2 - i];", "out[i + 1] = 1;",
                             "out[i] = in[i == n - 9 ? i + (1LL << 30) : i];",
                             ("__shared__ float a[256], b[256]; b[t] = 1; a[t + (blockIdx.x == 200)] = 2; "
                              "__syncthreads(); out[i] = a[255 - t] + b[255 - t];")}) {
        const Capture capture = emulate(costly_job(body));
        ASSERT_EQ(capture.faults.size(), 1U) << body;
        EXPECT_EQ(capture.faults[0].kind, FindingKind::out_of_bounds);
        EXPECT_EQ(capture.faults[0].count, 1U) << body;
    }
    EXPECT_EQ(emulate(costly_job("out[i] = *(const float*)((const char*)in + 4 * t + (blockIdx.x == 200));"))
                  .faults.at(0)
                  .count,
              256U);
}

}  // namespace
}  // namespace gridlens::test
