#include <algorithm>
#include <array>
#include <cmath>

#include "capture/verdict.hpp"
#include "core/files.hpp"
#include "data/data_file.hpp"
#include "driver.hpp"
#include "run/awkward_sizes.hpp"
#include "setup/examples.hpp"

namespace gridlens::test {
namespace {

const ui::WindowOptions tall{.size = Dim3{1280, 1000}, .source_named = true};

gridlens::Setup example(const std::string& name) { return {.source = name, .engine = EngineChoice::emulator}; }

void choose_file(Driver& window, const std::filesystem::path& path) {
    window.settle();
    window.type(path);
    window.press(ImGuiKey_Enter);
    window.settle();
}

/// A new selection is traced only once a frame has seen it.
void click_and_trace(Driver& window, ImVec2 at) {
    window.click(at);
    window.settle();
}

TEST(Parameters, GuessesAreMarkedAndAnErrorStandsBesideItsField) {
    Driver window(small_kernel("reverse", {64}), tall);
    window.drag(window.place("notes splitter").centre(), {0, -500});
    window.click("Parameters");
    EXPECT_TRUE(window.shows("guessed n"));
    window.enter("arg n", "many");
    EXPECT_GE(window.place("problem beside its row").min.y, window.place("arg n").max.y);
    EXPECT_LE(window.place("problem beside its row").max.y, window.place("shared").min.y);
    window.enter("arg n", "100");
    EXPECT_FALSE(window.shows("guessed n"));
    EXPECT_EQ(window.capture().buffer("out").writes.written, 100U);
    window.enter("arg in", "100:stripes");
    EXPECT_GE(window.place("problem beside its row").min.y, window.place("arg in").max.y);
}

TEST(Parameters, ABufferIsFilledFromAFileReshapedAndShown) {
    const TemporaryDirectory folder;
    write_data_file(folder.path() / "photo.png", Buffer({Scalar::u8, {12, 10}, 3}).view());
    Driver window(picture_setup(), tall);
    window.drag(window.place("notes splitter").centre(), {0, -500});
    window.click("Parameters");
    window.click("Size and contents of in");
    window.click("contents");
    window.click("A file…");
    choose_file(window, folder.path() / "photo.png");
    window.click("channels");
    window.click("RGB, planar");
    window.settle();
    window.enter("size", "24");
    EXPECT_EQ(window.capture().buffer("in").layout, (Layout{Scalar::f32, {24, 5}, 3, true}));
    window.click("Show");
    EXPECT_EQ(window.context().shown_buffer(window.capture())->name, "in");
}

TEST(Findings, AClickSelectsTheThreadAndItsLineAndTheTwinIsClean) {
    Driver window(example("bug_lost_update"));
    window.click("tab Findings");
    const Finding race = all_findings(window.capture(), *window.workspace().current()->analysis).at(0);
    window.move(window.place("finding race 7").centre());
    window.click("finding race 7");
    const Selection& selection = window.workspace().selection;
    EXPECT_EQ(selection.thread, window.capture().launch.thread_at(race.block, race.thread));
    EXPECT_EQ(selection.element->value, race.element);
    EXPECT_EQ(window.context().shown_buffer(window.capture())->name, "bins");
    window.move(window.place("source of race 7").centre());
    window.click("source of race 7");
    EXPECT_TRUE(window.shows("marked line 7"));

    window.click("Open the mended twin");
    window.settle();
    EXPECT_TRUE(window.shows("verdict no memory or synchronisation errors; results not compared"));
}

TEST(Findings, ElementsThatDifferFromAReferenceAreMarkedUnlessTolerated) {
    Driver window(picture_setup());
    const CapturedBuffer& out = window.capture().buffer("out");
    Buffer reference(out.layout);
    std::ranges::copy(out.after.all(), reference.bytes.data());
    reference.bytes.span<float>()[28 * 76 + 40] += 3;
    const TemporaryDirectory folder;
    write_data_file(folder.path() / "right.npy", reference.view());
    const Colour plain = window.pixel(window.data_cell({40, 28}));

    window.click("tab Findings");
    window.click("reference");
    window.click("out");
    choose_file(window, folder.path() / "right.npy");
    EXPECT_TRUE(window.shows("finding wrong-result 8"));
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({40, 28})), render::collision_colour, 60));

    window.enter("tolerance", "-1");
    EXPECT_TRUE(window.shows("tolerance problem"));
    window.enter("tolerance", "4");
    EXPECT_TRUE(window.shows("verdict no memory or synchronisation errors; out matches right.npy"));
    EXPECT_TRUE(same_colour(window.pixel(window.data_cell({40, 28})), plain));
}

