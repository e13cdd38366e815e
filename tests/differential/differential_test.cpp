#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "cases.hpp"
#include "core/files.hpp"
#include "core/presets.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "emulator/emulator.hpp"
#include "engine/gpu_engine.hpp"
#include "support/has_gpu.hpp"
#include "support/kernels.hpp"
#include "values.hpp"

namespace gridlens::differential {
namespace {

constexpr std::uint32_t sample_seed = 1;
/// How many answers the sample keeps of a case with a tolerance. Of an exact case it keeps the digest of all.
constexpr std::size_t sample_answers = 64;

std::string name_of(Family family) { return std::array{"forms", "functions", "programs"}.at(static_cast<int>(family)); }

std::vector<Answers> emulate(Family family, std::span<const Case> cases, std::uint32_t seed) {
    return run_cases(*emulator::make_engine(device_preset(default_preset), 0), family, cases, seed);
}

/// A line for each case: its code, a tab, then the digest or the answers in hexadecimal.
std::string sample_text(const Device& device, std::span<const Case> cases, std::span<const Answers> answers) {
    std::string text = fmt::format("# Measured on an NVIDIA {}.\n", device.name);
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const Answers kept = cases[i].exact() ? Answers{digest_of(cases[i], answers[i])}
                                              : Answers(answers[i].begin(), answers[i].begin() + sample_answers);
        text += fmt::format("{}\t{:x}\n", cases[i].code, fmt::join(kept, " "));
    }
    return text;
}

struct Recorded {
    std::string code;
    Answers answers;
};

std::vector<Recorded> read_sample(Family family) {
    std::istringstream lines(read_file(test::test_file("differential/sample/" + name_of(family) + ".txt")));
    std::vector<Recorded> sample;
    for (std::string line; std::getline(lines, line);) {
        const std::size_t tab = line.find('\t');
        if (tab == std::string::npos) continue;
        Answers& answers = sample.emplace_back(line.substr(0, tab)).answers;
        std::istringstream words(line.substr(tab));
        for (std::uint64_t word = 0; words >> std::hex >> word;) answers.push_back(word);
    }
    return sample;
}

void expect_agreement(const Case& test_case, std::uint32_t seed, const Answers& emulated, const Answers& measured) {
    ASSERT_GE(measured.size(), sample_answers) << test_case.code;
    const std::string found = differences(test_case, seed, emulated, measured);
    EXPECT_TRUE(found.empty()) << found;
}

class Emulator : public testing::TestWithParam<Family> {};

TEST_P(Emulator, GivesTheRecordedAnswersOfAGpu) {
    const std::vector<Case> cases = cases_of(GetParam(), sample_seed);
    const std::vector<Answers> emulated = emulate(GetParam(), cases, sample_seed);
    const std::vector<Recorded> sample = read_sample(GetParam());
    ASSERT_FALSE(sample.empty());
    ASSERT_TRUE(std::ranges::equal(cases, sample, {}, &Case::code, &Recorded::code))
        << "the cases have changed: record the sample again, as docs/gpu.md says";
    for (std::size_t i = 0; i < cases.size(); ++i) {
        if (sample[i].answers.size() == 1) {
            EXPECT_EQ(digest_of(cases[i], emulated[i]), sample[i].answers[0]) << cases[i].code;
        } else {
            expect_agreement(cases[i], sample_seed, emulated[i], sample[i].answers);
        }
    }
}

/// GRIDLENS_SEED chooses other inputs and programs. GRIDLENS_RECORD names a folder for a new sample.
TEST_P(Emulator, AgreesWithThisGpu) {
    if (!test::has_gpu()) GTEST_SKIP() << "no GPU";
    const auto engine = gpu::GpuEngine::open(gpu::Risk::accept);
    if (engine->device().capability() < 90) GTEST_SKIP() << "the cases are compiled for 9.0";
    const std::uint32_t seed = parse_number<std::uint32_t>(environment_variable("GRIDLENS_SEED")).value_or(sample_seed);
    const std::vector<Case> cases = cases_of(GetParam(), seed);
    const std::vector<Answers> measured = run_cases(*engine, GetParam(), cases, seed);
    if (const std::filesystem::path folder = environment_variable("GRIDLENS_RECORD");
        !folder.empty() && seed == sample_seed) {
        write_file(folder / (name_of(GetParam()) + ".txt"), sample_text(engine->device(), cases, measured));
    }
    const std::vector<Answers> emulated = emulate(GetParam(), cases, seed);
    for (std::size_t i = 0; i < cases.size(); ++i) expect_agreement(cases[i], seed, emulated[i], measured[i]);
}

INSTANTIATE_TEST_SUITE_P(On, Emulator, testing::Values(Family::forms, Family::functions, Family::programs),
                         [](const auto& family) { return name_of(family.param); });

}  // namespace
}  // namespace gridlens::differential
