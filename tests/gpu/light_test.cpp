#include "gpu/probes/light.hpp"

#include "core/json.hpp"
#include "core/presets.hpp"
#include "emulator/emulator.hpp"
#include "gpu/register_limit.hpp"
#include "probes_fixture.hpp"
#include "ptx/print.hpp"
#include "query/schedule.hpp"

namespace gridlens::test {
namespace {

Job job_with_body(const std::string& body, const Launch& launch = {{4}, {64}}) {
    const std::uint32_t threads = launch.threads();
    return make_job(
        ptx_of("__global__ void k(const int* in, int* out) { __shared__ int cell[1024]; int t = threadIdx.x, "
               "i = blockIdx.x * blockDim.x + t; cell[t] = in[i]; __syncthreads(); " +
               body + "}"),
        launch, {counting("in", threads), ints("out", threads)});
}

/// So many that the full probes would leave an SM room for fewer blocks.
const std::string many_registers = R"(
    float sum[52];
    for (int k = 0; k < 52; ++k) sum[k] = cell[(t + k) % 256];
    for (int round = 0; round < in[100]; ++round)
        for (int k = 0; k < 52; ++k) sum[k] += sum[(k + 1) % 52] * 1e-3f;
    for (int k = 1; k < 52; ++k) sum[0] += sum[k];
    out[i] = sum[0];)";

TEST(LightProbes, AreOnlyForKernelsThatWillDoTheSameAgain) {
    const auto repeatable = [](const std::string& body) {
        const Job job = job_with_body(body);
        return gpu::is_repeatable(*job.module, job.entry());
    };
    EXPECT_TRUE(repeatable("out[i] = cell[63 - t];"));
    EXPECT_TRUE(repeatable("atomicAdd(&out[in[i] % 8], cell[t / 2]);"));
    EXPECT_TRUE(repeatable("out[i] = 100 * sin(1e9 * in[i]);"));
    EXPECT_FALSE(repeatable("out[cell[63 - t]] = 1;"));
    EXPECT_FALSE(repeatable("out[i] = 1; __syncthreads(); out[out[i ^ 1]] = 2;"));
    EXPECT_FALSE(repeatable("out[i] = atomicAdd(out, 1);"));
    EXPECT_FALSE(repeatable("while (((volatile int*)out)[0] != 0) {}"));
    EXPECT_FALSE(repeatable("int v = cell[t / 2]; while (v % 7 != 0) v = v * 3 + 1; out[i] = v;"));
    EXPECT_FALSE(repeatable("out[i] = clock();"));
    EXPECT_FALSE(repeatable("int sm; asm(\"mov.u32 %0, %%smid;\" : \"=r\"(sm)); out[i] = sm;"));
    EXPECT_FALSE(repeatable("printf(\"%d\", i);"));
}

TEST(LightProbes, NoteEachWarpsPlaceAndTimesAndChangeNothingElse) {
    const Launch launch{{3, 2}, {10, 5, 2}};
    const Job plain = make_job(ptx_of(R"(__global__ void k(int* out) {
        if (threadIdx.z == 1) return;
        out[(blockIdx.y * 3 + blockIdx.x) * 50 + threadIdx.y * 10 + threadIdx.x] = threadIdx.x; })"),
                               launch, {ints("out", 300)});
    const Job light = make_job(
        ptx::print(gpu::with_light_probes(*plain.module, plain.entry())), launch,
        {ints("out", 300), buffer("warps", {Scalar::u64, {2 * launch.warps()}}), ints("places", launch.warps())});
    Progress progress;
    const auto engine = emulator::make_engine(device_preset("h200"), 0);
    const Capture capture = engine->run(light, progress);
    EXPECT_TRUE(capture.faults.empty());
    EXPECT_EQ(values_of<int>(capture, "out"), values_of<int>(engine->run(plain, progress), "out"));
    for (std::uint32_t warp = 0; warp < launch.warps(); ++warp) {
        EXPECT_EQ(values_of<std::uint32_t>(capture, "places")[warp],
                  capture.threads.at(warp / 4 * 100 + warp % 4 * 32).place);
        const WarpRecord times = values_of<WarpRecord>(capture, "warps")[warp];
        EXPECT_GT(times.start_ns, 0U);
        EXPECT_GT(times.end_ns, times.start_ns);
    }
}

TEST(LightProbes, GetNoMoreRegistersThanKeepTheOccupancy) {
    for (const char* preset : {"t4", "rtx4090", "h200"}) {
        const Device device = device_preset(preset);
        for (std::uint32_t registers = 1; registers <= 255; ++registers) {
            const auto limit = static_cast<std::uint32_t>(gpu::registers_at_same_occupancy(device, {registers}));
            EXPECT_GE(limit, registers);
            for (std::uint32_t threads = 32; threads <= 1024; threads += 32)
                EXPECT_EQ(occupancy(device, threads, limit, 0).blocks_per_sm,
                          occupancy(device, threads, registers, 0).blocks_per_sm);
        }
    }
}

TEST_F(OnGpu, PlacementKeepsTheKernelsOwnOccupancy) {
    const Launch launch{{4000}, {256}};
    const Capture light = engine_->run(job_with_body(many_registers, launch), progress_);
    expect_consistent(light);
    EXPECT_TRUE(light.light_probes);
    EXPECT_EQ(light.run_blocks_per_sm, light.occupancy.blocks_per_sm);
    EXPECT_TRUE(light.remarks.empty());

    EXPECT_EQ(Schedule(light, progress_).most_tracks, light.occupancy.blocks_per_sm);
}

TEST_F(OnGpu, AKernelThatSeesItsPlaceKeepsThePlacementItSaw) {
    const Capture capture = engine_->run(
        job_with_body(R"(int sm; asm("mov.u32 %0, %%smid;" : "=r"(sm)); out[i] = sm;)", {{500}, {64}}), progress_);
    EXPECT_FALSE(capture.light_probes);
    const std::vector<std::uint32_t> seen = values_of<std::uint32_t>(capture, "out");
    for (std::uint32_t block = 0; block < 500; ++block) EXPECT_EQ(seen[block * 64], capture.blocks.at(block).sm.value);
}

TEST_F(OnGpu, AMaskThatTheGuardsMendedIsNeverRunWithoutThem) {
    const Job job = job_with_body("out[i] = __shfl_sync(0xffff, cell[t], 0);");
    const Capture capture = engine_->run(job, progress_);
    EXPECT_FALSE(capture.light_probes);
    EXPECT_THROW((void)engine_->plain_time_ns(job, progress_, gpu::Caches::cold), gpu::Unguardable);
}

TEST_F(OnGpu, CalibrationGivesAPresetThatLoads) {
    const Device device = engine_->calibrate(progress_);
    EXPECT_EQ(device.rates.basis, Basis::calibrated);
    EXPECT_EQ(preset_json(device).get<Device>(), device);
    EXPECT_GT(device.rates.l2_read_gb_per_s, device.rates.dram_gb_per_s);
    EXPECT_LT(device.rates.l2_latency_ns, device.rates.dram_latency_ns);
}

}  // namespace
}  // namespace gridlens::test
