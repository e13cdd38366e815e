#include "cli/command.hpp"
#include "data/npy.hpp"

namespace gridlens::test {
namespace {

class OwnKernel : public testing::Test {
protected:
    [[nodiscard]] std::string file(const std::string& name, std::string_view contents) const {
        write_file(folder.path() / name, contents);
        return folder.path() / name;
    }

    [[nodiscard]] std::string floats(const std::vector<float>& values) const {
        return file("right.npy", npy_header("<f4", std::vector<std::uint64_t>{values.size()}) +
                                     std::string(reinterpret_cast<const char*>(values.data()), 4 * values.size()));
    }

    TemporaryDirectory folder;
};

TEST_F(OwnKernel, TheToleranceFollowsTheSizeOfTheData) {
    const auto differing = [&](const std::string& source, const std::string& out, const std::vector<float>& right) {
        return report(
            {source, "--arg", "out=3:" + out, "--expect", "out=" + floats(right)})["buffers"]["out"]["differing"];
    };
    const std::string real = file("real.cu", "__global__ void k(float* out) {}"),
                      whole = file("whole.cu", "__global__ void k(int* out) {}");
    EXPECT_EQ(differing(real, "zeros", {1e-8F, 2e-8F, 0}), 2);
    EXPECT_EQ(differing(real, "{1e-8,2e-8,1e-15}", {1e-8F, 2e-8F, 0}), 0);
    EXPECT_EQ(differing(real, "{3000,4000,0.001}", {3000, 4000, 0}), 0);
    EXPECT_EQ(differing(real, "{1e30,0,2}", {1e30F, 1, 2}), 1);
    EXPECT_EQ(differing(whole, "{2,2,-1}", {2.4F, 2, -1}), 1);
}

TEST_F(OwnKernel, GuessedInputsDifferSoThatASwapIsFound) {
    for (const std::string index : {"threadIdx.x", "threadIdx.y * 16 + threadIdx.x"}) {
        const auto kernel = [&](const std::string& formula) {
            return file("k.cu", fmt::format("__global__ void k(const float* a, const float* b, const float* c, float* "
                                            "out) {{ int i = {}; out[i] = {}; }}",
                                            index, formula));
        };
        const std::string right = "out=" + (folder.path() / "right.npy").string();
        const Json first = report({kernel("a[i] + 2 * b[i] + 4 * c[i]"), "--dump", right});
        EXPECT_TRUE(
            mentions(first["arguments"][0]["value"].get<std::string>(), {index.size() > 12 ? "picture" : "iota"}));
        EXPECT_EQ(report({kernel("a[i] + 2 * b[i] + 4 * c[i]"), "--expect", right})["buffers"]["out"]["differing"], 0);
        for (const char* swapped : {"b[i] + 2 * a[i] + 4 * c[i]", "a[i] + 2 * c[i] + 4 * b[i]"})
            EXPECT_GT(report({kernel(swapped), "--expect", right})["buffers"]["out"]["differing"], 200);
    }
}

TEST_F(OwnKernel, NoOutputOverwritesASourceItsDataOrAnotherOutput) {
    const std::string text = "__global__ void k(float* in) {}\nint main() {}\n", source = file("k.cu", text),
                      data = file("in.csv", "1\n2\n");
    const std::string link = folder.path() / "link.png", other = folder.path() / "other";
    std::filesystem::create_symlink(source, link);
    for (const char* option : {"--save", "--png", "--svg", "--gif", "--html", "--trace", "--threads", "--phases"})
        EXPECT_TRUE(refused({"run", source, option, source}, {option, "overwrite the source"}));
    EXPECT_TRUE(refused({"run", source, "--png", link}, {"overwrite the source"}));
    EXPECT_TRUE(refused({"run", "scale", "--save", source}, {"overwrite the source"}));
    EXPECT_TRUE(refused({"program", source, "--report", source}, {"overwrite the source"}));
    EXPECT_TRUE(refused({"run", source, "--arg", "in=" + data, "--threads", data}, {"overwrite the data"}));
    EXPECT_TRUE(refused({"run", source, "--save", other, "--trace", other}, {"would both write"}));
    EXPECT_EQ(read_file(source), text);
    EXPECT_EQ(read_file(data), "1\n2\n");
}

TEST_F(OwnKernel, AWriteThatFailsOrIsKilledLeavesOnlyTheOldFile) {
    const std::string old = file("a.gridlens", "old"), program = executable_path().replace_filename("gridlens");
    EXPECT_EQ(run_process({"sh", "-c", R"(ulimit -f 8; "$0" run blur --save "$1")", program, old}).status, 2);
    EXPECT_EQ(
        gridlens({"run", "scale", "--arg", "in=4000x4000:random", "--no-check", "--save", old, "--total-time", "0.01"})
            .status,
        1);
    EXPECT_EQ(read_file(old), "old");
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);
}

TEST_F(OwnKernel, TheTotalTimeEndsARunThatKeepsFinishingBlocks) {
    const std::string source =
        file("slow.cu", "__global__ void k(volatile int* out) { for (int i = 0; i < 100000; ++i) *out = i; }");
    const ProcessResult result = gridlens(
        {"run", source, "--engine", "emulator", "--grid", "100000", "--arg", "out=1", "--total-time", "2", "--json"});
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(Json::parse(result.output)["findings"].at(0)["kind"], "timeout");
    EXPECT_EQ(gridlens({"run", "scale", "--total-time", "600"}).status, 0);
}

TEST_F(OwnKernel, AFindingKeepsItsHeaderInACapture) {
    static_cast<void>(file("k.cuh", "\n\n__global__ void k(int* out) { out[-1] = 1; }"));
    const std::string saved = folder.path() / "k.gridlens";
    const Json first = report({file("k.cu", "#include \"k.cuh\""), "--save", saved});
    EXPECT_EQ(first["findings"][0]["file"], "k.cuh");
    EXPECT_EQ(first["findings"][0]["line"], 3);
    EXPECT_EQ(first["lines"][0]["file"], "k.cuh");
    EXPECT_EQ(report({saved}), first);
}

}  // namespace
}  // namespace gridlens::test
