// A build with neither the toolchain nor the GPU.
#include "cli/command.hpp"
#include "data/image.hpp"
#include "query/views.hpp"
#include "setup/examples.hpp"
#include "setup/recordings.hpp"

namespace gridlens::test {
namespace {

ProcessResult bare(Words words) {
    words.insert(words.begin(), executable_path().replace_filename("gridlens-bare"));
    return run_process(words);
}

TEST(BareBuild, EveryExampleAndRecordingHasTheFullBuildsReport) {
    Words names;
    for (const Example& example : examples()) names.push_back(example.name);
    for (const Recording& recording : recordings()) names.push_back(recording.name);
    ASSERT_GT(names.size(), 30U);
    for (const std::string& name : names) {
        const ProcessResult result = bare({"run", name, "--json"});
        ASSERT_LT(result.status, 2) << result.errors;
        const Json own = Json::parse(result.output), full = report({name});
        EXPECT_FALSE(own["kernel"].contains("registers_estimated")) << name;
        for (const char* field : {"kernel", "arguments", "occupancy", "threads", "verdict"})
            EXPECT_EQ(own[field], full[field]) << name;
    }
}

TEST(BareBuild, EveryLessonPlaysToItsEnd) {
    int played = 0;
    for (const auto& file : std::filesystem::directory_iterator(data_directory() / "assets/lessons")) {
        const ProcessResult result = bare({"lessons", file.path()});
        EXPECT_EQ(result.status, 0) << result.errors;
        EXPECT_TRUE(mentions(result.output, {"Answer: "}));
        ++played;
    }
    EXPECT_GE(played, 12);
}

TEST(BareBuild, EveryViewIsDrawnAsInTheFullBuild) {
    const TemporaryDirectory folder;
    for (const std::string_view view : view_names) {
        Words words{"run",      view == "Program" ? "h200-vector-add" : "scale",
                    "--engine", "emulator",
                    "--view",   std::string(view),
                    "--size",   "480x320",
                    "--png",    folder.path() / "bare.png"};
        ASSERT_EQ(bare(words).status, 0) << view;
        words.back() = folder.path() / "full.png";
        ASSERT_EQ(gridlens(words).status, 0) << view;
        const Buffer own = read_image(folder.path() / "bare.png"), full = read_image(folder.path() / "full.png");
        EXPECT_TRUE(std::ranges::equal(own.bytes.span(), full.bytes.span())) << view;
    }
}

TEST(BareBuild, SaysWhatItLacks) {
    const std::string source = test_file("setup/shapes.cu");
    const auto expect_refused = [](const Words& words, std::string_view why) {
        const ProcessResult result = bare(words);
        EXPECT_EQ(result.status, 2);
        EXPECT_TRUE(mentions(result.errors, {why}));
    };
    expect_refused({"run", source}, "built without nvcc, so it cannot compile");
    expect_refused({"program", source}, "cannot run a whole program");
    expect_refused({"run", "scale", "--engine", "gpu"}, "without the GPU engine");
    EXPECT_TRUE(mentions(bare({"doctor"}).output, {"yes  Examples", "no   GPU", "no   nvcc", "no   Programs"}));
}

}  // namespace
}  // namespace gridlens::test
