#include "core/json.hpp"
#include "engine/gpu_engine.hpp"
#include "engine/toolchain.hpp"
#include "machine.hpp"
#include "support/kernels.hpp"
#include "toolchain/nvcc.hpp"

// What gridlens gives drivers of each age. driver/mock.hpp has the rules that they keep.
namespace gridlens::test {
namespace {

class MockDriver : public Machine {
protected:
    void install(const char* version) {
        use_mock_driver(version, "0");
        variables["MOCK_CUDA_FOLDER"] = folder.path();
        variables["MOCK_CUDA_PTXAS"] = fs::canonical(toolchain::nvcc_path()).replace_filename("ptxas");
    }

    void remove_toolkit() { variables["GRIDLENS_NVCC"] = file("absent"); }

    static std::vector<std::string> on_gpu(const std::string& source) {
        return {"run", source, "--engine", "gpu", "--no-check", "--json"};
    }

    /// The journal of a run that the driver carried out and had nothing against.
    [[nodiscard]] std::string journal_of(const std::vector<std::string>& words) const {
        const ProcessResult result = gridlens(words);
        EXPECT_EQ(result.status, 0) << result.errors;
        const Json report = Json::parse(result.output);
        EXPECT_EQ(report["engine"], "gpu");
        EXPECT_EQ(report["device"], "Mock");
        const std::string journal = read_file(file("journal"));
        EXPECT_FALSE(mentions(journal, {"refused"})) << journal;
        return journal;
    }

    [[nodiscard]] std::string bare_ptx(const std::string& target, const std::string& body) const {
        write_file(file("bare.ptx"), ".version 9.0\n.target " + target +
                                         "\n.address_size 64\n.visible .entry bare()\n{\n" + body + "\nret;\n}\n");
        return file("bare.ptx");
    }

