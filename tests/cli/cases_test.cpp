#include <algorithm>
#include <set>

#include "cli/command.hpp"
#include "core/text.hpp"
#include "data/npy.hpp"
#include "toolchain/process.hpp"

// Each file in tests/cases is a kernel and its launch, or a whole program, and the answer that a real GPU gave.
namespace gridlens::test {
namespace {

namespace fs = std::filesystem;

std::set<std::string> case_names() {
    std::set<std::string> names;
    for (const fs::path& path : fs::directory_iterator(test_file("cases"))) names.insert(path.stem());
    return names;
}

/// A case of another kind, or with an answer that nothing here compares, would pass unchecked.
testing::AssertionResult understood(const Json& wanted) {
    const std::set<std::string> kinds{"run mapping",  "run safety",       "run findings",    "program program",
                                      "run mistakes", "program mistakes", "program features"};
    const std::string kind = wanted.value("command", "") + " " + wanted.value("topic", "");
    if (!kinds.contains(kind)) return testing::AssertionFailure() << "no case is of the kind '" << kind << "'";
    std::set<std::string> keys{"topic", "command", "options", "exit", "stderr", "says", "never_says"};
    if (wanted["command"] == "program") {
        keys.insert("stdout");
    } else if (wanted.contains("errors")) {
        keys.insert({"errors", "error_lines", "has", "lacks", "report", "printf", "sha256", "close", "writers"});
    }
    for (const auto& [key, value] : wanted.items()) {
        if (!keys.contains(key)) return testing::AssertionFailure() << "'" << key << "' would not be compared";
    }
    if (!wanted.contains("errors") && !wanted.contains("stdout") && !wanted.contains("stderr") &&
        !wanted.contains("says"))
        return testing::AssertionFailure() << "it has no answer but its status";
    return testing::AssertionSuccess();
}

std::string sha256_of_data(const fs::path& npy) {
    const std::string file = read_file(npy);
    write_file(npy, file.substr(parse_npy_header(file, npy).size));
    return run_process({"sha256sum", npy}).output.substr(0, 64);
}

void expect_findings(const Json& wanted, const Json& report) {
    std::set<std::string> kinds, errors;
    for (const Json& finding : report["findings"]) {
        kinds.insert(finding["kind"]);
        if (finding["severity"] != "error") continue;
        errors.insert(finding["kind"]);
        const Json lines = wanted.value("error_lines", Json::array({finding["line"]}));
        EXPECT_EQ(std::count(lines.begin(), lines.end(), finding["line"]), 1) << finding;
    }
    EXPECT_EQ(Json(errors), wanted["errors"]);
    for (const Json& kind : wanted.value("has", Json::array())) EXPECT_TRUE(kinds.contains(kind)) << kind;
    for (const Json& kind : wanted.value("lacks", Json::array())) EXPECT_FALSE(kinds.contains(kind)) << kind;
}

void expect_report(const Json& wanted, const Json& report) {
    expect_findings(wanted, report);
    for (const auto& [path, value] : wanted.value("report", Json::object()).get<std::map<std::string, Json>>()) {
        const Json* found = &report;
        for (const std::string_view key : split(path, ".")) found = &found->at(key);
        EXPECT_EQ(*found, value) << path;
    }
    std::string printed;
    for (const Json& line : wanted.value("printf", Json::array())) printed += line.get<std::string>() + '\n';
    EXPECT_EQ(report["printf"], Json(printed));
}

void expect_file(const std::string& part, const Json& wanted, const fs::path& file) {
    if (part != "close") {
        EXPECT_EQ(wanted, Json(sha256_of_data(file))) << file;
        return;
    }
    const Tensor got = read_npy(file);
    ASSERT_EQ(got.shape, std::vector<std::uint64_t>{wanted.size()});
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const double value = wanted[i];
        EXPECT_NEAR(load_scalar(got.scalar, got.bytes.data() + i * size_of(got.scalar)), value,
                    1e-6 + 1e-5 * std::abs(value));
    }
}

class Case : public testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(Case, GivesItsKnownAnswer) {
    const auto& [name, engine] = GetParam();
    if (engine == "gpu" && !has_gpu()) GTEST_SKIP() << "no GPU";
    const Json wanted = Json::parse(read_file(test_file("cases/" + name + ".json")));
    ASSERT_TRUE(understood(wanted));
    const TemporaryDirectory folder;
    Words words = wanted.at("options");
    words.insert(words.begin(), {wanted["command"], test_file("cases/" + name + ".cu"), "--engine", engine});
    const fs::path report_file = folder.path() / "report.json";
    const Words as_json = wanted["command"] == "run" ? Words{"--json"} : Words{"--report", report_file};
    words.insert(words.end(), as_json.begin(), as_json.end());
    if (wanted["topic"] == "safety") words.emplace_back("--no-check");
    std::vector<std::tuple<std::string, Json, fs::path>> files;
    for (const std::string part : {"sha256", "close", "writers"}) {
        for (const auto& [buffer, answer] : wanted.value(part, Json::object()).get<std::map<std::string, Json>>()) {
            const fs::path file = (folder.path() / (part + buffer)).concat(".npy");
            words.insert(words.end(), {part == "writers" ? "--writers" : "--dump", buffer + "=" + file.string()});
            files.emplace_back(part, answer, file);
        }
    }
    const ProcessResult result = gridlens(words);
    ASSERT_EQ(result.status, wanted.at("exit")) << result.errors;
    for (const Json& word : wanted.value("stderr", Json::array()))
        EXPECT_TRUE(mentions(lower_case(result.errors), {lower_case(word.get<std::string>())}));
    for (const Json& word : wanted.value("says", Json::array()))
        EXPECT_TRUE(mentions(Json::parse(result.output)["findings"].dump(), {word.get<std::string>()}));
    for (const Json& word : wanted.value("never_says", Json::array()))
        EXPECT_FALSE(mentions(Json::parse(result.output)["findings"].dump(), {word.get<std::string>()}));
    if (wanted.contains("errors")) {
        expect_report(wanted, Json::parse(result.output));
        EXPECT_EQ(Json::parse(result.output)["engine"], Json(engine));
    }
    if (wanted.contains("stdout")) {
        EXPECT_EQ(Json(result.output), wanted["stdout"]);
        const Json report = Json::parse(read_file(report_file));
        EXPECT_EQ(report["captures"].at(0)["engine"], Json(engine));
    }
    for (const auto& [part, answer, file] : files) expect_file(part, answer, file);
}

INSTANTIATE_TEST_SUITE_P(Cases, Case,
                         testing::Combine(testing::ValuesIn(case_names()), testing::Values("emulator", "gpu")),
                         [](const auto& each) { return std::get<0>(each.param) + "_" + std::get<1>(each.param); });

}  // namespace
}  // namespace gridlens::test
