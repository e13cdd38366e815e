#include <algorithm>
#include <cmath>

#include "command.hpp"

namespace gridlens::test {
namespace {

struct Timed {
    std::string file;
    double measured, modelled;
};

std::vector<Timed> times_of(const std::string& list) {
    std::vector<Timed> all;
    for (const Json& launch : Json::parse(read_file(test_file("timing/" + list)))) {
        Words words{test_file("timing/" + launch["file"].get<std::string>()), "--no-check", "--device", "h200"};
        for (const char* key : {"kernel", "grid", "block"})
            words.insert(words.end(), {std::string("--") + key, launch[key]});
        for (const auto& [name, value] : launch["arguments"].items())
            words.insert(words.end(), {"--arg", name + "=" + value.get<std::string>()});
        const Json result = report(words);
        const Json& measured = launch["measured"];
        if (measured.contains("flops")) {
            EXPECT_EQ(result["cost"]["flops"], measured["flops"]) << launch["kernel"];
        }
        all.push_back({launch["file"], measured["ns"], result["launch"]["duration_ns"]});
    }
    return all;
}

void expect_near_an_h200(const std::vector<Timed>& all) {
    std::vector<double> errors;
    errors.reserve(all.size());
    for (const Timed& each : all)
        errors.push_back(std::max(each.measured / each.modelled, each.modelled / each.measured));
    std::ranges::sort(errors);
    EXPECT_LE(errors.at(errors.size() / 2), 1.3);
    EXPECT_LE(errors.back(), 2);
}

TEST(TimeModel, AgreesWithAnH200AndPutsEachLadderInOrder) {
    const std::vector<Timed> all = times_of("launches.json");
    expect_near_an_h200(all);
    for (const Timed& slow : all) {
        for (const Timed& fast : all) {
            if (slow.file == fast.file && slow.measured >= 1.5 * fast.measured) {
                EXPECT_GT(slow.modelled, 1.1 * fast.modelled) << slow.file;
            }
        }
    }
}

TEST(TimeModel, HoldsOnKernelsThatWereMeasuredAfterwards) { expect_near_an_h200(times_of("further.json")); }

TEST(TimeModel, IsTheSameWithAndWithoutChecksAndInASavedCapture) {
    const TemporaryDirectory folder;
    const std::string file = folder.path() / "a.gridlens";
    const Json checked = report({"blur", "--device", "l4", "--save", file});
    EXPECT_EQ(checked["cost"]["rates"], "published");
    EXPECT_EQ(checked["cost"]["modelled_ns"], checked["launch"]["duration_ns"]);
    EXPECT_FALSE(checked["launch"].contains("plain_ns"));
    EXPECT_EQ(report({"blur", "--device", "l4", "--no-check"})["cost"], checked["cost"]);
    EXPECT_EQ(report({file})["cost"], checked["cost"]);
}

TEST(TimeModel, APresetsRatesAreOptionalAndChecked) {
    const TemporaryDirectory folder;
    const std::string file = folder.path() / "card.json";
    Json preset = Json::parse(read_file(data_directory() / "assets/devices/t4.json"));
    const auto time_with = [&](const Json& json) {
        write_file(file, json.dump());
        return report({"vector_add", "--arg", "a=1000000", "--no-check", "--device", file})["cost"];
    };
    const double usual = time_with(preset)["modelled_ns"];
    preset["dram_gb_per_s"] = 32;
    EXPECT_NEAR(time_with(preset)["modelled_ns"].get<double>() / usual, 10, 1);
    for (const char* key : {"rates", "fp64_lanes", "l1_bytes", "l2_bytes", "dram_gb_per_s"}) preset.erase(key);
    EXPECT_EQ(time_with(preset)["rates"], "assumed");
    for (const Json& bad : {Json(0), Json(-3), Json("fast")}) {
        preset["dram_gb_per_s"] = bad;
        write_file(file, preset.dump());
        EXPECT_TRUE(refused({"run", "scale", "--device", file}, {"card.json", "dram_gb_per_s", bad.dump()}));
    }
}

Json rows_of(Words words) {
    words.insert(words.begin(), {"compare", "--json", "--engine", "emulator"});
    const ProcessResult result = gridlens(words);
    EXPECT_LT(result.status, 2) << result.errors;
    return Json::parse(result.output)["rows"];
}

TEST(Compare, EachRungOfALadderIsFasterAndGivesTheSameResult) {
    for (const char* ladder : {"matmul", "transpose", "sum", "histogram"}) {
        const Json rows = rows_of({ladder, "--no-check"});
        ASSERT_GE(rows.size(), 3U);
        for (std::size_t i = 1; i < rows.size(); ++i) {
            EXPECT_EQ(rows[i]["same_result"], true) << rows[i]["name"];
            EXPECT_GT(rows[i]["speed_up"].get<double>(), 1.1 * rows[i - 1]["speed_up"].get<double>())
                << rows[i]["name"];
        }
    }
}

TEST(Compare, TheRungsAgreeAtAwkwardSizes) {
    for (const auto& [ladder, data] : {std::pair("matmul", "a=67x67:random"), std::pair("transpose", "in=45x71:iota"),
                                       std::pair("sum", "in=4099:ones"), std::pair("histogram", "in=4099:random")}) {
        for (const Json& row : rows_of({ladder, "--arg", data})) {
            EXPECT_EQ(row["same_result"], true) << row["name"];
            EXPECT_TRUE(row["verdict"].get<std::string>().starts_with("no memory")) << row["name"] << row["verdict"];
        }
    }
}

class OwnRivals : public testing::Test {
protected:
    OwnRivals() {
        write_file(file_, R"(#define I int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return;
            __global__ void first(const float* in, float* out, int n) { I out[i] = in[i] * 3; }
            __global__ void turned(int n, float* out, const float* in) { I out[i] = in[i] + in[i] + in[i]; }
            __global__ void renamed(const float* x, float* y, int n) { I y[i] = 3 * x[i]; }
            __global__ void extra(const float* in, float* out, int n, float factor) { I out[i] = in[i] * factor; }
            __global__ void wrong(const float* in, float* out, int n) { I out[i] = in[i] * (i == 77 ? 2 : 3); }
            __global__ void lazy(const float* in, float* out, int n) {}
            __global__ void overrun(const float* in, float* out, int n) { I out[i + 1] = in[i]; }
            namespace deep { __global__ void two(const float* in, float* out, int n) {
                for (int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x), k = 0; k < 2 && i < n; ++i, ++k) out[i] = in[i] * 3; } })");
    }