TEST(Findings, AwkwardSizesShowAMissingGuardAndCanBeUndone) {
    gridlens::Setup tidy = example("bug_no_guard");
    tidy.arguments = {{"in", "64x64:picture"}, {"out", "64x64"}, {"width", "64"}};
    Driver window(tidy);
    window.click("tab Findings");
    EXPECT_TRUE(window.capture().faults.empty());
    window.click("Try awkward sizes");
    window.settle();
    EXPECT_TRUE(window.shows("finding out-of-bounds 5"));
    window.click("Undo awkward sizes");
    window.settle();
    EXPECT_EQ(window.workspace().current()->setup, tidy);
}

TEST(Findings, AwkwardSizesNeitherBreakARightExampleNorMendAWrongOne) {
    Runner runner;
    Progress progress;
    std::array<int, 2> right_and_wrong{};
    for (const Example& each : examples()) {
        SCOPED_TRACE(each.name);
        const Outcome usual = runner.run(example(each.name), progress);
        if (usual.capture->buffers.empty()) {
            EXPECT_THROW(static_cast<void>(with_awkward_sizes(example(each.name), usual)), Error);
            continue;
        }
        if (usual.capture->launch.threads() > 100'000) continue;
        const auto is_wrong = [&](const gridlens::Setup& setup, const Outcome& outcome) {
            const auto findings = all_findings(*outcome.capture, *analyze(setup, outcome, progress));
            return !findings.empty() && severity_of(findings[0].kind) != Severity::note;
        };
        const gridlens::Setup setup = with_awkward_sizes(example(each.name), usual).setup;
        const Outcome awkward = runner.run(setup, progress);
        EXPECT_NE(awkward.capture->buffers[0].layout.extent.x % awkward.capture->launch.block.x, 0U);
        const bool wrong = is_wrong(example(each.name), usual);
        EXPECT_EQ(is_wrong(setup, awkward), wrong);
        ++right_and_wrong.at(wrong);
    }
    EXPECT_GT(std::ranges::min(right_and_wrong), 0);
}

TEST(Warp, StepsByLineAndJumpsToBarriersAndDivergence) {
    Driver window(example("bug_divergent_reduction"));
    window.visit("Warp");
    window.click("Barrier");
    EXPECT_TRUE(window.shows("warp 0 at line 7"));
    window.click("Barrier");
    EXPECT_TRUE(window.shows("Warps: 2 of 8 wait"));
    EXPECT_TRUE(window.shows("cell has 64 set"));
    window.press(ImGuiKey_LeftBracket);
    EXPECT_TRUE(window.shows("warp 1 at line 6"));
    window.context().show_only({"Data", "Warp"});
    window.frames();
    EXPECT_EQ(window.context().shown_buffer(window.capture())->name, "in");
    EXPECT_EQ(window.context().view.overlays.at("warp").elements.at(31), 63);
    EXPECT_TRUE(window.shows("4 sectors of 32 bytes, the fewest possible"));

    window.click("Divergence");
    window.click("Step forward");
    EXPECT_TRUE(window.shows("warp 0 at line 10"));
    const auto lane = [&](const char* name) { return window.pixel(window.place(name).min + ImVec2(4, 2)); };
    EXPECT_TRUE(same_colour(lane("lane 2"), render::dark_theme.accent));
    EXPECT_FALSE(same_colour(lane("lane 3"), render::dark_theme.accent, 40));

    window.visit("Data");
    EXPECT_EQ(window.context().view.buffer, "");
}

TEST(Warp, AFindingLeadsToTheConflictingAccess) {
    Driver window(example("bug_bank_conflict"));
    window.click("tab Findings");
    click_and_trace(window, window.place("steps of bank-conflict 18").centre());
    EXPECT_TRUE(window.shows("warp 0 at line 18"));
    EXPECT_TRUE(window.shows("32 passes over the banks, where 1 would do"));
}

TEST(Warp, PickingAnOutputLightsWhatItsThreadRead) {
    Driver window(small_kernel("reverse", {64}, {{"in", "128"}}), tall);
    click_and_trace(window, window.data_cell({5, 0}));
    EXPECT_TRUE(window.shows("read in: [0] [122]"));
    const Rect cell = render::Viewport{window.place("data"), window.context().view.data}.rect_of({122 % 32, 122 / 32});
    const ImVec2 edge{cell.centre().x, std::round(cell.min.y)};
    EXPECT_TRUE(same_colour(window.pixel(edge), render::rgb(0xffd23f), 40));
    window.press(ImGuiKey_Escape);
    EXPECT_FALSE(same_colour(window.pixel(edge), render::rgb(0xffd23f), 40));
}

}  // namespace
}  // namespace gridlens::test
