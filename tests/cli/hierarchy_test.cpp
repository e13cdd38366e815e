#include "cli/command.hpp"
#include "report/launch_code.hpp"

namespace gridlens::test {
namespace {

Json run_of(const std::string& kernel, const Words& options = {}) {
    Words words{test_file("programs/mistakes/hierarchy.cu"), "--kernel", kernel, "--grid", "4", "--block", "32"};
    words.insert(words.end(), options.begin(), options.end());
    return report(words);
}

std::string expected(const TemporaryDirectory& folder, std::string_view numbers) {
    write_file(folder.path() / "out.csv", numbers);
    return "out=" + (folder.path() / "out.csv").string();
}

testing::AssertionResult finds(const Json& whole, const std::string& kind, int line, std::string_view phrase) {
    const Json& findings = whole["findings"];
    if (findings.size() != 1 || findings[0]["kind"].get<std::string>() != kind || findings[0]["line"] != line)
        return testing::AssertionFailure() << findings.dump();
    return mentions(findings[0]["message"].get<std::string>(), {phrase});
}

TEST(Hierarchy, MistakesInAClusterAreFound) {
    const Json early = run_of("early_read");
    EXPECT_EQ(early["launch"]["cluster"], Json({2, 1, 1}));
    EXPECT_TRUE(finds(early, "race", 9, "cluster.sync()"));
    EXPECT_TRUE(finds(run_of("no_such_rank"), "out-of-bounds", 19, "rank 2"));
    EXPECT_TRUE(refused({"run", "cluster_turn", "--engine", "emulator", "--grid", "3,2"}, {"cluster"}));
    EXPECT_TRUE(refused({"run", "cluster_turn", "--device", "t4"}, {"T4"}));
}

TEST(Hierarchy, AGridWideWaitOrdersBlocks) {
    EXPECT_TRUE(finds(run_of("neighbours", {"--arg", "waits=0"}), "race", 26, "grid.sync()"));
    const Json waited = run_of("neighbours", {"--arg", "waits=1"});
    EXPECT_EQ(waited["launch"]["cooperative"], true);
    EXPECT_TRUE(mentions(waited["verdict"].get<std::string>(), {"no memory or synchronisation errors"}));
}

TEST(Hierarchy, ATextureTakesDataAndANullOneIsFound) {
    const TemporaryDirectory folder;
    const Json filtered =
        report({test_file("programs/mistakes/hierarchy.cu"), "--kernel", "sample", "--grid", "1", "--block", "3",
                "--arg", "out=3", "--arg", "picture=4x1:{0,2,4,8}:linear", "--expect", expected(folder, "1\n3\n6\n")});
    EXPECT_EQ(filtered["buffers"]["out"]["differing"], 0);
    EXPECT_TRUE(finds(run_of("sample", {"--arg", "picture=null"}), "out-of-bounds", 32, "texture object"));
}

TEST(Hierarchy, GridsFromDeviceCodeAreSavedAsATree) {
    const TemporaryDirectory folder;
    const std::string saved = folder.path() / "a.gridlens";
    ASSERT_EQ(gridlens({"program", test_file("programs/children.cu"), "--engine", "emulator", "--save", saved}).status,
              0);
    const Json children = report({saved})["children"];
    ASSERT_EQ(children.size(), 16U);
    EXPECT_EQ(children[0]["kernel"], "split");
    EXPECT_EQ(children[1]["kernel"], "fill");
    EXPECT_EQ(children[1]["depth"], 2);
}

TEST(Hierarchy, TheCodeOfALaunchWithAttributesCompilesAndRuns) {
    const TemporaryDirectory folder;
    for (const bool cooperative : {false, true}) {
        const Capture capture{.kernel = {.name = "tell", .arguments = {{.name = "n", .value = "7"}}},
                              .launch = {{4}, {32}, 0, {cooperative ? 1U : 2U}, cooperative}};
        write_file(folder.path() / "a.cu",
                   "#include <cstdio>\n__global__ void tell(int n) { if (blockIdx.x + threadIdx.x == 0) "
                   "printf(\"%d %d\", n, __clusterSizeInBlocks()); }\nint main() {\n" +
                       launch_code(capture) + "\nreturn cudaDeviceSynchronize(); }");
        const ProcessResult result = gridlens({"program", folder.path() / "a.cu", "--engine", "emulator"});
        EXPECT_EQ(result.output, cooperative ? "7 1" : "7 2") << result.errors;
    }
}

TEST(Hierarchy, TheKernelOfAPyTorchExtensionRuns) {
    const TemporaryDirectory folder;
    const Json whole = report({test_file("programs/mistakes/extension.cu"), "--arg", "in={1,2,3}", "--expect",
                               expected(folder, "1\n4\n9\n")});
    EXPECT_EQ(whole["buffers"]["out"]["differing"], 0);
}

TEST(Hierarchy, ACooperativeGridOfClustersIsWhatTheGroupsOfSmsHold) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a.cu", R"(#include <cooperative_groups.h>
        __global__ void timed(long long* out) {
            const long long start = clock64();
            cooperative_groups::this_grid().sync();
            if (threadIdx.x == 0) out[blockIdx.x] = clock64() - start;
        })");
    Words words{folder.path() / "a.cu", "--block", "1024", "--cluster", "8", "--arg", "out=1000000", "--no-check"};
    EXPECT_EQ(report(words)["launch"]["grid"][0], 256);
    words.insert(words.begin(), {"run", "--engine", "emulator", "--grid", "264"});
    EXPECT_TRUE(refused(words, {"resident at once", "256"}));
}

}  // namespace
}  // namespace gridlens::test
