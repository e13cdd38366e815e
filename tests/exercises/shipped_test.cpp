// attempts.json has, for each exercise, the reason that its starter fails for, and attempts. An attempt is the reason
// that it fails for, or "" if it passes, and then pairs of texts to replace in the reference.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "class_folder.hpp"
#include "lesson/exercises/catalogue.hpp"
#include "run/trials.hpp"

namespace gridlens::test {
namespace {

Json attempts() { return Json::parse(read_file(test_file("exercises/attempts.json"))); }

std::vector<std::string> attempted() {
    const Json all = attempts();
    std::vector<std::string> names;
    for (const auto& each : all.items()) names.push_back(each.key());
    return names;
}

/// What a reference was given, and one element of what it should make of that.
struct Inputs {
    const Capture& capture;
    const FormulaValues& size;

    [[nodiscard]] double operator()(const char* name, std::int64_t index) const {
        const CapturedBuffer& buffer = capture.buffer(name);
        return load_scalar(buffer.layout.scalar, &buffer.before.all()[index * size_of(buffer.layout.scalar)]);
    }
    [[nodiscard]] std::int64_t operator[](const char* name) const { return size.find(name)->second; }
};

double sum_over(std::int64_t from, std::int64_t to, const std::function<double(std::int64_t)>& term) {
    double sum = 0;
    for (std::int64_t i = from; i < to; ++i) sum += term(i);
    return sum;
}

/// Empty for the exercises whose kernels are examples, which have tests of their own.
std::optional<double> by_hand(const std::string& name, const Inputs& in, std::int64_t i) {
    const std::int64_t width = in.size.contains("width") ? in["width"] : 1, row = i / width, col = i % width;
    const auto of_in = [&](std::int64_t j) { return in("in", j); };
    if (name == "one-thread" || name == "reduction") return sum_over(0, in["n"], of_in);
    if (name == "vector-add") return in("a", i) + in("b", i);
    if (name == "coalesce") return in("a", i) - in("b", i);
    if (name == "grid-stride") return in("in", i) * in("in", i);
    if (name == "mirror") return in("in", (row + 1) * width - 1 - col);
    if (name == "reverse-in-place") return in("data", (row + 1) * width - 1 - col);
    if (name == "brightest-channel") return std::max({in("rgb", 3 * i), in("rgb", 3 * i + 1), in("rgb", 3 * i + 2)});
    if (name == "stencil") return sum_over(std::max<std::int64_t>(i - 4, 0), std::min(i + 5, in["n"]), of_in);
    if (name == "transpose") return in("in", i % in["height"] * width + i / in["height"]);
    if (name == "scan") return sum_over(row * width, i + 1, of_in);
    if (name == "histogram")
        return sum_over(0, in["n"], [&](std::int64_t j) { return static_cast<int>(in("in", j)) / 8 == i; });
    if (name.starts_with("matmul")) {
        return sum_over(0, in["k"], [&](std::int64_t j) {
            return in("a", i / in["n"] * in["k"] + j) * in("b", j * in["n"] + i % in["n"]);
        });
    }
    if (name == "blur") {
        const std::int64_t top = std::max<std::int64_t>(row - 1, 0), bottom = std::min(row + 2, in["height"]),
                           left = std::max<std::int64_t>(col - 1, 0), right = std::min(col + 2, width);
        return sum_over(top, bottom,
                        [&](std::int64_t y) { return sum_over(y * width + left, y * width + right, of_in); }) /
               static_cast<double>((bottom - top) * (right - left));
    }
    if (name != "divergence") return std::nullopt;
    auto value = static_cast<unsigned>(in("in", i));
    for (unsigned step = 0; step < 16; ++step) value = i % 2 == 0 ? (value * 5 + 1) % 256 : (value ^ value / 2) + step;
    return value;
}

class Shipped : public testing::TestWithParam<std::string> {
protected:
    Exercise exercise = read_exercise(find_exercise(GetParam()));
};

TEST_P(Shipped, ItsSolutionPassesAndEachAttemptFailsForItsReason) {
    const Json listed = attempts().at(GetParam());
    const std::string& solution = exercise.kernels.at("reference").text;
    ClassFolder work;
    std::vector<std::string> reasons{"", listed.at("starter")};
    Words files{work.put("solution.cu", solution), work.put("starter.cu", exercise.starter.text)};
    for (const Json& attempt : listed.at("attempts")) {
        reasons.push_back(attempt[0]);
        std::string text = solution;
        for (std::size_t i = 1; i < attempt.size(); i += 2) text = replaced(text, attempt[i], attempt[i + 1]);
        files.push_back(work.put(fmt::format("attempt{}.cu", files.size() - 2), text));
    }
    const Json rows = work.grade(GetParam(), files);
    ASSERT_EQ(rows.size(), reasons.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        EXPECT_TRUE(reasons[i].empty() ? passes(rows[i]) : fails_for(rows[i], reasons[i]));
    }
    EXPECT_FALSE(exercise.hints.empty());
}

TEST_P(Shipped, ItsReferenceComputesWhatTheTaskSays) {
    Runner runner;
    Progress progress;
    const auto answers = answers_of(exercise, runner, progress);
    const gridlens::Setup work{.source = "work.cu", .edited_source = exercise.kernels.at("reference").text};
    std::uint32_t most_blocks = 0;
    judge(exercise, *answers, work, runner, progress, [&](const Judged& judged) {
        EXPECT_EQ(judged.check.state, Check::State::passed) << judged.check.name;
        if (!judged.run) return;
        const Capture& capture = judged.run->capture();
        most_blocks = std::max(most_blocks, capture.launch.blocks());
        const Answers::Result& right = answers->results[judged.index].begin()->second;
        for (std::uint32_t i = 0; i < right.layout.scalars() && !exercise.launch_only; ++i) {
            const double wanted = by_hand(GetParam(), {capture, exercise.sizes[judged.index].values}, i).value();
            ASSERT_NEAR(
                load_scalar(right.layout.scalar, &right.values.all()[std::size_t{i} * size_of(right.layout.scalar)]),
                wanted, 1e-5 * (1 + std::abs(wanted)));
        }
    });
    for (const auto& [name, value] : exercise.sizes[0].values) EXPECT_EQ(value, 1) << name;
    EXPECT_TRUE(most_blocks > 2 || GetParam() == "one-thread");
}

INSTANTIATE_TEST_SUITE_P(Exercises, Shipped, testing::ValuesIn(attempted()), [](const auto& each) {
    std::string name = each.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST(Exercises, AllAreListedAndAttemptedAndSomeNeedNoCompiler) {
    ClassFolder work;
    work.variables["GRIDLENS_NVCC"] = "/none";
    std::vector<std::string> names;
    int without_compiler = 0;
    for (const Json& each : Json::parse(work.command({"exercises", "--json"}).output)) {
        const std::string& name = names.emplace_back(each.at("name"));
        if (each.at("needs_compiler")) continue;
        ++without_compiler;
        const std::string solution = read_exercise(find_exercise(name)).kernels.at("reference").text;
        EXPECT_TRUE(passes(work.grade(name, {work.put("whole.cu", solution)})[0]));
        EXPECT_TRUE(passes(work.grade(name, {work.put("lines.cu", solution.substr(solution.find("//!")))})[0]));
    }
    EXPECT_EQ(names, attempted());
    EXPECT_GE(names.size(), 16);
    EXPECT_GE(without_compiler, 3);
}

}  // namespace
}  // namespace gridlens::test
