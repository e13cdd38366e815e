// Where a kernel's registers come from: its example, the machine's assembler, or an estimate.
#include <algorithm>

#include "cli/command.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "machine/machine.hpp"
#include "ptx/estimate.hpp"
#include "ptx/parse.hpp"
#include "ptx/shipped.hpp"
#include "ptx/versions.hpp"
#include "setup/examples.hpp"
#include "toolchain/nvcc.hpp"

namespace gridlens::test {
namespace {

constexpr const char* two_kernels = R"(
    extern "C" __global__ void first(float* out) { __shared__ float tile[100]; tile[threadIdx.x % 100] = out[0];
                                                   __syncthreads(); out[threadIdx.x] = tile[out[1] > 0]; }
    extern "C" __global__ void greedy(float* out, int n) {
        float kept[100];
        for (int i = 0; i < 100; ++i) kept[i] = out[i * n + threadIdx.x];
        __syncthreads();
        for (int i = 0; i < 100; ++i) out[i * n + threadIdx.x] = kept[99 - i];
    })";

class Resources : public Machine {
protected:
    void SetUp() override {
        write_file(file("two.ptx"), ptx_of(two_kernels));
        variables["XDG_CACHE_HOME"] = file("cache");
    }

    /// A toolkit whose ptxas claims that release, notes its arguments and hands them to the real one.
    void use_toolkit(const std::string& release) {
        write_file(file("ptxas"),
                   fmt::format("#!/bin/sh\n[ \"$1\" != --version ] || exec echo 'release {}, V'\n"
                               "echo \"$*\" >>'{}'\nexec '{}' \"$@\"\n",
                               release, file("assembled"), toolchain::nvcc_path().replace_filename("ptxas").string()));
        fs::permissions(file("ptxas"), fs::perms::owner_all);
        write_file(file("nvcc"), "");
        write_file(file("assembled"), "");
        variables["GRIDLENS_NVCC"] = file("nvcc");
    }

