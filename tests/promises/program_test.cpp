#include "capture/archive.hpp"
#include "promises/promise.hpp"

// `gridlens program`: its options, its report and its recording.
namespace gridlens::test {
namespace {

class PromisedProgram : public Promise {
protected:
    /// Runs promises/program, whose kernel is launched five times and adds 107 each time.
    [[nodiscard]] ProcessResult program(const Words& options) const {
        const std::filesystem::path folder = test_file("promises/program");
        return command(joined(
            {"program", folder / "main.cu", folder / "status.cpp", "-I", folder / "include", "-D", "STEP=7"}, options));
    }

    /// The JSON report on the emulator, of a run that must end with that status.
    [[nodiscard]] Json reported(int status, const Words& options) const {
        const ProcessResult result = program(joined({"--json", "--engine", "emulator"}, options));
        EXPECT_EQ(result.status, status) << result.errors;
        return Json::parse(result.errors);
    }
};

TEST_F(PromisedProgram, ItsOutputAndItsStatusPassThrough) {
    const ProcessResult result = program({"--engine", "auto", "--", "7"});
    EXPECT_EQ(result.output, "535\n");
    EXPECT_EQ(result.status, 7);
    EXPECT_TRUE(mentions(result.errors, {"cudaMalloc", has_gpu() ? "measured" : "modelled"}));
    EXPECT_EQ(command({"program", file("absent.cu")}).status, 2);
    variables["CUDA_VISIBLE_DEVICES"] = "-1";
    EXPECT_EQ(program({"--engine", "gpu"}).status, 2);
}

TEST_F(PromisedProgram, TheReportAndTheSavedLaunches) {
    Json result = reported(0, {"--fail-on", "error", "--save", file("run.gridlens"), "--", "short-copy"});
    EXPECT_TRUE(holds(result, R"({
        "format": 1, "engine": "emulator", "device": "H200", "placement": "modelled", "status": 0, "launches": 5,
        "moved_to_emulator": 0, "remarks": ["#each", "#text"],
        "events": ["#each", {"name": "#text", "detail": "#text", "file": "main.cu", "line": "#int", "count": "#int",
                             "failed": false}],
        "findings": [{"kind": "short-copy", "severity": "warning", "file": "main.cu", "line": 19, "count": 1,
                      "message": "#text"}],
        "captures": [{"number": 1, "launch": {"kernel": "add"}, "memory": {"global_load_sectors": 32}},
                     {"number": 2}, {"number": 3}]})"));
    EXPECT_TRUE(holds(result["events"][0], R"({"name": "cudaMalloc", "line": 13, "count": 1})"));
    int number = 0;
    for (const char* name : {"run.gridlens", "run-2.gridlens", "run-3.gridlens"}) {
        EXPECT_TRUE(holds_json(result["captures"][number++], run({file(name), "--dump", "data=" + file("d.npy")})));
        EXPECT_EQ(numbers_in(file("d.npy")), Numbers(256, 107 * number));
    }
}

TEST_F(PromisedProgram, OptionsChooseTheModelTheChecksAndAHandout) {
    const Json result =
        reported(1, joined({"--handout", "--record", file("r.gridlens"), "--save", file("s.gridlens")},
                           words_of("--keep 1 --device t4 --sms 3 --no-check --fail-on warning -- short-copy")));
    ASSERT_TRUE(holds(result, R"({"status": 0, "device": "T4", "captures": [{"sms": {"available": 3}}]})"));
    EXPECT_FALSE(result["captures"][0].contains("memory"));
    for (const char* name : {"r.gridlens", "s.gridlens"}) {
        const Archive archive(file(name), Archive::Mode::read);
        EXPECT_EQ(archive.read_text("source.cu") + archive.read_text("kernel.ptx"), "") << name;
    }
    EXPECT_TRUE(holds(Archive(file("r.gridlens"), Archive::Mode::read).read_json("program.json"),
                      R"({"events": ["#each", {"place": {"text": ""}}]})"));
}

/// Each run builds the program anew, so these two also show what the seed does.
TEST_F(PromisedProgram, ItIsStoppedAtALimitAndItsFirstLaunchIsPlacedByTheSeed) {
    const Json result =
        reported(1, joined({"--save", file("1.gridlens")}, words_of("--seed 1 --keep 1 --time-limit 0.5 -- endless")));
    ASSERT_TRUE(holds(result, R"({"captures": [{}, {"number": 6, "findings": [{"kind": "timeout"}]}]})"));
    EXPECT_TRUE(mentions(result["captures"][1]["findings"][0]["message"].get<std::string>(), {"0.5"}));
    EXPECT_TRUE(holds(reported(1, {"--save", file("2.gridlens"), "--seed", "2", "--", "huge"}),
                      R"({"status": null, "stopped_by": "#text"})"));
    const auto records = [&](const char* name) {
        return Archive(file(name), Archive::Mode::read).read_text("threads.npy");
    };
    EXPECT_TRUE(records("1.gridlens") != records("2.gridlens"));
}

TEST_F(PromisedProgram, ARecordingHoldsTheWholeRun) {
    EXPECT_EQ(reported(1, {"--keep", "2", "--record", file("r.gridlens"), "--", "bad-free"})["status"], 0);
    const Archive archive(file("r.gridlens"), Archive::Mode::read);
    EXPECT_TRUE(holds(archive.read_json("program.json"), R"({
        "status": 0, "stopped_by": "", "launches": 5, "remarks": ["#each", "#text"],
        "findings": [{"kind": "bad-free", "severity": "error", "count": 1, "message": "#text",
                      "place": {"file": "main.cu", "line": 22, "text": "#text"}}],
        "events": [{"kind": "allocate", "name": "cudaMalloc", "detail": "#text", "count": 1, "failed": false,
                    "place": {"file": "main.cu", "line": 13, "text": "cudaMalloc(&data, sizeof host);"}},
                   {"kind": "to-device"}, {"kind": "launch", "launch": 1}, {"kind": "launch", "launch": 2},
                   {"kind": "launch", "count": 3}, {"kind": "synchronize"}, {"kind": "to-host"}, {"kind": "on-device"},
                   {"kind": "release"}]})"));
    EXPECT_EQ(archive.read_text("output.txt"), "535\n");
    EXPECT_TRUE(mentions(archive.read_text("capture-2/source.cu"), {"__global__ void add"}));
    run({file("r.gridlens"), "--launch", "2", "--dump", "data=" + file("d.npy")});
    EXPECT_EQ(numbers_in(file("d.npy")), Numbers(256, 214));
}

}  // namespace
}  // namespace gridlens::test
