#include "core/text.hpp"
#include "machine.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/process.hpp"

namespace gridlens::test {
namespace {

TEST_F(Machine, ADriverThatCannotBeUsedIsExplainedAndTheEmulatorGoesOn) {
    struct Driver {
        const char *version, *init, *cause, *advice;
    };
    for (const Driver& driver : {Driver{"0", "100", "no NVIDIA driver", "install driver 525"},
                                 Driver{"11080", "0", "supports CUDA 11.8", "install driver 525"},
                                 Driver{"13000", "100", "finds no GPU", "CUDA_VISIBLE_DEVICES"},
                                 Driver{"13000", "803", "did not start", "restart the machine"},
                                 Driver{"13000", "34", "stub", "LD_LIBRARY_PATH"}}) {
        use_mock_driver(driver.version, driver.init);
        EXPECT_TRUE(refused({"run", "scale", "--engine", "gpu"}, {driver.cause, driver.advice}));
        EXPECT_TRUE(emulates_example()) << driver.cause;
        EXPECT_TRUE(mentions(gridlens({"run", "scale"}).errors, {"running on the CPU", driver.cause, driver.advice}));
    }
}

TEST_F(Machine, WithoutADisplayAPictureIsStillMade) {
    variables = {{"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}};
    EXPECT_TRUE(refused({"scale"}, {"cannot open a window", "gridlens run", "--png"}));
    EXPECT_EQ(gridlens({"run", "scale", "--png", file("a.png")}).status, 0);
    EXPECT_TRUE(read_file(file("a.png")).starts_with("\x89PNG"));
}

TEST_F(Machine, WithoutNvccExamplesStillRun) {
    use_mock_driver("0", "100");
    variables["GRIDLENS_NVCC"] = file("absent");
    for (const char* command : {"run", "program"})
        EXPECT_TRUE(refused({command, own_kernel()}, {"nvcc was not found", "GRIDLENS_NVCC"}));
    EXPECT_TRUE(emulates_example());
}

TEST_F(Machine, AMissingHostCompilerIsNotBlamedOnTheSource) {
    variables = {{"NVCC_PREPEND_FLAGS", ""}, {"NVCC_CCBIN", file("g++")}};
    const ProcessResult result = gridlens({"run", own_kernel()});
    EXPECT_TRUE(mentions(result.errors, {"no C++ compiler", "install g++"}));
    EXPECT_FALSE(mentions(result.errors, {"does not compile"}));
    EXPECT_TRUE(mentions(gridlens({"doctor"}).output, {"no   nvcc", "install g++", "no   Programs"}));
}

TEST_F(Machine, ThePtxOfANewerNvccRuns) {
    // The real compiler, whose output then claims a version from the future.
    write_file(file("nvcc"), R"(#!/bin/sh
        "$REAL_NVCC" "$@" || exit
        while [ "$1" != -o ]; do shift; done
        sed -i 's/^\.version .*/.version 99.1/' "$2")");
    fs::permissions(file("nvcc"), fs::perms::owner_all);
    variables = {{"REAL_NVCC", toolchain::nvcc_path()}, {"GRIDLENS_NVCC", file("nvcc")}};
    const ProcessResult result = gridlens({"run", own_kernel(), "--block", "32", "--arg", "out=32"});
    EXPECT_TRUE(mentions(result.output, {"32 working"})) << result.errors;
}

TEST_F(Machine, AFullDiskLeavesTheOldFileAndNoLitter) {
    EXPECT_TRUE(refused({"run", "scale", "--threads", "/dev/full"}, {"No space left", "free some space"}));
    for (const auto& [option, name] : {std::pair{"--threads", "a.csv"}, {"--png", "a.png"}, {"--save", "a.gridlens"}}) {
        write_file(file(name), "old");
        const NearlyFullDisk disk(1000);
        EXPECT_TRUE(refused({"run", "scale", option, file(name)}, {"cannot write", name}));
        EXPECT_EQ(read_file(file(name)), "old");
    }
    EXPECT_EQ(entries_in(folder.path()), 3);
}

TEST_F(Machine, AnOutputThatFailsCostsNeitherTheOthersNorTheReport) {
    variables["__EGL_VENDOR_LIBRARY_FILENAMES"] = file("absent");
    const ProcessResult result = gridlens({"run", "scale", "--save", unwritable_folder() + "/a.gridlens", "--png",
                                           file("a.png"), "--threads", file("a.csv")});
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(mentions(result.errors, {"cannot write", "no OpenGL 3.3 driver"}));
    EXPECT_TRUE(mentions(result.output, {"4,712 working"}));
    EXPECT_TRUE(fs::exists(file("a.csv")));
}

TEST_F(Machine, AFullTemporaryFolderIsNotBlamedOnTheSource) {
    const std::string kernel = own_kernel();
    fs::create_directory(file("tmp"));
    variables["TMPDIR"] = file("absent");
    EXPECT_TRUE(refused({"run", kernel}, {"temporary folder", "set TMPDIR"}));
    variables["TMPDIR"] = file("tmp");
    const NearlyFullDisk disk(100'000);
    EXPECT_TRUE(refused({"run", kernel}, {"no room", file("tmp"), "set TMPDIR"}));
    EXPECT_EQ(entries_in(file("tmp")), 0);
}

TEST_F(Machine, AnUnwritableHomeStopsNoKernel) {
    variables = {{"HOME", unwritable_folder()}, {"XDG_CACHE_HOME", ""}, {"XDG_CONFIG_HOME", ""}};
    EXPECT_TRUE(mentions(gridlens({"run", own_kernel(), "--block", "32", "--arg", "out=32"}).output, {"32 working"}));
}

TEST_F(Machine, BothCompilesOfASourceAreCached) {
    variables["XDG_CACHE_HOME"] = file("cache");
    ASSERT_EQ(gridlens({"run", own_kernel(), "--block", "1", "--engine", "emulator"}).status, 0);
    const auto is_ptx = [](const fs::path& path) { return path.extension() == ".ptx"; };
    EXPECT_EQ(std::ranges::count_if(fs::directory_iterator(file("cache/gridlens")), is_ptx), 2);
}

TEST_F(Machine, WhatTheCacheCannotWriteIsKeptInMemory) {
    const std::string key = digest(folder.path().string());
    {
        const NearlyFullDisk disk(1);
        toolchain::write_cache(key, "first");
    }
    EXPECT_EQ(toolchain::read_cache(key), "first");
    toolchain::write_cache(key, "second");
    EXPECT_EQ(toolchain::read_cache(key), "second");
    fs::remove(cache_directory() / key);
}

TEST_F(Machine, TheDoctorNamesEachLackWithItsRemedy) {
    variables = {{"HOME", unwritable_folder()},
                 {"XDG_CACHE_HOME", ""},
                 {"XDG_CONFIG_HOME", ""},
                 {"DISPLAY", "none"},
                 {"WAYLAND_DISPLAY", ""},
                 {"GRIDLENS_NVCC", file("absent")},
                 {"__EGL_VENDOR_LIBRARY_FILENAMES", file("absent")}};
    use_mock_driver("11080", "0");
    const ProcessResult result = gridlens({"doctor"});
    EXPECT_EQ(result.status, 0);
    EXPECT_TRUE(
        mentions(result.output, {"yes  Examples", "no   GPU", "install driver 525", "no   OpenGL", "libegl-mesa0",
                                 "no   Display", "none does not answer", "no   Interop", "no   nvcc", "no   Cache",
                                 "XDG_CACHE_HOME", "no   Settings", "XDG_CONFIG_HOME"}));
}

TEST_F(Machine, TheDoctorFindsWhatWorks) {
    variables["XDG_CONFIG_HOME"] = folder.path();
    EXPECT_TRUE(mentions(gridlens({"doctor"}).output,
                         {"yes  OpenGL", "yes  Display", "yes  nvcc", "yes  Programs", "yes  Cache", "yes  Settings"}));
    EXPECT_EQ(entries_in(file("gridlens")), 0);
}

}  // namespace
}  // namespace gridlens::test
