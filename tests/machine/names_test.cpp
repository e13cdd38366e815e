#include "capture/capture_file.hpp"
#include "machine.hpp"
#include "toolchain/process.hpp"

namespace gridlens::test {
namespace {

/// A shell would make a file called `ran` of this, and printf, fmt or ImGui would change it.
const std::string odd = "-é $(touch ran) `touch ran`;'\"\\ %s%n {0} ###";

class Names : public Machine {
protected:
    void SetUp() override {
        fs::create_directories(file(odd));
        fs::create_directories(file("é $(touch ran)"));
        fs::current_path(file("é $(touch ran)"));
    }
    void TearDown() override {
        fs::current_path(before_);
        for (const fs::path& path : fs::recursive_directory_iterator(folder.path())) EXPECT_NE(path.filename(), "ran");
    }

private:
    fs::path before_ = fs::current_path();
};

TEST_F(Names, FilesFoldersDefinesAndPrintfTextStayText) {
    const std::string stem = file(odd + "/" + odd);
    variables = {{"TMPDIR", file(odd)}, {"XDG_CACHE_HOME", file(odd)}};
    write_file(stem + ".cu", R"(#include <cstdio>
        #include <far.h>
        __global__ void say(float* out) { out[0] = 1; printf("%s|%s %n\n", "%s%n {0}", WORDS); }
        int main() { float* out; cudaMalloc(&out, 4); say<<<1, 1>>>(out); cudaDeviceSynchronize(); })");
    write_file(file(odd + "/far.h"), "");
    write_file(stem + ".csv", "5\n");
    const std::vector<std::string> shared{stem + ".cu", "-I",      file(odd), "-D", "WORDS=\"$(touch ran)\"",
                                          "--engine",   "emulator"};
    const auto command = [&](std::vector<std::string> words) {
        words.insert(words.begin() + 1, shared.begin(), shared.end());
        return gridlens(words);
    };

    const ProcessResult run = command(
        {"run", "--block", "1", "--arg", "out=" + stem + ".csv", "--save", stem + ".gridlens", "--png", stem + ".png"});
    EXPECT_TRUE(mentions(run.output, {"%s%n {0}|$(touch ran)"})) << run.errors;
    EXPECT_TRUE(fs::exists(stem + ".png"));
    const auto capture = load_capture(stem + ".gridlens").capture;
    EXPECT_EQ(capture->kernel.source_name, odd + ".cu");
    EXPECT_FALSE(mentions(capture->kernel.ptx, {folder.path().string()}));

    const ProcessResult program = command({"program"});
    EXPECT_TRUE(mentions(program.output, {"%s%n {0}|$(touch ran)"})) << program.errors;
}

TEST_F(Names, MessagesRepeatThemUnchanged) {
    EXPECT_TRUE(refused({"run", "scale", "--kernel=" + odd}, {odd}));
    EXPECT_TRUE(refused({"run", "./" + odd + ".cu"}, {odd}));
    EXPECT_TRUE(refused({"run", "scale", "--show=" + odd}, {odd}));
    EXPECT_TRUE(refused({"run", own_kernel(), "--kernel", "mine<$(touch ran)>"}, {"does not compile"}));
}

TEST_F(Names, AnNvccInAFolderThatAShellWouldExpandIsNotStarted) {
    write_file(file(odd + "/nvcc"), "");
    variables["GRIDLENS_NVCC"] = file(odd + "/nvcc");
    EXPECT_TRUE(refused({"run", own_kernel()}, {"shell", odd, "move it"}));
}

TEST_F(Names, TheCurrentFolderDoesNotReachNvcc) {
    fs::current_path(file(odd));
    const ProcessResult result = gridlens({"run", own_kernel()});
    EXPECT_EQ(result.status, 0) << result.errors;
}

TEST_F(Names, ANameThatIsNotUtf8StillGetsAReportAndACapture) {
    const std::string kernel = own_kernel("caf\xE9\n.cu");
    const ProcessResult result = gridlens({"run", kernel, "--json", "--save", "caf\xE9.gridlens"});
    EXPECT_TRUE(mentions(result.output, {"\"mine\""})) << result.errors;
    EXPECT_EQ(load_capture("caf\xE9.gridlens").capture->kernel.name, "mine");
}

}  // namespace
}  // namespace gridlens::test
