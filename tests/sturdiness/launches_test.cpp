#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "core/files.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "emulator/emulator.hpp"
#include "engine/gpu_engine.hpp"
#include "support/has_gpu.hpp"
#include "support/kernels.hpp"

namespace gridlens::test {
namespace {

/// Launches of any rank, with sides from 1 up to what the device allows, and small ones as likely as large.
class Launches {
public:
    Launches(std::uint32_t seed, std::uint32_t most_threads) : random_(seed), most_threads_(most_threads) {}

    std::uint32_t up_to(std::uint32_t most) {
        const double share = random_() % 1100 / 1000.0;
        return std::min(static_cast<std::uint32_t>(std::pow(most + 1.0, std::min(share, 1.0))), most);
    }

    Launch next(const Device& device) {
        const Dim3 block = extent(device.max_block, device.threads_per_block);
        return {extent(device.max_grid, most_threads_ / block.count()), block,
                up_to(device.shared_bytes_per_block) - 1};
    }

private:
    Dim3 extent(Dim3 most, std::uint32_t room) {
        std::array sides{most.x, most.y, most.z};
        const std::uint32_t first = random_() % 3;
        for (std::uint32_t i = 0; i < 3; ++i) {
            std::uint32_t& side = sides[(first + i) % 3];
            room /= side = up_to(std::min(side, room));
        }
        return {sides[0], sides[1], sides[2]};
    }

    std::mt19937 random_;
    std::uint32_t most_threads_;
};

void check_threads(const Capture& capture, std::uint32_t skip, bool reads_sm) {
    const Launch& launch = capture.launch;
    const auto threads = capture.threads.all();
    const auto blocks = capture.blocks.all();
    const auto out = values_of<std::uint32_t>(capture, "out");
    ASSERT_EQ(threads.size(), launch.threads());
    ASSERT_EQ(blocks.size(), launch.blocks());
    for (std::uint32_t i = 0; i < threads.size(); ++i) {
        const ThreadRecord thread = threads[i];
        const bool works = i % skip != 0;
        ASSERT_TRUE(thread.block_idx() == launch.block_idx({i}) && thread.thread_idx() == launch.thread_idx({i})) << i;
        ASSERT_EQ(thread.lane(), i % launch.threads_per_block() % warp_size) << i;
        ASSERT_EQ(thread.sm().value, blocks[launch.block_of({i}).value].sm.value) << i;
        ASSERT_EQ(thread.working(), works) << i;
        ASSERT_EQ(out[i], !works ? 0 : reads_sm ? thread.sm().value + 1 : 1) << i;
    }
}

void check_blocks(const Capture& capture) {
    std::vector<std::uint32_t> on_sm(capture.counts.blocks_on_sm.size());
    for (const BlockRecord& block : capture.blocks.all()) {
        ASSERT_LE(block.start_ns, block.end_ns);
        ++on_sm.at(block.sm.value);
    }
    EXPECT_EQ(on_sm, capture.counts.blocks_on_sm);
    EXPECT_LE(capture.counts.sms_used(), capture.device.sms);
}

/// False if the device has no room for the launch.
bool check_next_launch(Engine& engine, Launches& launches) {
    static const std::string ptx = ptx_of(read_file(test_file("sturdiness/kernels.cu")));
    const Launch launch = launches.next(engine.device());
    const std::uint32_t skip = launches.up_to(100);
    const bool reads_sm = launches.up_to(3) > 1;
    SCOPED_TRACE(fmt::format("{}: grid {}, block {}, {} shared bytes", engine.device().name, to_string(launch.grid),
                             to_string(launch.block), launch.shared_bytes));
    const Job job = make_job(ptx, launch, {buffer("out", {Scalar::u32, {launch.threads()}}), scalar(skip)},
                             reads_sm ? "names_its_sm" : "counts_itself");
    check_launch(launch, engine.device());
    try {
        check_resources(launch, job.kernel.resources, engine.device());
    } catch (const Error&) {
        return false;
    }
    Progress progress;
    const Capture capture = engine.run(job, progress);
    EXPECT_TRUE(capture.faults.empty());
    check_threads(capture, skip, reads_sm);
    check_blocks(capture);
    return true;
}

TEST(AnyLaunch, GivesEachThreadOneRecordAndEachBlockOneSmOnTheEmulator) {
    const std::vector<Device> devices = device_presets();
    int ran = 0;
    for (std::uint32_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Launches launches(seed, 1U << 16);
        Device device = devices[seed % devices.size()];
        if (seed % 3 == 0) device.sms = launches.up_to(max_sms);
        ran += check_next_launch(*emulator::make_engine(device, seed), launches);
    }
    EXPECT_GT(ran, 250);
}

TEST(AnyLaunch, GivesEachThreadOneRecordAndEachBlockOneSmOnTheGpu) {
    if (!has_gpu()) GTEST_SKIP() << "no GPU";
    const auto engine = gpu::GpuEngine::open();
    int ran = 0;
    for (std::uint32_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Launches launches(seed, 1U << 21);
        ran += check_next_launch(*engine, launches);
    }
    EXPECT_GT(ran, 250);
}

}  // namespace
}  // namespace gridlens::test
