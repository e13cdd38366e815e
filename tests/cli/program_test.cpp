#include <algorithm>

#include "cli/command.hpp"
#include "toolchain/process.hpp"

namespace gridlens::test {
namespace {

namespace fs = std::filesystem;

Words program_names() {
    Words names;
    for (const fs::path& path : fs::directory_iterator(test_file("programs"))) {
        if (path.extension() == ".out") names.push_back(path.stem());
    }
    std::ranges::sort(names);
    return names;
}

class Program : public testing::TestWithParam<std::tuple<std::string, std::string>> {};

// The .out files are what the programs printed on a real GPU, built with plain nvcc by programs/record-answers.
TEST_P(Program, PrintsWhatItPrintsOnARealGpu) {
    const auto& [name, engine] = GetParam();
    if (engine == "gpu" && !has_gpu()) GTEST_SKIP() << "no GPU";
    const fs::path path = test_file("programs/" + name);
    Words words{"program", "--json", "--engine", engine, path.string() + ".cu"};
    if (fs::is_directory(path)) {
        words.pop_back();
        for (const fs::path& file : fs::directory_iterator(path))
            if (file.extension() == ".cu" || file.extension() == ".cpp") words.push_back(file);
    }
    const ProcessResult result = gridlens(words);
    ASSERT_NE(result.status, 2) << result.errors;
    const Json report = Json::parse(result.errors);
    EXPECT_EQ(report["engine"], Json(engine));
    if (name == "query" && engine == "gpu" && !mentions(report["device"].get<std::string>(), {"H", "00"}))
        GTEST_SKIP() << "another GPU";
    EXPECT_EQ(result.output, read_file(path.string() + ".out"));
    const std::map<std::string, int> statuses{{"printing", 3}, {"error_codes", 1}, {"graphs", 1},  {"sticky_error", 1},
                                              {"clusters", 1}, {"cooperative", 1}, {"textures", 1}};
    EXPECT_EQ(result.status, statuses.contains(name) ? statuses.at(name) : 0) << result.errors;
    std::map<std::string, int> kept;
    for (const Json& capture : report["captures"]) EXPECT_LE(++kept[capture["launch"]["kernel"].get<std::string>()], 3);
    if (name == "life") {
        EXPECT_EQ(report["launches"], 1500);
        EXPECT_LT(report["events"].size(), 12U);
        EXPECT_TRUE(mentions(report["remarks"].dump(), {"the other 1,497"}));
    }
    if (name == "timed_add") {
        EXPECT_TRUE(mentions(report["remarks"].dump(), {"not a real GPU's times"}));
    }
}

INSTANTIATE_TEST_SUITE_P(Programs, Program,
                         testing::Combine(testing::ValuesIn(program_names()), testing::Values("emulator", "gpu")),
                         [](const auto& each) { return std::get<0>(each.param) + "_" + std::get<1>(each.param); });

ProcessResult with_mistake(const std::string& mistake, const Words& options = {}) {
    Words words{"program", test_file("programs/mistakes/host.cu"), "--json", "--engine", "emulator"};
    words.insert(words.end(), options.begin(), options.end());
    words.insert(words.end(), {"--", mistake});
    return gridlens(words);
}

TEST(HostCode, ACorrectProgramHasShapedCapturesAndNoFindings) {
    const TemporaryDirectory folder;
    const ProcessResult result = with_mistake("--none", {"--save", folder.path() / "a.gridlens"});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, "call 5\n40, 6 calls\n");
    const Json whole = Json::parse(result.errors);
    EXPECT_EQ(whole["findings"], Json::array());
    EXPECT_EQ(whole["events"][3]["name"], "flip");
    EXPECT_EQ(whole["events"][3]["line"], 23);
    const Json first = report({folder.path() / "a.gridlens"});
    EXPECT_EQ(first["buffers"]["in"]["size"], Json({40, 24, 1}));
    EXPECT_EQ(first["buffers"]["out"]["size"], Json({24, 40, 1}));
    EXPECT_EQ(report({folder.path() / "a-2.gridlens"})["printf"], "call 5\n");
}

TEST(HostCode, EachMistakeIsFoundOnItsLine) {
    for (const auto& [mistake, line, status, words] : std::vector<std::tuple<std::string, int, int, std::string>>{
             {"short-copy", 20, 1, "multiply by sizeof"},
             {"use-after-free", 23, 1, "host.cu:21 has freed"},
             {"impossible-launch", 23, 1, "never checks"},
             {"host-pointer", 23, 1, "host pointer as in"},
             {"device-pointer", 24, 1, "from host.cu:19"},
             {"bad-copy", 25, 1, "direction"},
             {"lost-output", 26, 0, "cudaDeviceSynchronize"},
         }) {
        const ProcessResult result = with_mistake(mistake);
        const Json whole = Json::parse(result.errors);
        ASSERT_EQ(whole["findings"].size(), 1U) << mistake << whole["findings"];
        EXPECT_EQ(whole["findings"][0]["kind"], Json(mistake));
        EXPECT_EQ(whole["findings"][0]["line"], line) << mistake;
        EXPECT_TRUE(mentions(whole["findings"][0]["message"].get<std::string>(), {words}));
        EXPECT_EQ(result.status, status) << mistake;
        EXPECT_FALSE(whole["captures"].empty()) << mistake;
    }
}

TEST(HostCode, WhatIsNotCoveredIsNamed) {
    EXPECT_TRUE(refused({"program", test_file("programs/mistakes/library.cu")}, {"cudaIpcGetMemHandle", "by hand"}));
    EXPECT_EQ(report({test_file("programs/mistakes/library.cu")})["launch"]["kernel"], "nothing");
    EXPECT_TRUE(refused({"program", test_file("cases/lost_update.cu")}, {"no main()"}));
}

TEST(HostCode, AMissingNameOfOnesOwnIsNotBlamedOnCuda) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a.cu", "extern int current;\nint main() { return current; }");
    EXPECT_TRUE(refused({"program", folder.path() / "a.cu"}, {"needs current", "none of the given files"}));
}

TEST(HostCode, LaunchesOfTwoKernelsFromOneLineAreListedApart) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a.cu", R"(__global__ void first() {}
        __global__ void second() {}
        int main() {
            void* kernels[] = {(void*)first, (void*)second};
            for (volatile int i = 0; i < 20; i = i + 1) cudaLaunchKernel(kernels[i / 10], 1, 32, nullptr, 0, 0);
            for (volatile int i = 0; i < 4; i = i + 1) cudaLaunchKernel(kernels[i % 2], 1, 32, nullptr, 0, 0);
        })");
    const Json whole =
        Json::parse(gridlens({"program", folder.path() / "a.cu", "--json", "--engine", "emulator"}).errors);
    std::map<std::string, int> launches;
    for (const Json& event : whole["events"]) launches[event["name"].get<std::string>()] += event["count"].get<int>();
    EXPECT_EQ(launches, (std::map<std::string, int>{{"first", 12}, {"second", 12}}));
}

}  // namespace
}  // namespace gridlens::test