    Json run(Words words) const {
        words.insert(words.begin(), {"run", "--json", "--engine", "emulator"});
        const ProcessResult result = gridlens(words);
        EXPECT_LT(result.status, 2) << result.errors;
        return Json::parse(result.output);
    }
};

TEST_F(Resources, OnlyAKernelThatIsShownIsAssembledAndOnlyOnce) {
    use_toolkit("13.0");
    EXPECT_FALSE(run({"matmul_tiled", "--device", "t4"})["kernel"].contains("registers_estimated"));
    EXPECT_TRUE(refused({"run", file("two.ptx"), "--engine", "emulator"}, {"2 kernels"}));
    EXPECT_EQ(read_file(file("assembled")), "");

    for (const char* block : {"32", "64"})
        EXPECT_FALSE(
            run({file("two.ptx"), "--kernel", "first", "--block", block})["kernel"].contains("registers_estimated"));
    const std::string assembled = read_file(file("assembled"));
    EXPECT_EQ(std::ranges::count(assembled, '\n'), 1);
    EXPECT_TRUE(mentions(assembled, {"--entry=first", "sm_90"}));
}

TEST_F(Resources, AnOlderToolkitCountsForTheNewestChipThatItKnows) {
    use_toolkit("12.9");
    EXPECT_FALSE(
        run({file("two.ptx"), "--kernel", "first", "--device", "rtx5090"})["kernel"].contains("registers_estimated"));
    EXPECT_TRUE(mentions(read_file(file("assembled")), {"sm_120"}));
    use_toolkit("12.4");
    EXPECT_EQ(run({file("two.ptx"), "--kernel", "first", "--device", "rtx5090"})["kernel"]["registers_estimated"],
              true);
    EXPECT_TRUE(mentions(read_file(file("assembled")), {"sm_90"}));
}

TEST_F(Resources, PtxForAChipWithNoPresetIsCountedForThatChip) {
    std::string text = read_file(file("two.ptx"));
    write_file(file("rare.ptx"), text.replace(text.find("sm_90"), 5, "sm_88"));
    EXPECT_FALSE(
        run({file("rare.ptx"), "--kernel", "first", "--device", "t4"})["kernel"].contains("registers_estimated"));
}

TEST_F(Resources, WithoutAnAssemblerTheyAreEstimatedAndSaidToBe) {
    const Json counted = run({file("two.ptx"), "--kernel", "first"});
    variables["GRIDLENS_NVCC"] = "/none";
    const Json estimated = run({file("two.ptx"), "--kernel", "first", "--save", file("saved.gridlens")});
    EXPECT_EQ(estimated["kernel"]["registers_estimated"], true);
    EXPECT_EQ(estimated["kernel"]["static_shared_bytes"], 400);
    EXPECT_EQ(estimated["occupancy"], counted["occupancy"]);
    EXPECT_TRUE(mentions(gridlens({"run", file("two.ptx"), "--kernel", "first", "--engine", "emulator"}).output,
                         {"an estimate"}));
    EXPECT_EQ(run({file("saved.gridlens")})["kernel"], estimated["kernel"]);
}

TEST_F(Resources, AnEstimateRefusesNoLaunch) {
    const Words greedy{file("two.ptx"), "--kernel", "greedy", "--arg", "0=102400", "--arg", "1=1024", "--grid", "1"};
    const auto with_block = [&](const char* block) {
        Words words = greedy;
        words.insert(words.end(), {"--block", block});
        return words;
    };
    EXPECT_GT(run(with_block("32"))["kernel"]["registers"], 64);
    variables["GRIDLENS_NVCC"] = "/none";
    EXPECT_GT(run(with_block("32"))["kernel"]["registers"], 64);
    EXPECT_EQ(run(with_block("1024"))["kernel"]["registers"], 64);
}

TEST_F(Resources, BadPtxIsRefusedWithOrWithoutAnAssembler) {
    std::string text = read_file(file("two.ptx"));
    write_file(file("bad.ptx"), text.replace(text.find("ret;"), 3, "rte"));
    const Words words{"run", file("bad.ptx"), "--kernel", "first", "--engine", "emulator"};
    EXPECT_TRUE(refused(words, {"does not assemble", "rte"}));
    variables["GRIDLENS_NVCC"] = "/none";
    EXPECT_TRUE(refused(words, {"rte"}));
}

TEST(ShippedExamples, HaveTheAssemblersCountsAndAnEstimateComesNear) {
    const std::vector<Device> devices = device_presets();
    std::size_t turn = 0;
    for (const Example& example : examples()) {
        SCOPED_TRACE(example.name);
        // Each has a count for every preset; one preset in turn is asked of the assembler again.
        const Device& asked = devices.at(turn++ % devices.size());
        for (const Device& device : devices) {
            if (example.defaults.cluster && device.major < 9) continue;
            CompiledSource source{.name = example.name, .architecture = ptx::architecture_for(device)};
            ASSERT_TRUE(read_shipped(source)) << "run scripts/examples";
            ASSERT_FALSE(source.shipped_resources.empty()) << device.id;
            if (device != asked) continue;
            const ptx::Module module = ptx::parse(source.ptx);
            for (const auto& [entry, shipped] : source.shipped_resources) {
                KernelResources counted = toolchain::resources_of(source.ptx, entry, source.architecture).value();
                counted.frames.clear();  // No example recurses, so none needs them.
                EXPECT_EQ(counted, shipped);
                const KernelResources estimate = ptx::estimate_resources(module, *module.find(entry));
                EXPECT_EQ(estimate.shared_bytes, shipped.shared_bytes);
                EXPECT_LE(estimate.registers, 2 * shipped.registers);
                EXPECT_GE(2.5 * estimate.registers, shipped.registers);
            }
        }
    }
    EXPECT_GT(turn, devices.size());
}

TEST(PtxVersions, AreLoweredToWhatAReleaseTakes) {
    const std::string text = "// .version 1.0\r\n.version 9.0 // new\r\n.target sm_75\r\n";
    for (const auto& [release, version] : std::map<int, std::string>{
             {12000, "8.0"}, {12040, "8.4"}, {12060, "8.5"}, {12080, "8.7"}, {13000, "9.0"}, {13020, "9.0"}})
        EXPECT_EQ(ptx::within_cuda(text, release),
                  "// .version 1.0\r\n.version " + version + " // new\r\n.target sm_75\r\n");
}

}  // namespace
}  // namespace gridlens::test
