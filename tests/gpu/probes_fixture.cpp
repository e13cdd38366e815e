#include "probes_fixture.hpp"

#include <algorithm>
#include <numeric>

#include "core/files.hpp"
#include "core/presets.hpp"
#include "emulated_processor.hpp"
#include "emulator/emulator.hpp"
#include "gpu/probed_engine.hpp"
#include "support/has_gpu.hpp"

namespace gridlens::test {
namespace {

void expect_same_writers(const CapturedBuffer& probed, const CapturedBuffer& expected) {
    SCOPED_TRACE(expected.name);
    ASSERT_EQ(probed.writes, expected.writes);
    if (expected.writes.written == 0) return;
    // Which of several writers is named is left open.
    const auto settled = [](Writer writer) {
        return writer.several() ? writer.bits & ~Writer::thread_mask : writer.bits;
    };
    EXPECT_TRUE(std::ranges::equal(probed.writers.all(), expected.writers.all(), {}, settled, settled));
}

std::vector<std::string> fault_texts(const Capture& capture) {
    std::vector<std::string> texts;
    texts.reserve(capture.faults.size());
    for (const Finding& fault : capture.faults) {
        texts.push_back(std::string(name_of(fault.kind)) + " on line " + std::to_string(fault.line) + ", " +
                        std::to_string(fault.count) + " times: " + fault.message);
    }
    return texts;
}

}  // namespace

Job job_of(const std::string& file, const std::string& kernel, const Launch& launch,
           const std::vector<Value>& arguments, bool as_written) {
    return make_job(ptx_of(read_file(test_file("gpu/kernels/" + file + ".cu")), as_written), launch, arguments, kernel);
}

Value ints(const std::string& name, std::uint32_t count) { return buffer(name, {Scalar::i32, {count}}); }

Value counting(const std::string& name, std::uint32_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return buffer(name, Scalar::i32, values);
}

void expect_consistent(const Capture& capture) {
    const Launch& launch = capture.launch;
    const auto threads = capture.threads.all();
    ASSERT_EQ(threads.size(), launch.threads());
    for (std::uint32_t i = 0; i < threads.size(); ++i) {
        const bool right = launch.thread_at(threads[i].block_idx(), threads[i].thread_idx()).value == i &&
                           threads[i].lane() == i % launch.threads_per_block() % warp_size;
        if (!right) FAIL() << "the record of thread " << i;
    }
    EXPECT_TRUE(std::ranges::all_of(capture.warps.all(), [](WarpRecord warp) { return warp.start_ns <= warp.end_ns; }));
    const LaunchSummary summary = summarize_launch(launch, capture.device.sms, threads, capture.warps.all());
    EXPECT_EQ(capture.counts, summary.counts);
    EXPECT_TRUE(std::ranges::equal(capture.blocks.all(), summary.blocks.all()));
    for (const CapturedBuffer& buffer : capture.buffers) {
        EXPECT_EQ(buffer.writes, count_writes(launch, buffer.layout, buffer.writers.all())) << buffer.name;
        EXPECT_EQ(buffer.range_after, value_range({buffer.layout, buffer.after.all()})) << buffer.name;
    }
}

void Probes::SetUp() {
    if (GetParam() == Where::gpu && !has_gpu()) GTEST_SKIP() << "no GPU";
    engine_ = open(gpu::Risk::refuse);
}

std::unique_ptr<Engine> Probes::open(gpu::Risk risk) const {
    if (GetParam() == Where::gpu) return gpu::GpuEngine::open(risk);
    return std::make_unique<gpu::ProbedEngine>(make_emulated_processor(device_preset(default_preset)), risk);
}

Capture Probes::run(const Job& job) {
    Progress progress;
    Capture capture = engine_->run(job, progress);
    expect_consistent(capture);
    return capture;
}

Capture Probes::run_and_compare(const Job& job, Values values) {
    Progress progress;
    const Capture expected = emulator::make_engine(device_preset(default_preset), 0)->run(job, progress);
    Capture probed = run(job);
    EXPECT_TRUE(std::ranges::equal(probed.threads.all(), expected.threads.all(), {}, &ThreadRecord::thread,
                                   &ThreadRecord::thread))
        << "working " << probed.counts.working_threads << ", not " << expected.counts.working_threads << "; writing "
        << probed.counts.writing_threads << ", not " << expected.counts.writing_threads;
    for (const CapturedBuffer& buffer : expected.buffers) {
        expect_same_writers(probed.buffer(buffer.name), buffer);
        if (values == Values::may_differ) continue;
        EXPECT_TRUE(std::ranges::equal(probed.buffer(buffer.name).after.all(), buffer.after.all())) << buffer.name;
    }
    EXPECT_EQ(fault_texts(probed), fault_texts(expected));
    EXPECT_EQ(probed.printf_text, expected.printf_text);
    return probed;
}

void OnGpu::SetUp() {
    if (!has_gpu()) GTEST_SKIP() << "no GPU";
    engine_ = gpu::GpuEngine::open();
}

INSTANTIATE_TEST_SUITE_P(In, Probes, testing::Values(Where::emulator, Where::gpu),
                         [](const auto& place) { return place.param == Where::gpu ? "gpu" : "emulator"; });

}  // namespace gridlens::test