    /// A process loads its driver once, so a test that calls the engine itself starts again with the mock.
    [[nodiscard]] bool ran_in_own_process() const {
        if (!environment_variable("MOCK_CUDA_FOLDER").empty()) return false;
        const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
        const ProcessResult result = run_process({executable_path(), "--gtest_filter=MockDriver." + name}, {},
                                                 std::chrono::minutes(5), variables);
        EXPECT_TRUE(mentions(result.output, {"[  PASSED  ] 1 test"})) << result.errors;
        return true;
    }
};

struct OldDriver {
    const char *version, *ptx;
};

class Cuda12Driver : public MockDriver, public testing::WithParamInterface<OldDriver> {};

TEST_P(Cuda12Driver, CompilesPtxOfItsOwnVersionAndLaunchesIt) {
    install(GetParam().version);
    const std::string compiled = std::string("compiled PTX ") + GetParam().ptx;
    EXPECT_TRUE(mentions(journal_of(on_gpu("scale")),
                         {compiled + "\n", ": watch_timer", compiled + " within 64 registers\n",
                          "launched with probes 5x4x1 blocks of 16x16x1", ": count_blocks", ": fold"}));
}

INSTANTIATE_TEST_SUITE_P(Each, Cuda12Driver,
                         testing::Values(OldDriver{"12000", "8.0"}, OldDriver{"12020", "8.2"},
                                         OldDriver{"12040", "8.4"}, OldDriver{"12060", "8.5"},
                                         OldDriver{"12080", "8.7"}),
                         [](const auto& each) { return each.param.version; });

TEST_F(MockDriver, OfCuda13GetsTheAssemblersCubins) {
    install("13000");
    const std::string journal = journal_of(on_gpu("scale"));
    EXPECT_TRUE(mentions(journal, {"loaded a cubin of CUDA 13", "launched with probes 5x4x1 blocks of 16x16x1"}));
    EXPECT_FALSE(mentions(journal, {"compiled PTX"}));
}

TEST_F(MockDriver, ThatRefusesTheCubinsGetsPtx) {
    install("13000");
    variables["MOCK_CUDA_LACKS"] = "cubins";
    EXPECT_TRUE(mentions(journal_of(on_gpu("scale")), {"compiled PTX 9.0 within", "launched with probes"}));
}

TEST_F(MockDriver, TakesAUsersKernelFromANewerNvcc) {
    install("12020");
    std::vector<std::string> words = on_gpu(own_kernel());
    words.insert(words.end(), {"--block", "32", "--arg", "out=96"});
    EXPECT_TRUE(
        mentions(journal_of(words), {"compiled PTX 8.2 within", "with probes 3x1x1 blocks of 32x1x1: _Z4mine"}));
}

TEST_F(MockDriver, CompilesEverythingWhereThereIsNoToolkit) {
    install("13000");
    remove_toolkit();
    const std::string journal = journal_of(on_gpu("scale"));
    EXPECT_TRUE(mentions(journal, {"compiled PTX 9.0 within", "launched with probes"}));
    EXPECT_FALSE(mentions(journal, {"cubin"}));
}

TEST_F(MockDriver, CountsAKernelsRegistersWithoutManagedMemory) {
    install("12040");
    if (ran_in_own_process()) return;
    const std::string ptx =
        toolchain::compile(
            {.path = "/mine.cu",
             .source = "__managed__ int total; __global__ void mine(int* out) { atomicAdd(out, total); }"})
            .ptx;
    ASSERT_TRUE(mentions(ptx, {".managed", "inlined_at"}));
    const auto engine = gpu::GpuEngine::open();
    EXPECT_EQ(engine->resources_of(ptx, "_Z4minePi"), toolchain::resources_of(ptx, "_Z4minePi", 75));
    const std::string given = read_file(environment_variable("MOCK_CUDA_FOLDER") + "/jit.ptx");
    for (const char* harmful : {".managed", "inlined_at"}) EXPECT_FALSE(mentions(given, {harmful})) << harmful;
    EXPECT_TRUE(refuses([&] { return engine->resources_of(ptx, "other"); }, {"no kernel other"}));
}

TEST_F(MockDriver, ServesAnyThreadThatReadsOrFreesACapture) {
    install("13000");
    if (ran_in_own_process()) return;
    const Job job = make_job(toolchain::compile({.path = "/mine.cu", .source = read_file(own_kernel())}).ptx,
                             {{1}, {2}}, {buffer("out", {Scalar::i32, {2}})});
    Progress progress;
    std::optional<Capture> capture = gpu::GpuEngine::open()->run(job, progress);
    std::jthread([&] { EXPECT_EQ(capture->threads.all().size(), 2); }).join();
    std::jthread([&] { capture.reset(); }).join();
    EXPECT_FALSE(mentions(read_file(environment_variable("MOCK_CUDA_FOLDER") + "/journal"), {"refused"}));
}

TEST_F(MockDriver, ThatIsTooOldForAnInstructionIsNamed) {
    // 128-bit registers came with PTX 8.3.
    const std::string ptx = bare_ptx("sm_75", ".reg .b64 %a;\n.reg .b128 %q;\nmov.b64 %a, 1;\nmov.b128 %q, {%a, %a};");
    install("12020");
    EXPECT_TRUE(refused(on_gpu(ptx), {"supports CUDA 12.2", "update the driver", "b128", "8.3"}));
    install("12040");
    EXPECT_TRUE(mentions(journal_of(on_gpu(ptx)), {"launched with probes"}));
}

TEST_F(MockDriver, GivesItsCompilersWordsForBadPtx) {
    install("13000");
    remove_toolkit();
    EXPECT_TRUE(refused(on_gpu(bare_ptx("sm_75", ".reg .b32 %r;\nadd.u32 %r, %r;")), {"does not assemble:", "'add'"}));
}

TEST_F(MockDriver, IsNotGivenPtxForANewerGpu) {
    install("12040");
    remove_toolkit();
    EXPECT_TRUE(refused(on_gpu(bare_ptx("sm_90", "")), {"is for sm_90", "compute capability 7.5", "-arch=sm_75"}));
}

TEST_F(MockDriver, WithoutMemoryPoolsStillRuns) {
    install("13000");
    variables["MOCK_CUDA_LACKS"] = "pools";
    EXPECT_TRUE(mentions(journal_of(on_gpu("scale")), {"launched with probes"}));
}

TEST_F(MockDriver, ThatLacksAPartLeavesTheEmulator) {
    install("12040");
    for (const auto& [part, cause] :
         {std::pair{"compiler", "cannot compile PTX"}, {"cuLaunchKernel", "has no cuLaunchKernel"}}) {
        variables["MOCK_CUDA_LACKS"] = part;
        EXPECT_TRUE(refused(on_gpu("scale"), {cause, "install"}));
        EXPECT_TRUE(emulates_example()) << part;
    }
}

TEST_F(MockDriver, WithAGpuThatIsTooOldLeavesTheEmulator) {
    install("12040");
    variables["MOCK_CUDA_CAPABILITY"] = "61";
    EXPECT_TRUE(refused(on_gpu("scale"), {"compute capability 6.1", "needs 7.5"}));
    EXPECT_TRUE(emulates_example());
}

TEST_F(MockDriver, AnswersAWholeProgramsQuestions) {
    install("13000");
    const ProcessResult result = gridlens({"program", test_file("programs/toolkits/properties.cu"), "--engine", "gpu"});
    EXPECT_EQ(result.output, read_file(test_file("programs/toolkits/properties.out"))) << result.errors;
}

}  // namespace
}  // namespace gridlens::test