    [[nodiscard]] std::string of(const std::string& kernel) const { return file_ + ":" + kernel; }

    TemporaryDirectory folder_;
    std::string file_ = folder_.path() / "a@b.cu";
};

TEST_F(OwnRivals, GetTheSameDataWhateverTheirParametersAreCalledOrOrdered) {
    const Json rows = rows_of({of("first"), of("turned"), of("renamed"), of("extra"), of("deep::two@8/64"), of("wrong"),
                               of("lazy"), "--arg", "in=1000:random", "--arg", "factor=3"});
    std::vector<bool> same;
    for (const Json& row : rows) same.push_back(row["same_result"]);
    EXPECT_EQ(same, (std::vector{true, true, true, true, true, false, false}));
    EXPECT_EQ(rows[2]["buffers"]["y"]["written"], 1000);
    EXPECT_EQ(rows[4]["launch"]["threads"], 512);
    EXPECT_TRUE(mentions(rows[5]["difference"].get<std::string>(), {"1 of 1,000", "out[77]"}));
    EXPECT_EQ(rows[1]["name"], "turned");
}

TEST_F(OwnRivals, AreRefusedOrFailWithTheCauseNamed) {
    EXPECT_TRUE(refused({"compare", of("first"), of("absent")}, {"absent", "turned"}));
    EXPECT_TRUE(refused({"compare", of("first"), of("turned"), "--arg", "facto=3"}, {"none of the kernels", "facto"}));
    EXPECT_TRUE(refused({"compare", of("first@0")}, {"block"}));
    EXPECT_TRUE(refused({"compare", "h200-scale"}, {"capture"}));
    EXPECT_TRUE(refused({"compare", of("first"), "--per-thread", "0"}, {"at least 1"}));
    const ProcessResult result = gridlens({"compare", "--engine", "emulator", of("first"), of("overrun"), of("wrong")});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(
        mentions(result.output, {"Modelled", "out-of-bounds", "other result", "wrong has another result than first"}));
    EXPECT_EQ(result.output.find("easured"), std::string::npos);
}

TEST(Calibrate, WritesAPresetOrSaysWhyThereIsNoGpu) {
    const TemporaryDirectory home;
    setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    const ProcessResult result = gridlens({"calibrate", "--json"});
    if (has_gpu()) {
        EXPECT_EQ(report({"scale", "--device", Json::parse(result.output)["id"]})["cost"]["rates"], "calibrated");
        const Json measured = Json::parse(gridlens({"run", "scale", "--json"}).output);
        EXPECT_EQ(measured["cost"]["rates"], "calibrated");
        EXPECT_GT(measured["launch"]["plain_ns"], 0);
        EXPECT_EQ(measured["launch"]["light_probes"], true);
    } else {
        EXPECT_EQ(result.status, 2);
        EXPECT_TRUE(mentions(result.errors, {"measures a real GPU"}));
        EXPECT_TRUE(std::filesystem::is_empty(home.path()));
    }
    unsetenv("XDG_CONFIG_HOME");
}

}  // namespace
}  // namespace gridlens::test
