#include "cli/command.hpp"

namespace gridlens::test {
namespace {

TEST(LongRuns, LaunchesThatWereOnlyCountedAreAllInTheRecord) {
    const TemporaryDirectory folder;
    const std::string file = folder.path() / "report.json";
    ASSERT_EQ(gridlens({"program", test_file("programs/repeats.cu"), "--report", file}).status, 0);
    EXPECT_EQ(Json::parse(read_file(file))["launches"], 2500 + 300 + 200 + 1500 + 50);
}

TEST(LongRuns, AFaultLateInALoopIsFound) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a.cu", R"(__global__ void append(int* list) { list[1 + list[0]++] = 1; }
int main() {
    int* list;
    cudaMalloc(&list, 101 * sizeof(int));
    cudaMemset(list, 0, 101 * sizeof(int));
    for (int i = 0; i < 101; ++i) append<<<1, 1>>>(list);
})");
    const ProcessResult result = gridlens({"program", folder.path() / "a.cu"});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(mentions(result.errors, {"out-of-bounds", "element 101 of list"}));
}

TEST(LongRuns, ATerminalShowsProgressAndAPipeDoesNot) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a.cu", "__global__ void spin(volatile int* flag) { while (*flag == 0) {} }");
    const std::string command = "\"$0\" run \"$1\" --engine emulator --arg flag=1 --time-limit 2 --no-check";
    const Words words{executable_path().replace_filename("gridlens"), folder.path() / "a.cu"};
    const ProcessResult on_terminal = run_process(
        {"python", "-c", "import pty, sys; pty.spawn(sys.argv[1:])", "sh", "-c", command, words[0], words[1]});
    EXPECT_TRUE(mentions(on_terminal.output, {"gridlens: Running", ", after "}));
    EXPECT_EQ(run_process({"sh", "-c", command, words[0], words[1]}).errors, "");
}

}  // namespace
}  // namespace gridlens::test
