#include <algorithm>

#include "capture/archive.hpp"
#include "data/image.hpp"
#include "data/npy.hpp"
#include "promises/promise.hpp"

namespace gridlens::test {
namespace {

using PromisedRun = Promise;

TEST_F(PromisedRun, OptionsShapeTheLaunch) {
    for (const auto& [words, pattern] : std::map<std::string, std::string>{
             {"scale", R"({"launch": {"grid": [5, 4, 1], "block": [16, 16, 1], "fitted_to": "in"}, "device": "H200"})"},
             {"hello --grid 3 --block 2", R"({"launch": {"grid": [3, 1, 1], "block": [2, 1, 1]}})"},
             {"hello --grid 2,3,4 --block 4,3,2", R"({"launch": {"grid": [2, 3, 4], "block": [4, 3, 2]}})"},
             {"hello --grid 5x4 --block 2x3", R"({"launch": {"grid": [5, 4, 1], "block": [2, 3, 1]}})"},
             {"grid_stride", R"({"launch": {"grid": [4, 1, 1]}})"},
             {"grid_stride --fit", R"({"launch": {"grid": [32, 1, 1]}})"},
             {"scale --shared 40000", R"({"launch": {"shared_bytes": 40000}, "occupancy": {"blocks_per_sm": 5}})"},
             {"scale --device t4", R"({"sms": {"available": 40}, "occupancy": {"blocks_per_sm": 4}})"},
             {"scale --sms 3", R"({"sms": {"available": 3, "used": 3}})"}}) {
        EXPECT_TRUE(holds(run(words_of(words)), pattern)) << words;
    }
}

TEST_F(PromisedRun, KernelChoosesANameAnInstanceOrAnOverload) {
    EXPECT_EQ(run_kernel("floats")["launch"]["kernel"], "floats");
    EXPECT_EQ(run_kernel("generic<short>")["buffers"]["data"]["type"], "i16");
    EXPECT_EQ(run_kernel("_Z10overloadedi")["printf"], "int");
    EXPECT_EQ(run_kernel("_Z10overloadedf")["printf"], "float");
}

TEST_F(PromisedRun, HeadersAndPtxAreSourcesAndTheCompilerGetsItsOptions) {
    put("first/a.h", "#define A 100\n");
    put("second/b.h", "#define B 20\n");
    const std::string header = put("k.cuh",
                                   "#include <cstdio>\n#include <a.h>\n#include <b.h>\n"
                                   "__global__ void k() { printf(\"%d\", A + B + C + SET); }\n");
    EXPECT_EQ(run({header, "--block", "1", "-I", file("first"), "-I" + file("second"), "-D", "C=3", "-DSET"})["printf"],
              "124");
    const Archive saved(released("measured.gridlens"), Archive::Mode::read);
    EXPECT_TRUE(holds(run(joined({put("k.ptx", saved.read_text("kernel.ptx"))},
                                 words_of("--arg 0=8x4:f32 --arg 1=8x4:f32 --arg 2=8 --arg 3=3"))),
                      R"({"buffers": {"1": {"written": 24}}})"));
}

TEST_F(PromisedRun, EngineChoosesWhereItRuns) {
    const auto engine = [&](const std::string& options) {
        return Json::parse(output(words_of("run hello --json " + options)))["engine"];
    };
    const std::string best = has_gpu() ? "gpu" : "emulator";
    EXPECT_EQ(engine(""), Json(best));
    EXPECT_EQ(engine("--engine auto"), Json(best));
    EXPECT_EQ(engine("--engine " + best), Json(best));
    for (const char* options : {"--engine emulator", "--device h200", "--sms 4"})
        EXPECT_EQ(engine(options), "emulator") << options;

    variables["CUDA_VISIBLE_DEVICES"] = "-1";
    EXPECT_EQ(engine("--engine auto"), "emulator");
    EXPECT_NE(command({"run", "hello"}).errors, "");
    EXPECT_EQ(command({"run", "hello", "--json"}).errors, "");
    EXPECT_EQ(command({"run", "hello", "--engine", "gpu"}).status, 2);
}

TEST_F(PromisedRun, TheSeedDecidesRandomFillsAndPlacement) {
    const auto seeded = [&](const char* seed) {
        run({"vector_add", "--arg", "a=20000:random", "--block", "32", "--seed", seed, "--no-check", "--dump",
             "a=" + file("a.npy"), "--threads", file("t.csv")});
        return std::pair(read_file(file("a.npy")), read_file(file("t.csv")));
    };
    const auto first = seeded("1"), second = seeded("2");
    EXPECT_TRUE(seeded("1") == first);
    EXPECT_TRUE(first.first != second.first);
    EXPECT_TRUE(first.second != second.second);
}

TEST_F(PromisedRun, TheTimeLimitEndsAKernelSoonerThanTheDefault) {
    run_kernel("floats");  // Compiling is not timed.
    const auto start = std::chrono::steady_clock::now();
    EXPECT_TRUE(holds(run_kernel("endless", {"--arg", "flag=1:zeros", "--time-limit", "0.1"})["findings"],
                      R"([{"kind": "timeout", "severity": "error"}])"));
    EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(10));
}

TEST_F(PromisedRun, NoCheckLeavesTheGuardsAndTheCoverage) {
    const Json unchecked = run({"bug_lost_update", "--no-check"});
    EXPECT_EQ(unchecked["findings"], Json::array());
    EXPECT_FALSE(unchecked.contains("memory"));
    EXPECT_TRUE(holds(run({"bug_no_guard", "--no-check"})["findings"], R"(["#each", {"kind": "out-of-bounds"}])"));
    EXPECT_TRUE(holds(run({"bug_rounded_down", "--no-check"})["findings"], R"([{"kind": "uncovered"}])"));
}

TEST_F(PromisedRun, ExitStatuses) {
    const auto status = [&](const Words& words) {
        return command(joined({"run", "--engine", "emulator"}, words)).status;
    };
    for (const auto& [words, wanted] : std::map<std::string, int>{{"scale", 0},
                                                                  {"bug_lost_update", 1},
                                                                  {"bug_lost_update --fail-on error", 1},
                                                                  {"bug_lost_update --fail-on warning", 1},
                                                                  {"bug_rounded_down", 0},
                                                                  {"bug_rounded_down --fail-on error", 0},
                                                                  {"bug_rounded_down --fail-on warning", 1},
                                                                  {"bug_strided_access --fail-on warning", 0},
                                                                  {"no_such_example", 2},
                                                                  {"scale --block 2048", 2}}) {
        EXPECT_EQ(status(words_of(words)), wanted) << words;
    }
    EXPECT_EQ(status({put("broken.cu", "__global__ void k() { undeclared; }\n")}), 2);

    const Words compared{"vector_add", "--arg", "n=3", "--expect", "c=" + put("right.csv", "1\n2.5\n3\n")};
    EXPECT_EQ(status(compared), 1);
    EXPECT_EQ(status(joined(compared, {"--tolerance", "0.25"})), 1);
    EXPECT_EQ(status(joined(compared, {"--tolerance", "0.5"})), 0);
}

TEST_F(PromisedRun, AnOutputThatCannotBeWrittenCostsNoOther) {
    const ProcessResult result =
        command({"run", "hello", "--json", "--save", file("no/folder.gridlens"), "--threads", file("t.csv")});
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(Json::parse(result.output)["launch"]["threads"], 1);
    EXPECT_EQ(words_of(read_file(file("t.csv"))).size(), 2U);
}

TEST_F(PromisedRun, BuffersWritersAndThreadsAreWritten) {
    const Words launch = words_of("scale --arg in=3x2:iota --grid 1,2 --block 2,1 --sms 1");
    run(joined(launch, {"--dump", "out=" + file("o.npy"), "--dump", "in=" + file("i.csv"), "--writers",
                        "out=" + file("w.npy"), "--threads", file("t.csv")}));
    EXPECT_EQ(numbers_in(file("o.npy")), (Numbers{0, 2, 0, 6, 8, 0}));
    EXPECT_EQ(read_npy_header(file("o.npy")).type, "<f4");
    EXPECT_EQ(read_file(file("i.csv")), "0,1,2\n3,4,5\n");
    EXPECT_EQ(numbers_in(file("w.npy")), (Numbers{0, 1, -1, 2, 3, -1}));
    EXPECT_EQ(read_npy_header(file("w.npy")).type, "<i8");
    for (const char* name : {"o.npy", "w.npy"})
        EXPECT_EQ(read_npy_header(file(name)).shape, (std::vector<std::uint64_t>{2, 3})) << name;
    const Words rows = words_of(read_file(file("t.csv")));
    ASSERT_EQ(rows.size(), 5U);
    EXPECT_TRUE(
        rows[0].starts_with("block_x,block_y,block_z,thread_x,thread_y,thread_z,warp,lane,warp_slot,sm,working"));
    EXPECT_TRUE(rows[4].starts_with("0,1,0,1,0,0,0,1,")) << rows[4];

    run(joined(launch, {"--dump", "out=" + file("o.png")}));
    const Buffer picture = read_image(file("o.png"));
    EXPECT_EQ(picture.layout.extent, (Dim3{3, 2}));
    EXPECT_TRUE(std::ranges::equal(picture.bytes.span<std::uint8_t>(), Numbers{0, 2, 0, 6, 8, 0}));
}

}  // namespace
}  // namespace gridlens::test
