#include "cli/command.hpp"
#include "data/image.hpp"

namespace gridlens::test {
namespace {

class InsideABlock : public testing::Test {
protected:
    [[nodiscard]] std::string file(const std::string& name) const { return folder_.path() / name; }

    [[nodiscard]] Json phases(Words words) const {
        words.insert(words.end(), {"--phases", file("phases.json")});
        static_cast<void>(report(words));
        return Json::parse(read_file(file("phases.json")));
    }

private:
    TemporaryDirectory folder_;
};

TEST_F(InsideABlock, PhasesHaveDeclaredShapesAndNullForWhatIsUnsetOrOutOfScope) {
    write_file(file("k.cu"), R"(__device__ int twice(int v) { return 2 * v; }
__global__ void k(int* out) {
    __shared__ int tile[2][3];
    int t = threadIdx.x;
    if (t < 2) {
        int inner = twice(t + blockIdx.x);
        tile[t][1] = inner;
    }
    __syncthreads();
    double half = tile[t % 2][1] / 4.0;
    out[blockIdx.x * 4 + t] = half;
})");
    const Json result = phases({file("k.cu"), "--grid", "2", "--block", "4", "--select", "block 1"});
    EXPECT_EQ(result["block"], Json::parse("[1, 0, 0]"));
    ASSERT_EQ(result["phases"].size(), 2U);
    const Json &first = result["phases"][0], &last = result["phases"][1];
    EXPECT_EQ(first["line"], 9);
    EXPECT_EQ(first["shared"]["tile"], Json::parse(R"({"shape": [2, 3], "values": [null, 2, null, null, 4, null]})"));
    EXPECT_EQ(first["variables"]["t"], Json::parse("[0, 1, 2, 3]"));
    for (const char* name : {"inner", "half"})
        EXPECT_EQ(first["variables"][name], Json::parse("[null, null, null, null]")) << name;
    EXPECT_EQ(last["variables"]["half"], Json::parse("[0.5, 1, 0.5, 1]"));
}

TEST_F(InsideABlock, ACaptureHasTheSamePhasesAndAHandoutNone) {
    const Json direct = phases({"matmul_tiled", "--select", "block 3,1", "--save", file("m.gridlens")});
    EXPECT_EQ(phases({file("m.gridlens"), "--select", "block 3,1"}), direct);
    static_cast<void>(report({"scan", "--save", file("h.gridlens"), "--handout"}));
    EXPECT_TRUE(refused({"run", file("h.gridlens"), "--phases", file("p.json")}, {"code"}));
    EXPECT_TRUE(refused({"run", "scan", "--select", "sm 0", "--phases", file("p.json")}, {"needs a block"}));
}

TEST_F(InsideABlock, AnSvgHasItsTextAsText) {
    static_cast<void>(report({"matmul_tiled", "--view", "block", "--title", "a < b & \"c\"", "--svg", file("f.svg")}));
    EXPECT_TRUE(
        mentions(read_file(file("f.svg")), {"<svg", ">a &#60; b &#38; ", ">a_tile</text>", "modelled", "</svg>"}));
}

TEST_F(InsideABlock, WhatTheAssemblerRefusesIsNamedByItsLineOfTheSource) {
    write_file(file("k.cu"),
               "__global__ void k(int* out) {\n    int v;\n    asm(\"frob.u32 %0;\" : \"=r\"(v));\n    *out = v;\n}");
    const ProcessResult result = gridlens({"run", file("k.cu"), "--engine", "emulator"});
    EXPECT_TRUE(mentions(result.errors, {"k.cu(3): error", "frob"}));
    EXPECT_EQ(result.errors.find(", line "), std::string::npos) << result.errors;
}

TEST_F(InsideABlock, APictureIsGivenInColourOnlyToAKernelThatReadsItSo) {
    write_file(file("k.cu"), R"(
__global__ void to_grey(unsigned char* out, unsigned char* in, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    int i = row * width + col;
    if (col < width && row < height) out[i] = 0.21f * in[3 * i] + 0.71f * in[3 * i + 1] + 0.07f * in[3 * i + 2];
}
__global__ void invert(unsigned char* out, unsigned char* in, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) out[row * width + col] = 255 - in[row * width + col];
})");
    for (const auto& [kernel, channels] : {std::pair("to_grey", 3U), {"invert", 1U}}) {
        const Json result =
            report({file("k.cu"), "--kernel", kernel, "--arg", "in=" + test_file("data/files/progressive.jpg").string(),
                    "--dump", "in=" + file("in.png")});
        for (const Json& finding : result["findings"]) EXPECT_NE(finding["kind"], "out-of-bounds");
        EXPECT_EQ(read_image(file("in.png")).layout.channels, channels) << kernel;
    }
}

}  // namespace
}  // namespace gridlens::test
