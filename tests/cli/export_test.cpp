#include <gif_lib.h>

#include <algorithm>
#include <set>

#include "capture/archive.hpp"
#include "capture/capture_file.hpp"
#include "cli/command.hpp"
#include "data/image.hpp"
#include "toolchain/process.hpp"

namespace gridlens::test {
namespace {

class Exports : public testing::Test {
protected:
    [[nodiscard]] std::string file(const std::string& name) const { return folder_.path() / name; }

    /// The bytes of the PNG that `gridlens run` draws.
    [[nodiscard]] std::string picture(Words words) const {
        words.insert(words.begin(), {"run", "--size", "720x450", "--png", file("figure.png")});
        const ProcessResult result = gridlens(words);
        EXPECT_EQ(result.status, 0) << result.errors;
        return read_file(file("figure.png"));
    }

private:
    TemporaryDirectory folder_;
};

TEST_F(Exports, EveryViewAndEveryOptionGivesItsOwnPicture) {
    std::set<std::string> pictures;
    for (const char* view :
         {"data", "threads", "3d", "source", "schedulers", "block", "tree", "variables", "SMs", "timeline", "occupancy",
          "sweep", "output", "findings", "warp", "program", "data,timeline"}) {
        // With one title, only the view itself can tell them apart.
        EXPECT_TRUE(pictures.insert(picture({"scale", "--device", "toy", "--view", view, "--title", "%s {}"})).second)
            << view;
    }
    for (const Words& option : {Words{"--theme", "light"},
                                {"--theme", "contrast-light"},
                                {"--at", "40"},
                                {"--select", "block 2,1"},
                                {"--color-by", "warp"},
                                {"--show", "in"}}) {
        EXPECT_TRUE(
            pictures.insert(picture({"scale", "--device", "toy", "--title", "%s {}", option[0], option[1]})).second)
            << option[0];
    }
    EXPECT_EQ(read_image(file("figure.png")).layout.extent, (Dim3{720, 450}));
}

/// A few pixels at the edges of letters depend on where those lie in the font's texture.
bool alike(const Buffer& a, const Buffer& b) {
    int differing = 0;
    for (std::size_t i = 0; i < a.bytes.size(); ++i) differing += a.bytes.span()[i] != b.bytes.span()[i];
    return differing <= 3 * 20;
}

/// On a machine with a GPU, this is a measured capture.
TEST_F(Exports, ASavedCaptureAndItsHandoutGiveTheSameReportAndViews) {
    for (const char* view : {"data,timeline", "threads,sms", "3d,occupancy", "schedulers,findings"}) {
        const Words look{"--view", view, "--color-by", "sm", "--select", "block 1,1"};
        const auto with_look = [&](Words words) {
            words.insert(words.end(), look.begin(), look.end());
            static_cast<void>(picture(words));
            return read_image(file("figure.png"));
        };
        const Buffer live = with_look({"scale", "--save", file("a.gridlens")});
        EXPECT_TRUE(alike(with_look({file("a.gridlens"), "--save", file("b.gridlens"), "--handout"}), live)) << view;
        EXPECT_TRUE(alike(with_look({file("b.gridlens")}), live)) << view;
    }
    Json whole = report({file("a.gridlens")});
    EXPECT_EQ(whole.erase("lines"), 1U);
    EXPECT_EQ(report({file("b.gridlens")}), whole);
}

TEST_F(Exports, TheCaptionSaysMeasuredOrModelled) {
    const std::string measured = picture({"h200-scale"});
    const SavedCapture saved = load_capture(data_directory() / "assets/recordings/h200-scale.gridlens");
    Capture relabelled = *saved.capture;
    save_capture(file("model.gridlens"), relabelled, *saved.analysis);
    ASSERT_TRUE(picture({file("model.gridlens")}) == measured) << "only the label may tell the pictures apart";
    relabelled.engine = EngineKind::emulator;
    save_capture(file("model.gridlens"), relabelled, *saved.analysis);
    EXPECT_TRUE(picture({file("model.gridlens")}) != measured);
}

TEST_F(Exports, AHandoutHoldsNoCode) {
    write_file(file("m.csv"), "1,2\n3,4\n");
    write_file(file("answer.cu"),
               "#include <cassert>\n__global__ void k(float* m) { int secret = m[0]; assert(secret == 42); }");
    report({file("answer.cu"), "--arg", "m=" + file("m.csv"), "--save", file("h.gridlens"), "--handout"});
    const SavedCapture saved = load_capture(file("h.gridlens"));
    EXPECT_EQ(saved.capture->kernel.source + saved.capture->kernel.ptx, "");
    EXPECT_TRUE(saved.analysis->lines.empty());
    EXPECT_EQ(saved.capture->kernel.arguments.at(0).value, "m.csv");
    EXPECT_EQ(saved.capture->faults.at(0).message.find("secret"), std::string::npos);
    report({"blur", "--save", file("h.gridlens"), "--handout"});
    EXPECT_TRUE(load_capture(file("h.gridlens")).capture->cost.value().lines.empty());
    report({"bug_missing_barrier", "--save", file("h.gridlens"), "--handout"});
    const Json race = report({file("h.gridlens")})["findings"].at(0);
    EXPECT_EQ(race["kind"], "race");
    EXPECT_EQ(race.dump().find("__syncthreads"), std::string::npos);
    EXPECT_FALSE(race.contains("buffer"));
    EXPECT_TRUE(refused({"run", "scale", "--handout"}, {"--save"}));
}

TEST_F(Exports, TheAnimationLoopsAndEndsOnTheFinishedPicture) {
    static_cast<void>(picture({"scale", "--device", "toy", "--gif", file("play.gif")}));
    const Buffer finished = read_image(file("figure.png"));
    const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
        DGifOpenFileName(file("play.gif").c_str(), nullptr), [](GifFileType* open) { DGifCloseFile(open, nullptr); });
    ASSERT_TRUE(gif && DGifSlurp(gif.get()) == GIF_OK);
    ASSERT_EQ(gif->SWidth * gif->SHeight, finished.layout.elements());
    EXPECT_NE(read_file(file("play.gif")).find("NETSCAPE2.0"), std::string::npos);

