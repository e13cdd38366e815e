#include <algorithm>

#include "promises/promise.hpp"

// The commands that list, calculate and diagnose, the names that they list, and the environment.
namespace gridlens::test {
namespace {

using PromisedCommands = Promise;

TEST_F(PromisedCommands, HelpAndVersion) {
    const Words commands = words_of("run program occupancy examples devices lessons glossary doctor");
    const std::string help = output({"--help"});
    for (const std::string& name : commands) {
        EXPECT_TRUE(mentions(help, {name}));
        EXPECT_TRUE(mentions(output({name, "-h"}), {name, "--help"}));
        EXPECT_EQ(command({name, "--no-such-option"}).status, 2) << name;
    }
    EXPECT_TRUE(output({"--version"}).starts_with("gridlens "));
}

TEST_F(PromisedCommands, ExamplesAndRecordingsKeepTheirNames) {
    variables["GRIDLENS_NVCC"] = file("no compiler");
    Words examples = words_of(
        "blur grid_stride hello mandelbrot matmul_tiled reduction rgb_to_grey scale transpose_naive transpose_tiled "
        "two_paths vector_add volume");
    for (const std::string& bug : words_of("bank_conflict divergent_reduction lost_update missing_barrier no_guard "
                                           "rounded_down strided_access swapped_axes"))
        examples.insert(examples.end(), {"bug_" + bug, "mended_" + bug});
    const Words recordings = words_of(
        "h200-scale h200-grey h200-mandelbrot h200-tail h200-first-run h200-second-run h200-hello h200-hello-no-wait "
        "h200-vector-add");
    const Words listed = words_of(output({"examples"}));
    for (const std::string& name : joined(examples, recordings)) {
        EXPECT_GT(std::ranges::count(listed, name), 0) << name;
        EXPECT_EQ(run({name, "--no-check"})["placement"], name.starts_with("h200-") ? "measured" : "modelled") << name;
    }
}

TEST_F(PromisedCommands, PresetsKeepTheirNamesAndFields) {
    const Json devices = Json::parse(output({"devices", "--json"}));
    EXPECT_TRUE(holds(devices, R"(["#each", {
        "id": "#text", "name": "#text", "compute_capability": "#text", "sms": "#int", "blocks_per_sm": "#int",
        "warps_per_sm": "#int", "registers_per_sm": "#int", "shared_bytes_per_sm": "#int", "schedulers": "#int",
        "shared_bytes_per_block": "#int", "fp32_lanes": "#int", "clock_mhz": "#int", "threads_per_block": "#int",
        "max_block": ["#int", "#int", "#int"], "max_grid": ["#int", "#int", "#int"]}])"));
    std::map<std::string, Json> by_id;
    for (const Json& device : devices) by_id[device["id"]] = device;
    const Words listed = words_of(output({"devices"}));
    for (const auto& [id, capability] : std::map<std::string, const char*>{{"8800gtx", "1.0"},
                                                                           {"gtx280", "1.3"},
                                                                           {"gtx480", "2.0"},
                                                                           {"k40", "3.5"},
                                                                           {"gtx1080", "6.1"},
                                                                           {"v100", "7.0"},
                                                                           {"t4", "7.5"},
                                                                           {"toy", "7.5"},
                                                                           {"a100", "8.0"},
                                                                           {"rtx3060", "8.6"},
                                                                           {"rtx4090", "8.9"},
                                                                           {"h100", "9.0"},
                                                                           {"h200", "9.0"},
                                                                           {"rtx5090", "12.0"}}) {
        EXPECT_GT(std::ranges::count(listed, id), 0) << id;
        EXPECT_EQ(by_id[id]["compute_capability"], capability) << id;
        EXPECT_EQ(run({"hello", "--device", id})["device"], by_id[id]["name"]) << id;
    }
}

TEST_F(PromisedCommands, OccupancyNamesEachLimit) {
    for (const auto& [options, pattern] : std::map<std::string, std::string>{
             {"--block 256 --registers 16", R"({"blocks_per_sm": 8, "limited_by": ["warps"]})"},
             {"--block 16,16", R"({"blocks_per_sm": 8, "limited_by": ["warps", "registers"]})"},
             {"--block 256 --registers 64", R"({"blocks_per_sm": 4, "limited_by": ["registers"]})"},
             {"--block 256 --shared 100000", R"({"blocks_per_sm": 2, "limited_by": ["shared"]})"},
             {"--block 32", R"({"blocks_per_sm": 32, "limited_by": ["blocks"]})"},
             {"--block 32 --device toy", R"({"blocks_per_sm": 2, "limited_by": ["blocks"]})"}}) {
        EXPECT_TRUE(holds(Json::parse(output(words_of("occupancy --json " + options))), pattern)) << options;
    }
    EXPECT_TRUE(mentions(output(words_of("occupancy --device a100 --block 256 --registers 40")), {"A100", "6 blocks"}));
    EXPECT_EQ(command({"occupancy"}).status, 2);
}

TEST_F(PromisedCommands, LessonsGoByNumberAndTheGlossaryHasCudasTerms) {
    const Words listed = words_of(output({"lessons"}));
    for (int number = 1; number <= 12; ++number)
        EXPECT_GT(std::ranges::count(listed, std::to_string(number)), 0) << number;
    EXPECT_NE(output({"lessons", "1", "--engine", "emulator"}), output({"lessons", "3", "--engine", "emulator"}));
    EXPECT_TRUE(mentions(output({"glossary"}), {"grid", "block", "warp", "lane", "occupancy"}));
}

TEST_F(PromisedCommands, TheDoctorNamesWhatTheEnvironmentChose) {
    variables["GRIDLENS_NVCC"] = file("no compiler");
    variables["XDG_CACHE_HOME"] = file("cache");
    variables["GRIDLENS_DATA"] = file("no data");
    EXPECT_TRUE(mentions(output({"doctor"}), {"GPU", "OpenGL", file("no compiler"), file("no data"),
                                              file("cache/gridlens"), file("config/gridlens")}));
}

TEST_F(PromisedCommands, VariablesChooseTheCompilerAndTheFolders) {
    const std::string source = put("mine.cu", "__global__ void mine() {}\n");
    variables["XDG_CACHE_HOME"] = file("cache");
    run({source});
    EXPECT_FALSE(std::filesystem::is_empty(file("cache/gridlens")));

    variables["GRIDLENS_NVCC"] = put("nvcc", "#!/bin/sh\n: >\"$0.ran\"\nexit 1\n");
    std::filesystem::permissions(file("nvcc"), std::filesystem::perms::owner_all);
    EXPECT_EQ(command({"run", put("other.cu", "__global__ void other() {}\n")}).status, 2);
    EXPECT_TRUE(std::filesystem::exists(file("nvcc.ran")));

    const std::string card = read_file(released("lab_card.json"));
    variables["HOME"] = file("home");
    variables["XDG_CONFIG_HOME"] = "";
    put("home/.config/gridlens/devices/at_home.json", card);
    variables["GRIDLENS_DATA"] = file("data");
    std::filesystem::copy(data_directory(), file("data"), std::filesystem::copy_options::recursive);
    put("data/assets/devices/with_data.json", card);
    EXPECT_TRUE(mentions(output({"devices"}), {"at_home", "with_data"}));
}

TEST_F(PromisedCommands, VariablesThatChooseASlowerPathChangeNoResult) {
    const Words words{"h200-scale", "--color-by", "sm"};
    const std::string picture = drawn(words);
    run({"blur", "--dump", "out=" + file("fast.npy")});
    variables["GRIDLENS_SIMD"] = "off";
    variables["GRIDLENS_HOST_COPY"] = "1";
    run({"blur", "--dump", "out=" + file("slow.npy")});
    EXPECT_EQ(numbers_in(file("slow.npy")), numbers_in(file("fast.npy")));
    EXPECT_TRUE(drawn(words) == picture);
}

}  // namespace
}  // namespace gridlens::test
