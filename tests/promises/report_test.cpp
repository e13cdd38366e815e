#include "promises/promise.hpp"

// The fields of `gridlens run --json`.
namespace gridlens::test {
namespace {

using PromisedReport = Promise;

TEST_F(PromisedReport, FieldsThatEveryCheckedLaunchHas) {
    const Json result = run(words_of("vector_add --arg n=100 --block 64 --grid 2 --sms 1"));
    EXPECT_TRUE(holds(result, R"({
        "format": 1, "engine": "emulator", "device": "H200", "placement": "modelled",
        "launch": {"kernel": "vector_add", "grid": [2, 1, 1], "block": [64, 1, 1], "blocks": 2, "threads": 128,
                   "warps": 4, "shared_bytes": 0, "duration_ns": "#int"},
        "kernel": {"registers": "#int", "static_shared_bytes": 0},
        "arguments": [{"name": "a", "type": "const float*", "value": "100:iota", "buffer": true}, {}, {},
                      {"name": "n", "type": "int", "value": "100", "guessed": false, "buffer": false, "variable": false}],
        "threads": {"working": 100, "idle": 28, "not_writing": 0}, "warps": {"full": 3, "partial": 1, "idle": 0},
        "occupancy": {"blocks_per_sm": 32, "limited_by": ["#each", "#text"]}, "sms": {"available": 1, "used": 1},
        "buffers": {"a": {"written": 0, "unwritten": 100},
                    "c": {"elements": 100, "written": 100, "unwritten": 0, "multiply_written": 0, "type": "f32",
                          "size": [100, 1, 1], "channels": 1, "planar": false}},
        "memory": {"global_load_sectors": 26, "global_store_sectors": 13, "shared_load_conflicts": 0,
                   "shared_store_conflicts": 0},
        "lines": ["#each", {"line": "#int", "warp_steps": "#int", "active_lanes": "#int",
                            "global_loads": {"accesses": "#int", "cost": "#int", "fewest": "#int"},
                            "global_stores": {"accesses": "#int", "cost": "#int", "fewest": "#int"},
                            "shared_loads": {"accesses": "#int", "cost": "#int", "fewest": "#int"},
                            "shared_stores": {"accesses": "#int", "cost": "#int", "fewest": "#int"}}],
        "findings": [], "verdict": "#text", "printf": ""})"));
    EXPECT_TRUE(result["remarks"].is_array());
    EXPECT_FALSE(result.contains("blocks_checked"));
}

TEST_F(PromisedReport, FieldsThatDependOnTheKernel) {
    for (const auto& [words, pattern] : std::map<std::string, std::string>{
             {"hello", R"json({"printf": "Hello from block (0, 0, 0), thread (0, 0, 0)\n"})json"},
             {"reduction --arg in=256:iota", R"({"threads": {"working": 256, "not_writing": 255}})"},
             {"bug_bank_conflict --arg in=32x32", R"({
                 "kernel": {"static_shared_bytes": 4096},
                 "memory": {"shared_load_conflicts": 992, "shared_store_conflicts": 0},
                 "findings": [{"kind": "bank-conflict", "severity": "note"}]})"},
             {"scale --grid 4,3",
              R"({"findings": [{"kind": "uncovered", "severity": "warning", "buffer": "out"}]})"}}) {
        EXPECT_TRUE(holds(run(words_of(words)), pattern)) << words;
    }
    EXPECT_TRUE(holds(run_kernel("floats"), R"({"arguments": [{"guessed": true}], "remarks": ["#each", "#text"]})"));
    EXPECT_TRUE(holds(run_kernel("globals")["arguments"], R"(["#each", {"variable": true}])"));
}

TEST_F(PromisedReport, FieldsOfAComparison) {
    EXPECT_TRUE(holds(run({"vector_add", "--arg", "n=3", "--expect", "c=" + put("right.csv", "1\n7\n3\n")}), R"({
        "buffers": {"c": {"differing": 1}},
        "findings": [{"kind": "wrong-result", "severity": "error", "line": 6, "count": 1, "block": [0, 0, 0],
                      "thread": [1, 0, 0], "message": "#text", "buffer": "c", "element": 1}]})"));
}

TEST_F(PromisedReport, FieldsThatTellOfALimit) {
    EXPECT_EQ(run_kernel("flood", {"--no-check"})["printf_calls_dropped"], 5000 - (16 << 20) / 4096);
    const Json cut_short = run(words_of("blur --arg in=3200x3200:ones --time-limit 0.5"));
    ASSERT_TRUE(holds(cut_short, R"({"blocks_checked": "#int"})"));
    EXPECT_LT(cut_short["blocks_checked"], cut_short["launch"]["blocks"]);
}

}  // namespace
}  // namespace gridlens::test