    std::vector<GifByteType> screen(finished.layout.elements());
    std::vector<double> errors;
    for (int frame = 0; frame < gif->ImageCount; ++frame) {
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif.get(), frame, &control);
        double error = 0;
        for (std::size_t i = 0; i < screen.size(); ++i) {
            const GifByteType index = gif->SavedImages[frame].RasterBits[i];
            if (index != control.TransparentColor) screen[i] = index;
            error += std::abs(gif->SColorMap->Colors[screen[i]].Green - finished.bytes.span<std::uint8_t>()[3 * i + 1]);
        }
        errors.push_back(error / screen.size());
    }
    ASSERT_GE(errors.size(), 30U);
    EXPECT_LT(errors.back(), 2);
    EXPECT_GT(errors[errors.size() / 2], 2 * errors.back());
    EXPECT_GT(errors.front(), errors[errors.size() / 2]);
}

TEST_F(Exports, AWarpsMarksOnThePictureMoveInItsFilm) {
    report({"rgb_to_grey", "--view", "data,warp", "--size", "600x800", "--gif", file("warp.gif")});
    const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
        DGifOpenFileName(file("warp.gif").c_str(), nullptr), [](GifFileType* open) { DGifCloseFile(open, nullptr); });
    ASSERT_TRUE(gif && DGifSlurp(gif.get()) == GIF_OK);
    int changed = 0;
    for (int frame = 1; frame < gif->ImageCount; ++frame) {
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif.get(), frame, &control);
        const auto picture = std::span(gif->SavedImages[frame].RasterBits, 600UL * 400).subspan(600UL * 60);
        changed += std::ranges::count(picture, control.TransparentColor) < std::ssize(picture);
    }
    EXPECT_GE(changed, 2);
}

