#include <chrono>
#include <cstdlib>
#include <random>
#include <thread>

#include "core/limits.hpp"
#include "core/presets.hpp"
#include "engine/toolchain.hpp"
#include "gpu/cuda/context.hpp"
#include "gpu/cuda/device_memory.hpp"
#include "gpu/register_limit.hpp"
#include "probes_fixture.hpp"
#include "ptx/versions.hpp"

namespace gridlens::test {
namespace {

TEST(RegisterLimit, KeepsEveryBlockThatFitsWithoutProbes) {
    for (const char* preset : {"t4", "rtx4090", "h200"}) {
        const Device device = device_preset(preset);
        for (std::uint32_t registers = 1; registers <= 255; ++registers) {
            const auto limit = static_cast<std::uint32_t>(gpu::register_limit(device, {registers}));
            EXPECT_GE(limit, registers);
            for (std::uint32_t threads = 32; threads <= 1024; threads += 32) {
                EXPECT_EQ(occupancy(device, threads, limit, 0).blocks_per_sm > 0,
                          occupancy(device, threads, registers, 0).blocks_per_sm > 0);
            }
        }
    }
}

TEST_F(OnGpu, MeasuresSmsAndTimes) {
    const Job job = job_of("writers", "strides", {{4000}, {256}}, {ints("out", 1 << 22), scalar(1 << 22)});
    const Capture capture = engine_->run(job, progress_);
    expect_consistent(capture);
    EXPECT_EQ(capture.counts.sms_used(), engine_->device().sms);
    EXPECT_GT(capture.counts.duration_ns, 0);
    EXPECT_GT(capture.timer_step_ns, 0);
    EXPECT_NE(capture.threads.storage()->interop(), nullptr);
    EXPECT_NE(capture.buffer("out").writers.storage()->interop(), nullptr);
    EXPECT_GT(engine_->plain_time_ns(job, progress_, gpu::Caches::cold), 0);
}

TEST_F(OnGpu, LetsAnyThreadReadAndFreeACapture) {
    const Job job = job_of("writers", "byte_each", {{1 << 14}, {1024}}, {buffer("out", {Scalar::u8, {1 << 24}})});
    const auto free_bytes = [] {
        gpu::Context::get().trim_pool();
        std::size_t free = 0, total = 0;
        gpu::check(gpu::cuda().memory_info(&free, &total));
        return free;
    };
    std::optional<Capture> capture = engine_->run(job, progress_);
    std::jthread([&] { EXPECT_EQ(capture->threads.at(5000).block_idx().x, 4); }).join();
    const std::size_t before = free_bytes(), records = capture->threads.storage()->size();
    std::jthread([&] { capture.reset(); }).join();
    EXPECT_GE(free_bytes(), before + records);
}

TEST_F(OnGpu, CountsTheResourcesOfAKernelWithManagedVariables) {
    const std::string ptx = toolchain::compile({.path = "/test.cu", .source = R"(
        __managed__ int total;
        extern "C" __global__ void turn(int* out) {
            __shared__ int cell[300];
            cell[threadIdx.x] = total;
            __syncthreads();
            out[threadIdx.x] = cell[299 - threadIdx.x];
        })"})
                                .ptx;
    const KernelResources counted = engine_->resources_of(ptx, "turn");
    EXPECT_EQ(counted.shared_bytes, 1200);
    EXPECT_EQ(counted.registers,
              toolchain::resources_of(ptx, "turn", ptx::architecture_for(engine_->device()))->registers);
}

TEST_F(OnGpu, FindsTheRangeOfEveryType) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same bits on every run.
    std::vector<std::uint8_t> bits(4096);
    for (std::uint8_t& byte : bits) byte = random() % 3 == 0 ? 0xff : random();
    for (int type = 0; type <= static_cast<int>(Scalar::f64); ++type) {
        const Layout layout{static_cast<Scalar>(type), {4096 / size_of(static_cast<Scalar>(type))}};
        const Job job =
            job_of("writers", "copy_bytes", {{16}, {256}}, {buffer("in", Scalar::u8, bits), buffer("out", layout)});
        expect_consistent(engine_->run(job, progress_));
    }
}

TEST_F(OnGpu, RunsALaunchAtTheThreadLimit) {
    const Job job =
        job_of("writers", "byte_each", {{1 << 16}, {1024}}, {buffer("out", {Scalar::u8, {limits::threads}})});
    const Capture capture = engine_->run(job, progress_);
    EXPECT_EQ(capture.counts.working_threads, limits::threads);
    EXPECT_EQ(capture.buffer("out").writes, (WriteCounts{limits::threads, 0, 0, IndexRule::per_axis}));
    EXPECT_EQ(capture.buffer("out").writers.at(limits::threads - 1).thread().value, limits::threads - 1);
}

TEST_F(OnGpu, CancelsAKernelThatFillsTheDevice) {
    Job job = job_of("faults", "endless", {{20000}, {256}}, {ints("flag", 2)});
    job.time_limit_s = 0.01;
    const Capture earlier = engine_->run(job, progress_);
    expect_consistent(engine_->run(job, progress_));

    // Were the cancel not to arrive, the engine would give the context up two seconds later.
    job.time_limit_s = 5;
    Progress progress;
    const std::jthread user([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        EXPECT_EQ(earlier.threads.at(300).block_idx().x, 1);
        progress.cancel();
    });
    EXPECT_THROW((void)engine_->run(job, progress), Cancelled);
    EXPECT_TRUE(engine_->run(job_of("writers", "all_on_one", {{1}, {1}}, {ints("out", 1)}), progress_).faults.empty());
}

TEST_F(OnGpu, StopsLoopsInWhichEveryThreadContends) {
    const Launch launch{{2000}, {256}};
    for (Job job : {job_of("faults", "endless_atomics", launch, {ints("total", 1), scalar(0)}),
                    job_of("faults", "endless_atomics", launch, {ints("total", 1), scalar(1)}),
                    job_of("printing", "endless_chatter", launch, {})}) {
        job.time_limit_s = 0.1;
        const Capture capture = engine_->run(job, progress_);
        ASSERT_FALSE(capture.faults.empty());
        EXPECT_EQ(capture.faults.back().kind, FindingKind::timeout);
    }
}

TEST_F(OnGpu, TimesPlainKernelsOnlyWhereThatIsSafe) {
    EXPECT_GT(engine_->plain_time_ns(job_of("writers", "variables", {{1}, {64}}, {ints("out", 64)}), progress_,
                                     gpu::Caches::cold),
              0);
    EXPECT_GT(engine_->plain_time_ns(job_of("writers", "pointer_call", {{1}, {64}}, {ints("out", 64)}), progress_,
                                     gpu::Caches::cold),
              0);
    const Job faulty = job_of("faults", "stray", {{1}, {4}}, {ints("out", 4), scalar(1LL << 40)});
    EXPECT_THROW((void)engine_->plain_time_ns(faulty, progress_, gpu::Caches::cold), gpu::Unguardable);
}

TEST_F(OnGpu, RunsTheHeapAndUnknownAccessesAtTheCallersRisk) {
    if (engine_->device().capability() < 90) GTEST_SKIP() << "the test kernels are compiled for 9.0";
    const auto risky = gpu::GpuEngine::open(gpu::Risk::accept);
    const Capture heap = risky->run(job_of("unguardable", "heap", {{1}, {32}}, {ints("out", 32)}), progress_);
    EXPECT_TRUE(heap.faults.empty());
    EXPECT_EQ(values_of<int>(heap, "out")[31], 31);
    const Job copy = job_of("unguardable", "async_copy", {{1}, {32}}, {counting("in", 32), ints("out", 32)});
    EXPECT_EQ(values_of<int>(risky->run(copy, progress_), "out")[31], 31);
}

TEST_F(OnGpu, SaysWhenItsMemoryRunsOut) {
    try {
        const gpu::DeviceMemory too_much(std::size_t{1} << 42);
        ADD_FAILURE() << "4 TiB were allocated";
    } catch (const Error& error) {
        EXPECT_NE(std::string(error.what()).find("out of memory"), std::string::npos) << error.what();
    }
    EXPECT_TRUE(engine_->run(job_of("writers", "all_on_one", {{1}, {1}}, {ints("out", 1)}), progress_).faults.empty());
}

/// Exits with 1 for a context lost to a fault and 2 for one that is stuck, if a second run is refused alike.
/// After a fault, so must be the reading of an earlier capture, even on a thread that has not used CUDA.
[[noreturn]] void lose_context(const Job& job) {
    Progress progress;
    const auto engine = gpu::GpuEngine::open(gpu::Risk::accept);
    const Capture earlier = engine->run(job_of("writers", "all_on_one", {{1}, {1}}, {ints("out", 1)}), progress);
    int losses = 0;
    bool stuck = false;
    for (int run = 0; run < 2; ++run) {
        try {
            (void)engine->run(job, progress);
        } catch (const gpu::ContextLost& lost) {
            ++losses;
            stuck = lost.stuck();
        }
    }
    if (!stuck) std::jthread([&] { EXPECT_THROW((void)earlier.threads.at(0), gpu::ContextLost); }).join();
    std::exit(losses == 2 && !testing::Test::HasFailure() ? 1 + stuck : 0);
}

TEST_F(OnGpu, ReportsALostContext) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const Job overflow = job_of("unguardable", "bottomless", {{1}, {1}}, {ints("out", 1)});
    EXPECT_EXIT(lose_context(overflow), testing::ExitedWithCode(1), "");
    Job sleeper = job_of("unguardable", "sleeper", {{1}, {1}}, {});
    sleeper.time_limit_s = 0.01;
    EXPECT_EXIT(lose_context(sleeper), testing::ExitedWithCode(2), "");
}

}  // namespace
}  // namespace gridlens::test
