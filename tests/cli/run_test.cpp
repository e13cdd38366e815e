#include <algorithm>
#include <cstdlib>

#include "capture/archive.hpp"
#include "cli/command.hpp"
#include "core/text.hpp"
#include "toolchain/process.hpp"

namespace gridlens::test {
namespace {

namespace fs = std::filesystem;

class Run : public testing::Test {
protected:
    [[nodiscard]] std::string file(const std::string& name) const { return folder_.path() / name; }

    /// The report for one of the kernels in arguments.cu.
    static Json kernel(const std::string& name, Words words = {}) {
        words.insert(words.begin(), {test_file("cli/arguments.cu"), "--kernel", name});
        return report(words);
    }
    static std::string values(const Json& report) {
        std::string text;
        for (const Json& each : report["arguments"]) {
            text += each["name"].get<std::string>() + (each["guessed"] ? "~" : "=") + each["value"].get<std::string>() +
                    " ";
        }
        return text;
    }

private:
    TemporaryDirectory folder_;
};

TEST_F(Run, EveryExampleIsCleanExceptThoseWithABugToFind) {
    const std::map<std::string, std::string> expected{{"bug_no_guard", "out-of-bounds"},
                                                      {"bug_rounded_down", "uncovered"},
                                                      {"bug_swapped_axes", "uncovered"},
                                                      {"bug_missing_barrier", "race"},
                                                      {"bug_lost_update", "race"},
                                                      {"bug_bank_conflict", "bank-conflict"},
                                                      {"bug_divergent_reduction", "divergence"},
                                                      {"bug_strided_access", "uncoalesced"},
                                                      {"matmul_tensor", "bank-conflictbank-conflictbank-conflict"},
                                                      {"two_paths", "divergence"},
                                                      {"scan", "divergencedivergence"},
                                                      {"transpose_naive", "uncoalesced"},
                                                      {"matmul_naive", "uncoalesceduncoalesced"},
                                                      {"transpose_unpadded", "bank-conflict"},
                                                      {"sum_neighbours", "divergence"},
                                                      {"sum_coarse", "divergence"},
                                                      {"rgb_to_grey", "uncoalesced"}};
    setenv("GRIDLENS_NVCC", "/no/compiler", 1);
    std::size_t with_findings = 0;
    for (const fs::path& path : fs::directory_iterator(data_directory() / "kernels")) {
        if (path.extension() != ".cu") continue;
        with_findings += expected.count(path.stem());
        const Json result = report({path.stem()});
        std::string kinds;
        for (const Json& finding : result["findings"]) kinds += finding["kind"];
        EXPECT_EQ(kinds, expected.contains(path.stem()) ? expected.at(path.stem()) : "") << path;
        EXPECT_GT(result["threads"]["working"], 0) << path;
    }
    EXPECT_EQ(with_findings, expected.size());
    EXPECT_TRUE(refused({"run", test_file("cli/arguments.cu")}, {"nvcc was not found"}));
    unsetenv("GRIDLENS_NVCC");
}

TEST_F(Run, AnExampleFollowsTheUsersPicture) {
    const Json result = report({"transpose_tiled", "--arg", "in=" + test_file("data/files/grey.png").string(), "--dump",
                                "out=" + file("o.csv")});
    EXPECT_EQ(result["buffers"]["out"]["size"], Json({2, 3, 1}));
    EXPECT_EQ(read_file(file("o.csv")), "0,150\n50,200\n100,250\n");
    EXPECT_EQ(report({"scale", "--arg", "width=33", "--arg", "height=5"})["launch"]["grid"], Json({3, 1, 1}));
}

TEST_F(Run, TheReductionAndTheProductAreRight) {
    report({"reduction", "--block", "100", "--arg", "in=250:iota", "--dump", "sums=" + file("s.csv")});
    EXPECT_EQ(read_file(file("s.csv")), "4950\n14950\n11225\n");
    report({"matmul_tiled", "--arg", "a=2x2:{1,2,3,4}", "--arg", "b=2x2:iota", "--dump", "c=" + file("c.csv")});
    EXPECT_EQ(read_file(file("c.csv")), "4,7\n8,15\n");
}

TEST_F(Run, ArgumentsOfEveryKindAreGivenOrGuessed) {
    const Json by_struct = kernel(
        "by_struct", {"--arg", "m.elements=3x2:ones", "--arg", "add=2,4", "--dump", "m.elements=" + file("m.csv")});
    EXPECT_EQ(values(by_struct), "m.width~3 m.height~2 m.elements=3x2:ones add.x=2 add.y=4 ");
    EXPECT_EQ(read_file(file("m.csv")), "9,9,9\n9,9,9\n");
    EXPECT_TRUE(mentions(by_struct["remarks"].dump(), {"main() did not run"}));

    EXPECT_EQ(kernel("scalars",
                     {"--grid", "1", "--block", "1", "--arg", "0=true", "--arg", "c=-5", "--arg",
                      "big=18446744073709551615", "--arg", "d=1e-3", "--arg", "h=0.5", "--arg", "p=null"})["printf"],
              "1 -5 18446744073709551615 0.001 0.5 1");
    kernel("variables", {"--block", "1", "--arg", "out=1", "--arg", "weights=1,2,3", "--dump", "out=" + file("o.csv"),
                         "--dump", "calls=" + file("c.csv")});
    EXPECT_EQ(read_file(file("o.csv")) + read_file(file("c.csv")), "71\n42\n");

    const Json product = kernel("product", {"--arg", "M=5", "--arg", "N=7", "--arg", "K=3"});
    EXPECT_EQ(values(product), "A~3x5:picture B~7x3:random C~7x5 M=5 N=7 K=3 ");
    EXPECT_EQ(product["verdict"], "no memory or synchronisation errors; results not compared");
    EXPECT_TRUE(mentions(kernel("product", {"--arg", "A=4", "--arg", "M=5"})["findings"].dump(),
                         {"out-of-bounds", "due to a guess"}));
}

TEST_F(Run, ATemplateWithNoInstanceGetsOne) {
    kernel("stepped<short, 2>", {"--arg", "out=3", "--dump", "out=" + file("o.csv")});
    EXPECT_EQ(read_file(file("o.csv")), "0\n2\n4\n");
    EXPECT_EQ(kernel("stepped")["launch"]["kernel"], "stepped<float, 3>");
}

TEST_F(Run, BarePtxTakesArgumentsByPosition) {
    write_file(file("k.ptx"), ptx_of(read_file(test_file("cases/image_76x62.cu"))));
    const Json result =
        report({file("k.ptx"), "--arg", "0=76x62:f32:iota", "--arg", "1=76x62:f32", "--arg", "2=76", "--arg", "3=62"});
    EXPECT_EQ(result["buffers"]["1"]["written"], 4712);
    EXPECT_EQ(result["findings"], Json::array());
}

TEST_F(Run, ASourceAsWindowsSavesItGivesTheSameReport) {
    const std::string clean = read_file(test_file("cases/lost_update.cu"));
    std::string saved = "\xEF\xBB\xBF";
    for (const char letter : clean) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    write_file(file("mon élève (2).cu"), saved);
    EXPECT_EQ(report({file("mon élève (2).cu")}), report({test_file("cases/lost_update.cu")}));
}

TEST_F(Run, ExpectAndFailOnDecideTheStatus) {
    const auto status = [&](const char* right, Words words = {}) {
        write_file(file("right.csv"), right);
        words.insert(words.begin(), {"run", "vector_add", "--arg", "n=3", "--expect", "c=" + file("right.csv")});
        return gridlens(words);
    };
    EXPECT_TRUE(mentions(status("1\n2\n3.000001\n").output, {"c matches right.csv"}));
    const ProcessResult wrong = status("1\n2.5\n3\n");
    EXPECT_EQ(wrong.status, 1);
    EXPECT_TRUE(mentions(wrong.output, {"vector_add:6: error: wrong-result", "c[1] is 2, but right.csv has 2.5",
                                        "Thread 1 of block 0"}));
    EXPECT_EQ(status("1\n2.5\n3\n", {"--tolerance", "0.5"}).status, 0);
    EXPECT_EQ(status("1\n2\n3.000001\n", {"--tolerance", "0"}).status, 1);
    EXPECT_EQ(status("1\n2\n").status, 2);
    EXPECT_EQ(gridlens({"run", "bug_rounded_down"}).status, 0);
    EXPECT_EQ(gridlens({"run", "bug_rounded_down", "--fail-on", "warning"}).status, 1);
}

TEST_F(Run, ThreadsHaveARowEach) {
    report(
        {"vector_add", "--arg", "n=33", "--block", "34", "--device", "toy", "--sms", "1", "--threads", file("t.csv")});
    const std::string text = read_file(file("t.csv"));
    const auto rows = split(trim(text), "\n");
    ASSERT_EQ(rows.size(), 35U);
    EXPECT_EQ(rows[0], "block_x,block_y,block_z,thread_x,thread_y,thread_z,warp,lane,warp_slot,sm,working");
    EXPECT_TRUE(rows[34].starts_with("0,0,0,33,0,0,1,1,") && rows[34].ends_with(",0,0")) << rows[34];
}

TEST_F(Run, BadInputNamesItsCause) {
    const std::string source = test_file("cli/arguments.cu");
    EXPECT_TRUE(refused({"run", "scael"}, {"scael", "gridlens examples"}));
    EXPECT_TRUE(refused({"run", "gone.cu"}, {"gone.cu", "No such file"}));
    EXPECT_TRUE(refused({"run", source}, {"--kernel", "by_struct", "stepped"}));
    EXPECT_TRUE(refused({"run", "scale", "--arg", "wdth=3"}, {"wdth", "width"}));
    EXPECT_TRUE(refused({"run", "scale", "--arg", "width=3.5"}, {"width", "3.5", "int"}));
    EXPECT_TRUE(refused({"run", "scale", "--arg", "in=76x62:iot"}, {"in", "'iot'"}));
    EXPECT_TRUE(refused({"run", "scale", "--arg", "in=100000x100000"}, {"2^26"}));
    EXPECT_TRUE(refused({"run", "scale", "--block", "-1"}, {"block", "-1"}));
    EXPECT_TRUE(refused({"run", "scale", "--dump", "ot=" + file("o.npy")}, {"'ot'", "in, out"}));
    EXPECT_TRUE(refused({"run", "scale", "--save", file("no/folder.gridlens")}, {"cannot write"}));
    EXPECT_TRUE(refused({"run", "scale", "--engine", "gpu", "--device", "t4"}, {"--engine gpu"}));
}

TEST_F(Run, ACaptureReopensWithTheSameReport) {
    report({"mended_missing_barrier", "--dump", "out=" + file("right.npy")});
    for (const Words& words : {Words{"bug_missing_barrier", "--expect", "out=" + file("right.npy")}, Words{"hello"},
                               Words{"bug_no_guard"}}) {
        Words saving = words;
        saving.insert(saving.end(), {"--save", file("a.gridlens"), "--threads", file("before.csv")});
        const Json first = report(saving);
        EXPECT_EQ(report({file("a.gridlens"), "--threads", file("after.csv")}), first);
        EXPECT_EQ(read_file(file("before.csv")), read_file(file("after.csv")));
    }
}

TEST_F(Run, ACaptureOfFormatOneFromARealGpuStillOpensAsMeasured) {
    setenv("GRIDLENS_NVCC", "/no/compiler", 1);
    const Json now = report({test_file("captures/scale-h100.gridlens"), "--dump", "1=" + file("saved.csv")});
    unsetenv("GRIDLENS_NVCC");
    const Json then = Json::parse(read_file(test_file("captures/scale-h100.json")));
    EXPECT_EQ(now["placement"], "measured");
    for (const auto& [key, value] : then.items()) EXPECT_EQ(now.at(key), value) << key;
    report({"scale", "--dump", "out=" + file("fresh.csv")});
    EXPECT_EQ(read_file(file("saved.csv")), read_file(file("fresh.csv")));
}

TEST_F(Run, ADamagedOrNewerCaptureIsRefused) {
    const Json original = report({"vector_add", "--save", file("a.gridlens")});
    const std::string whole = read_file(file("a.gridlens"));
    for (std::size_t at = 100; at < whole.size(); at += whole.size() / 12) {
        write_file(file("cut.gridlens"), whole.substr(0, at));
        EXPECT_TRUE(refused({"run", file("cut.gridlens")}, {"cut.gridlens is damaged"}));
        std::string flipped = whole;
        flipped[at] ^= 0x10;
        write_file(file("cut.gridlens"), flipped);
        const ProcessResult result = gridlens({"run", "--json", file("cut.gridlens")});
        EXPECT_TRUE(result.status == 2 || Json::parse(result.output) == original) << at;
    }
    const std::string manifest = R"({"format": 2})";
    Archive newer(file("new.gridlens"), Archive::Mode::write);
    newer.add_text("manifest.json", manifest);
    newer.commit();
    EXPECT_TRUE(refused({"run", file("new.gridlens")}, {"newer gridlens", "format 2"}));
}

TEST(Commands, ListAndCalculate) {
    EXPECT_EQ(Json::parse(gridlens({"occupancy", "--device", "h200", "--block", "256", "--registers", "65", "--shared",
                                    "0", "--json"})
                              .output),
              Json::parse(R"({"blocks_per_sm": 3, "limited_by": ["registers"]})"));
    EXPECT_EQ(Json::parse(
                  gridlens({"occupancy", "--device", "8800gtx", "--block", "32x32", "--json"}).output)["blocks_per_sm"],
              0);
    EXPECT_TRUE(mentions(gridlens({"devices"}).output, {"8800gtx", "toy", "rtx5090"}));
    EXPECT_TRUE(mentions(gridlens({"examples"}).output, {"hello", "mandelbrot", "Find the bug"}));
    EXPECT_TRUE(mentions(gridlens({"doctor"}).output, {"yes  Examples", "yes  OpenGL", "yes  nvcc", "yes  Programs"}));
}

}  // namespace
}  // namespace gridlens::test