TEST_F(Exports, TheTraceHasEachBlockOnItsSmWithNoOverlap) {
    report({"h200-grey", "--trace", file("t.json")});
    const auto capture = load_capture(data_directory() / "assets/recordings/h200-grey.gridlens").capture;
    const Json trace = Json::parse(read_file(file("t.json")));
    EXPECT_EQ(trace["otherData"]["placement"], "measured");
    std::map<int, std::string> names;
    std::map<int, double> busy_until;
    std::set<std::uint32_t> blocks;
    for (const Json& event : trace["traceEvents"]) {
        if (event["name"] == "process_name") names[event["pid"]] = event["args"]["name"];
        if (event["ph"] != "X") continue;
        const BlockRecord block = capture->blocks.at(event["args"]["block"]);
        const double start = event["ts"], length = event["dur"];
        EXPECT_TRUE(blocks.insert(event["args"]["block"].get<std::uint32_t>()).second);
        EXPECT_EQ(names[event["pid"]],
                  "SM " + std::to_string(block.sm.value) + " of " + capture->device.name + ", measured");
        EXPECT_NEAR(1000 * start, block.start_ns, 1);
        EXPECT_NEAR(1000 * (start + length), block.end_ns, 1);
        EXPECT_LE(std::exchange(busy_until[event["tid"]], start + length), start + 1e-6);
    }
    EXPECT_EQ(blocks.size(), capture->launch.blocks());
}

TEST_F(Exports, AProgramIsRecordedWithEachKeptLaunch) {
    const ProcessResult live = gridlens({"program", test_file("programs/mistakes/host.cu"), "--engine", "emulator",
                                         "--json", "--record", file("p.gridlens")});
    const Json launches = Json::parse(live.errors)["captures"];
    ASSERT_GE(launches.size(), 2U);
    for (Json launch : launches) {
        const std::string number = launch["number"].dump();
        launch.erase("number");
        EXPECT_EQ(report({file("p.gridlens"), "--launch", number}), launch);
    }
    EXPECT_EQ(Archive(file("p.gridlens"), Archive::Mode::read).read_text("output.txt"), "call 5\n40, 6 calls\n");
    EXPECT_EQ(live.output, "call 5\n40, 6 calls\n");
    EXPECT_TRUE(refused({"run", file("p.gridlens"), "--launch", "99"}, {"no launch 99", "it holds 1, 2"}));
    EXPECT_TRUE(refused({"run", "scale", "--launch", "2"}, {"not a recorded program"}));
}

TEST_F(Exports, BadRequestsAreRefusedAndWriteNothing) {
    const auto refused_with = [&](const Words& option, std::initializer_list<std::string_view> phrases) {
        return refused({"run", "scale", "--png", file("no.png"), option[0], option[1]}, phrases);
    };
    EXPECT_TRUE(refused_with({"--view", "pixels"}, {"no view 'pixels'", "Timeline"}));
    EXPECT_TRUE(refused_with({"--select", "block 9,9"}, {"no block (9, 9, 0)", "5 × 4"}));
    EXPECT_TRUE(refused_with({"--size", "100000x100000"}, {"8192"}));
    EXPECT_TRUE(refused_with({"--at", "101"}, {"100"}));
    EXPECT_TRUE(refused_with({"--show", "nothing"}, {"nothing"}));
    EXPECT_TRUE(refused({"run", "h200-scale", "--block", "8,8"}, {"does not run again"}));
    EXPECT_FALSE(std::filesystem::exists(file("no.png")));
}

TEST_F(Exports, LessonsAndTheGlossaryPrint) {
    EXPECT_TRUE(mentions(gridlens({"lessons"}).output, {" 1  Host and device", "12  Races and atomics"}));
    EXPECT_TRUE(mentions(gridlens({"lessons", "3"}).output, {"Answer: column 34, row 17"}));
    EXPECT_TRUE(mentions(gridlens({"glossary"}).output, {"lane: A thread's position in its warp"}));
    EXPECT_TRUE(refused({"lessons", "99"}, {"no lesson 99"}));
    write_file(file("a.lesson"), "## A\n> open scale\n{sum nothing}");
    EXPECT_TRUE(refused({"lessons", file("a.lesson")}, {"a.lesson:1", "nothing"}));
    EXPECT_TRUE(refused({"run", file("a.lesson")}, {"is a lesson"}));
}

}  // namespace
}  // namespace gridlens::test
