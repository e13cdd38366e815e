#include "machine.hpp"
#include "support/kernels.hpp"
#include "toolchain/nvcc.hpp"

// What of other toolkits can be tried with this one. scripts/check-toolkits tries the real ones.
namespace gridlens::test {
namespace {

class Toolkit : public Machine {
protected:
    [[nodiscard]] std::string output_of(const std::string& name, std::vector<std::string> options) const {
        options.insert(options.begin(), {"program", test_file("programs/" + name + ".cu"), "--engine", "emulator"});
        const ProcessResult result = gridlens(options);
        EXPECT_LT(result.status, 2) << result.errors;
        return result.output;
    }

    /// The real compiler, whose PTX then names that release as its maker.
    void claim_release(const char* release) {
        write_file(file("nvcc"), R"(#!/bin/sh
            "$REAL_NVCC" "$@" || exit
            while [ "$1" != -o ]; do shift; done
            case $2 in *.ptx) sed -i "s/tools, release [0-9.]*/tools, release $RELEASE/" "$2";; esac)");
        fs::permissions(file("nvcc"), fs::perms::owner_all);
        variables = {{"REAL_NVCC", toolchain::nvcc_path()}, {"GRIDLENS_NVCC", file("nvcc")}, {"RELEASE", release}};
    }

    static std::string answer(const std::string& name) { return read_file(test_file("programs/" + name + ".out")); }
};

TEST_F(Toolkit, TheCallsAndPropertiesOfCuda12AreAnswered) {
    EXPECT_EQ(output_of("toolkits/cuda_12", {"--device", "t4"}), answer("toolkits/cuda_12"));
}

TEST_F(Toolkit, OfCuda12GivesItsOwnErrorForAnImpossibleShape) {
    claim_release("12.4");
    EXPECT_EQ(output_of("error_codes", {}), answer("cuda-12/error_codes"));
}

TEST_F(Toolkit, OfAnotherMajorVersionIsNotGivenPropertiesThatMayNotFit) {
    claim_release("11.8");
    const ProcessResult result = gridlens({"program", test_file("programs/query.cu"), "--engine", "emulator"});
    EXPECT_NE(result.status, 0);
    EXPECT_TRUE(mentions(result.errors, {"cudaDeviceProp", "of CUDA 11", "GRIDLENS_NVCC"}));
}

TEST_F(Toolkit, AStreamForEachThreadChangesNothing) {
    EXPECT_EQ(output_of("streams", {"-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM"}), answer("streams"));
}

TEST_F(Toolkit, ErrorsHaveTheRealRuntimesNamesAndWords) {
    const ProcessResult built =
        toolchain::run_nvcc({test_file("programs/toolkits/error_words.cu"), "-o", file("real")});
    ASSERT_EQ(built.status, 0) << built.errors;
    const std::string real = run_process({file("real")}).output;
    EXPECT_TRUE(mentions(real, {"\n700 cudaErrorIllegalAddress: an illegal memory access"}));
    EXPECT_EQ(output_of("toolkits/error_words", {}), real);
}

}  // namespace
}  // namespace gridlens::test
