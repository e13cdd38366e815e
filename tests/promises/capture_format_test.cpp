#include "capture/archive.hpp"
#include "data/npy.hpp"
#include "promises/promise.hpp"

// What --save writes, as a script reads it with NumPy and docs/capture-format.md.
namespace gridlens::test {
namespace {

class PromisedCapture : public Promise {
protected:
    [[nodiscard]] Archive saved(const Words& words) const {
        run(joined(words, {"--save", file("a.gridlens")}));
        return {file("a.gridlens"), Archive::Mode::read};
    }

    [[nodiscard]] Numbers array(const Archive& archive, const Archive::Entry& entry) const {
        const std::string npy = put("entry.npy", archive.read_text(entry.name + ".npy"));
        EXPECT_EQ(read_npy_header(npy).type, entry.type) << entry.name;
        EXPECT_EQ(read_npy_header(npy).shape, entry.shape) << entry.name;
        return numbers_in(npy);
    }
};

TEST_F(PromisedCapture, TheManifestAndTheBuffers) {
    const Archive archive = saved(joined(words_of("scale --arg in=3x2:iota --block 2,1 --show in --device toy"),
                                         {"--expect", "out=" + put("right.csv", "0,2,4\n6,9,10\n")}));
    const Json manifest = archive.read_json("manifest.json");
    EXPECT_TRUE(holds(manifest, R"({
        "format": "#int", "engine": "emulator", "device": {"id": "toy", "sms": 2},
        "kernel": {"name": "scale", "entry": "_Z5scalePKfPfiif", "source_name": "scale", "registers": "#int",
                   "static_shared_bytes": 0, "fitted_to": "in", "shown": "in",
                   "arguments": ["#each", {"name": "#text", "type": "#text", "value": "#text", "buffer": "#bool",
                                           "variable": "#bool", "guessed": "#bool"}]},
        "launch": {"grid": [2, 2, 1], "block": [2, 1, 1], "shared_bytes": 0},
        "run_blocks_per_sm": 2, "timer_step_ns": "#int", "faults": [], "printf_calls_dropped": 0,
        "buffers": [{"name": "in", "address": "#int", "written": false, "reads": true,
                     "layout": {"type": "f32", "size": [3, 2, 1], "channels": 1, "planar": false}},
                    {"name": "out", "written": true, "reads": false, "compared_with": "#text"}],
        "analysis": {"findings": ["#each", {"kind": "#text", "line": "#int"}],
                     "memory": {"global_loads": {"accesses": 4, "cost": 4, "fewest": 4}, "global_stores": {},
                                "shared_loads": {}, "shared_stores": {}},
                     "lines": ["#each", ["#int", {"warp_steps": "#int", "active_lanes": "#int", "global_loads": {}}]]}})"));
    EXPECT_TRUE(manifest.at("remarks").is_array() && manifest.at("analysis").at("remarks").is_array());
    EXPECT_TRUE(mentions(archive.read_text("source.cu"), {"__global__ void scale("}));
    EXPECT_TRUE(mentions(archive.read_text("kernel.ptx"), {".entry _Z5scalePKfPfiif"}));
    EXPECT_EQ(array(archive, {"in/before", "<f4", {2, 3}}), (Numbers{0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(array(archive, {"in/reads", "<u4", {2, 3}}), Numbers(6, 1));
    EXPECT_EQ(array(archive, {"out/before", "<f4", {2, 3}}), Numbers(6));
    EXPECT_EQ(array(archive, {"out/after", "<f4", {2, 3}}), (Numbers{0, 2, 4, 6, 8, 10}));
    EXPECT_EQ(array(archive, {"out/writers", "<u4", {2, 3}}), (Numbers{1, 2, 3, 5, 6, 7}));
    EXPECT_EQ(array(archive, {"out/differs", "|u1", {2, 3}}), (Numbers{0, 0, 0, 0, 1, 0}));
}

TEST_F(PromisedCapture, TheBitsOfAThreadsRecord) {
    const Archive archive = saved(joined(words_of("hello --grid 2,3,4 --block 5,4,3"), {"--threads", file("t.csv")}));
    const Numbers records = array(archive, {"threads", "<u4", {1440, 4}});
    const Words rows = words_of(read_file(file("t.csv")));
    for (std::uint32_t number = 0; number < 1440; ++number) {
        const Index3 block = Dim3{2, 3, 4}.position(number / 60), thread = Dim3{5, 4, 3}.position(number % 60);
        const auto word = [&](int i) { return static_cast<std::uint32_t>(records.at(4 * number + i)); };
        ASSERT_EQ(word(0), block.x);
        ASSERT_EQ(word(1), block.y | block.z << 16);
        ASSERT_EQ(word(2) & 0xfffffff, thread.x | thread.y << 10 | thread.z << 20 | 1 << 26);
        const Json row = Json::parse("[" + rows.at(number + 1) + "]");
        ASSERT_EQ(word(3), number % 60 % 32 | row[8].get<std::uint32_t>() << 8 | row[9].get<std::uint32_t>() << 16);
    }
    const Numbers times = array(archive, {"warps", "<u8", {48, 2}});
    for (int warp = 0; warp < 48; ++warp) EXPECT_LT(times.at(2 * warp), times.at(2 * warp + 1));
    EXPECT_TRUE(mentions(archive.read_text("printf.txt"), {"block (1, 2, 3), thread (4, 3, 2)"}));
}

TEST_F(PromisedCapture, TheBitsOfWritingAndOfCollisions) {
    const Archive archive =
        saved({test_file("cases/lost_update.cu"), "--grid", "2", "--block", "1", "--arg", "sums=1"});
    EXPECT_EQ(static_cast<std::uint32_t>(array(archive, {"sums/writers", "<u4", {1}}).at(0)) >> 30, 3U);
    EXPECT_EQ(static_cast<std::uint32_t>(array(archive, {"threads", "<u4", {2, 4}}).at(2)) >> 26 & 3, 3U);
}

TEST_F(PromisedCapture, Bf16IsStoredAsItsBits) {
    const Archive archive =
        saved({test_file("promises/kernels.cu"), "--kernel", "untyped", "--arg", "data=2:ones:bf16"});
    EXPECT_EQ(array(archive, {"data/before", "<u2", {2}}), Numbers(2, 0x3f80));
}

TEST_F(PromisedCapture, AHandoutKeepsTheFaultsAndNotTheCode) {
    const Archive archive = saved({"bug_no_guard", "--handout"});
    EXPECT_EQ(archive.read_text("source.cu") + archive.read_text("kernel.ptx"), "");
    EXPECT_TRUE(holds(archive.read_json("manifest.json")["faults"], R"(["#each", {
        "kind": "out-of-bounds", "severity": "error", "line": "#int", "count": "#int", "message": "#text",
        "block": ["#int", "#int", "#int"], "thread": ["#int", "#int", "#int"], "buffer": "#text", "element": "#int"}])"));
}

}  // namespace
}  // namespace gridlens::test
