#include <cstdlib>

#include "core/files.hpp"
#include "core/limits.hpp"
#include "driver.hpp"
#include "engine/gpu_engine.hpp"
#include "gpu/cuda/context.hpp"
#include "support/errors.hpp"
#include "support/has_gpu.hpp"
#include "support/kernels.hpp"
#include "ui/shell/panel.hpp"

namespace gridlens::test {
namespace {

/// Holds the GPU's free memory, as another program might, but for `spared` bytes.
class FullMemory {
public:
    explicit FullMemory(std::size_t spared) {
        gpu::Context::get().trim_pool();
        std::size_t free = 0, total = 0;
        gpu::check(gpu::cuda().memory_info(&free, &total));
        gpu::check(gpu::cuda().allocate(&held_, free - spared));
    }
    ~FullMemory() { (void)gpu::cuda().release(held_); }
    FullMemory(const FullMemory&) = delete;
    FullMemory& operator=(const FullMemory&) = delete;

private:
    CUdeviceptr held_ = 0;
};

class WindowAtGpuLimits : public testing::Test {
protected:
    void SetUp() override {
        if (!has_gpu()) GTEST_SKIP() << "no GPU";
    }
};

Setup picture(const std::string& size) { return {.arguments = {{"in", size + ":ones"}}, .check = false}; }

void expect_colour_of_sm(Driver& window, render::Cell cell) {
    const Launch& launch = window.capture().launch;
    const Index3 block{static_cast<std::uint32_t>(cell.x) / launch.block.x,
                       static_cast<std::uint32_t>(cell.y) / launch.block.y};
    window.context().settings.opacity = 1;
    window.context().view.colouring = Colouring::sm;
    window.context().view.data = {
        .centre = {static_cast<double>(cell.x), static_cast<double>(cell.y)}, .zoom = 12, .fitted = false};
    window.frames();
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell(cell)),
                            render::distinct_colour(window.capture().blocks.at(launch.grid.linear(block)).sm.value)));
}

TEST_F(WindowAtGpuLimits, DrawsALaunchAtTheThreadLimit) {
    Driver window(picture("8192x8192"));
    ASSERT_EQ(window.capture().engine, EngineKind::gpu);
    EXPECT_EQ(window.capture().counts.working_threads, limits::threads);
    expect_colour_of_sm(window, {8, 11});
    expect_colour_of_sm(window, {8184, 8187});
    EXPECT_FALSE(window.workspace().notice);
}

TEST_F(WindowAtGpuLimits, GoesOnWhileTheMemoryIsFull) {
    Driver window(picture("76x62"));
    // Its records alone take 256 MiB.
    gridlens::Setup large = picture("4096x4096");
    {
        const FullMemory full(std::size_t{128} << 20);
        large.engine = EngineChoice::gpu;
        window.workspace().change(large);
        window.settle();
        ASSERT_TRUE(window.workspace().problem());
        EXPECT_TRUE(mentions(window.workspace().problem()->what(), {"out of memory", "close other programs"}));
        expect_colour_of_sm(window, {8, 11});

        large.engine = EngineChoice::automatic;
        window.workspace().change(large);
        window.settle();
        ASSERT_EQ(window.capture().engine, EngineKind::emulator);
        EXPECT_TRUE(mentions(window.capture().remarks.at(0), {"emulator ran", "out of memory"}));
        EXPECT_EQ(window.capture().main_buffer()->writes.written, 4096 * 4096);
        if (const auto& notice = window.workspace().notice) {
            EXPECT_TRUE(mentions(notice->text, {"OpenGL", "smaller"}));
        } else {
            expect_colour_of_sm(window, {4088, 4091});  // OpenGL found room, so the picture must be right.
        }
    }
    window.workspace().change(large);
    window.settle();
    ASSERT_EQ(window.capture().engine, EngineKind::gpu);
    expect_colour_of_sm(window, {4088, 4091});
}

void use_window_after_a_fault() {
    Driver window(picture("76x62"));
    window.workspace().toggle_pin();
    window.workspace().run_again();
    window.settle();
    window.click(window.data_cell({8, 11}));
    ASSERT_TRUE(window.workspace().selection.thread);

    const Job overflow = make_job(ptx_of(read_file(test_file("gpu/kernels/unguardable.cu"))), {{1}, {1}},
                                  {buffer("out", {Scalar::i32, {1}})}, "bottomless");
    Progress progress;
    ASSERT_THROW((void)gpu::GpuEngine::open(gpu::Risk::accept)->run(overflow, progress), gpu::ContextLost);
    window.frames();
    EXPECT_FALSE(window.workspace().pinned());
    for (const ui::PanelKind& kind : ui::panel_kinds()) {
        window.context().show(kind.name);
        window.settle();
        for (const ImGuiKey key : {ImGuiKey_RightArrow, ImGuiKey_Period, ImGuiKey_P}) window.press(key);
    }

    window.context().show("Data");
    window.workspace().run_again();
    window.settle();
    ASSERT_EQ(window.capture().engine, EngineKind::gpu);
    EXPECT_TRUE(mentions(window.capture().remarks.at(0), {"process of its own"}));
    window.workspace().selection = {};
    expect_colour_of_sm(window, {40, 27});
    EXPECT_FALSE(window.shows("panel error"));
}

TEST_F(WindowAtGpuLimits, OutlivesTheCudaContext) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT((use_window_after_a_fault(), std::exit(HasFailure())), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace gridlens::test
