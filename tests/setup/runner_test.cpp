#include "run/runner.hpp"

#include <algorithm>

#include "capture/capture_file.hpp"
#include "core/files.hpp"
#include "core/presets.hpp"
#include "emulator/emulator.hpp"
#include "engine/job_file.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"
#include "workspace/workspace.hpp"

namespace gridlens {
namespace {

void expect_same_launch(const Capture& a, const Capture& b) {
    const auto call = [](const KernelCall& k) {
        return std::tie(k.name, k.entry, k.source_name, k.source, k.ptx, k.resources, k.arguments, k.fitted_to,
                        k.shown);
    };
    EXPECT_EQ(call(a.kernel), call(b.kernel));
    EXPECT_EQ(a.launch, b.launch);
    EXPECT_EQ(a.counts, b.counts);
    EXPECT_EQ(a.printf_text, b.printf_text);
    EXPECT_TRUE(std::ranges::equal(a.threads.all(), b.threads.all()));
    ASSERT_EQ(a.buffers.size(), b.buffers.size());
    for (const CapturedBuffer& buffer : a.buffers) {
        EXPECT_EQ(buffer.layout, b.buffer(buffer.name).layout) << buffer.name;
        EXPECT_TRUE(std::ranges::equal(buffer.after.all(), b.buffer(buffer.name).after.all())) << buffer.name;
    }
}

class Running : public testing::Test {
protected:
    ProgramRecord run_shapes() { return runner.run_program({.setup = shapes, .collect_output = true}, progress); }

    const gridlens::Setup shapes{.source = test::test_file("setup/shapes.cu"), .engine = EngineChoice::emulator};
    Runner runner;
    Progress progress;
};

TEST_F(Running, AnAnswerDoesNotDependOnWhatRanBefore) {
    const auto launch = run_shapes().kept_launches().at(0);
    std::vector<gridlens::Setup> setups{{.source = "scale", .device = "t4"},
                                        {.source = "scale", .device = "h200", .seed = 3},
                                        {.source = "blur", .arguments = {{"in", "40x30:random"}}, .device = "h200"},
                                        {.source = "blur", .arguments = {{"in", "40x30:random"}}, .sms = 2, .seed = 1},
                                        {.source = "h200-vector-add"},
                                        setup_for(shapes, launch),
                                        setup_for(shapes, launch)};
    setups.back().seed = 5;
    for (int round = 0; round < 2; ++round, std::ranges::reverse(setups)) {
        for (const gridlens::Setup& setup : setups) {
            SCOPED_TRACE(setup.source.text());
            const Outcome outcome = runner.run(setup, progress);
            EXPECT_NE(outcome.capture, launch->capture) << "a program's launch runs again, even the first time";
            expect_same_launch(*outcome.capture, *Runner().run(setup, progress).capture);
        }
    }
}

TEST_F(Running, ACaptureFileIsReadOnceUntilItChanges) {
    const TemporaryDirectory folder;
    const gridlens::Setup saved{.source = folder.path() / "saved.gridlens"};
    for (const char* example : {"scale", "hello"}) {
        save_capture(saved.source.file(), *Runner().run({.source = example, .device = "t4"}, progress).capture, {});
        const auto capture = runner.run(saved, progress).capture;
        EXPECT_EQ(capture->kernel.source_name, example);
        EXPECT_EQ(runner.run(saved, progress).capture, capture);
    }
    std::filesystem::remove(saved.source.file());
    EXPECT_TRUE(test::refuses([&] { return runner.run(saved, progress); }, {"saved.gridlens"}));
}

TEST_F(Running, TheLaunchesOfAnOpenRecordingOutliveItsFile) {
    const TemporaryDirectory folder;
    const std::filesystem::path file = folder.path() / "moved.gridlens";
    std::filesystem::copy_file(test::test_file("captures/program-h200.gridlens"), file);
    Workspace workspace;
    workspace.open(file);
    workspace.settle();
    const auto record = workspace.program.record;
    ASSERT_TRUE(record);
    EXPECT_TRUE(
        test::refuses([&] { return runner.run_program({.setup = workspace.setup()}, progress); }, {"is a capture"}));

    std::filesystem::remove(file);
    workspace.open_launch(record->kept_launches().back());
    workspace.settle();
    EXPECT_FALSE(workspace.problem());
    EXPECT_EQ(workspace.current()->outcome.capture, record->kept_launches().back()->capture);
    EXPECT_EQ(workspace.program.record, record);
}

TEST_F(Running, AProgramsBuffersGetTheShapesOfALaunchByHand) {
    const std::map<std::string, Dim3> right{{"short_names out", {20, 6}},
                                            {"volume out", {10, 4, 3}},
                                            {"product a", {7, 5}},
                                            {"product b", {9, 7}},
                                            {"product c", {9, 5}}};
    std::size_t checked = 0;
    for (const auto& launch : run_shapes().kept_launches()) {
        const Capture& in_program = *launch->capture;
        gridlens::Setup setup = shapes;
        setup.kernel = in_program.kernel.name;
        for (const Argument& argument : in_program.kernel.arguments) {
            if (!argument.is_buffer) setup.arguments[argument.name] = argument.value;
        }
        const auto by_hand = runner.run(setup, progress).capture;
        for (const CapturedBuffer& buffer : in_program.buffers) {
            const std::string name = setup.kernel + " " + buffer.name;
            EXPECT_EQ(buffer.layout.extent, right.at(name)) << name;
            EXPECT_EQ(by_hand->buffer(buffer.name).layout.extent, right.at(name)) << name;
            ++checked;
        }
    }
    EXPECT_EQ(checked, right.size());
}

TEST_F(Running, AJobReachesAnotherProcessWhole) {
    const TemporaryDirectory folder;
    const auto engine = emulator::make_engine(device_preset("h200"), 0);
    for (const char* example : {"hello", "rgb_to_grey", "matmul_tiled"}) {
        const Outcome outcome = runner.run({.source = example, .device = "h200", .time_limit_s = 2.5}, progress);
        save_job(folder.path() / "job", *outcome.job);
        const Job job = load_job(folder.path() / "job");
        EXPECT_EQ(job.time_limit_s, 2.5);
        expect_same_launch(engine->run(job, progress), *outcome.capture);
    }
}

}  // namespace
}  // namespace gridlens
