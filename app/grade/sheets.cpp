#include "grade/sheets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/json.hpp"
#include "core/text.hpp"
#include "ptx/diagnostics.hpp"

namespace gridlens::grade {
namespace {

std::vector<std::string> texts_of(const std::vector<Reason>& reasons) {
    std::vector<std::string> texts(reasons.size());
    std::ranges::transform(reasons, texts.begin(), &Reason::text);
    return texts;
}

/// In UTF-8, with no character that a terminal or a spreadsheet would obey.
std::string on_one_line(const std::string& text) {
    auto line = Json::parse(json_text(text)).get<std::string>();
    for (std::size_t i = 0; i < line.size(); ++i) {
        const auto letter = static_cast<unsigned char>(line[i]);
        if (letter < ' ' || letter == 0x7f) line[i] = ' ';
        if (letter == 0xc2 && static_cast<unsigned char>(line[i + 1]) < 0xa0) line.replace(i, 2, " ");
    }
    return line;
}

/// A spreadsheet takes a cell that begins with one of these signs for a formula, even in quotes.
std::string csv_cell(const std::string& text) {
    const std::string line = on_one_line(text);
    std::string cell = trim(line).find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char letter : line) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string in_brief(Reason reason) {
    const std::vector<ptx::Diagnostic> said = ptx::diagnostics_in(reason.message);
    const auto first = std::ranges::find_if(said, &ptx::Diagnostic::is_error);
    reason.message = first != said.end() ? first->message : reason.message.substr(0, reason.message.find(". "));
    return on_one_line(reason.text());
}

}  // namespace

std::string table_text(const Exercise& exercise, std::span<const Row> rows) {
    constexpr std::size_t widest_name = 48;
    std::size_t width = 10, passed = 0;
    for (const Row& row : rows) width = std::clamp(row.submission.name.size(), width, widest_name);
    std::string text = fmt::format("{:<{}}  result  score  first reason\n", "submission", width);
    std::map<std::string, std::size_t> kinds;
    for (const Row& row : rows) {
        const std::vector<Reason> reasons = row.mark.reasons();
        text += fmt::format("{:<{}}  {:<6}  {:>5}{}\n", on_one_line(row.submission.name), width,
                            row.mark.passed() ? "pass" : "FAIL", score_of(exercise, row.mark.checks),
                            reasons.empty() ? "" : "  " + in_brief(reasons[0]));
        ++(reasons.empty() ? passed : kinds[reasons[0].kind]);
    }
    text +=
        fmt::format("\n{}: {} of {} passed", on_one_line(exercise.title), passed, counted(rows.size(), "submission"));
    for (const auto& [kind, count] : kinds) text += fmt::format("; {} {}", count, kind);
    return text + ".\n";
}

std::string csv_text(const Exercise& exercise, std::span<const Row> rows) {
    std::string text = "file,passed,score,max_score,reasons";
    for (const Check& check : checks_of(exercise)) text += "," + csv_cell(check.name);
    text += "\r\n";
    for (const Row& row : rows) {
        text += fmt::format("{},{},{},{},{}", csv_cell(row.submission.file), row.mark.passed(),
                            score_of(exercise, row.mark.checks), exercise.points,
                            csv_cell(fmt::to_string(fmt::join(texts_of(row.mark.reasons()), " | "))));
        for (const Check& check : row.mark.checks) text += fmt::format(",{}", name_of(check.state));
        text += "\r\n";
    }
    return text;
}

Json checks_json(const std::vector<Check>& all) {
    Json checks = Json::array();
    for (const Check& check : all) {
        Json& each = checks.emplace_back(
            Json{{"name", check.name}, {"state", name_of(check.state)}, {"reasons", texts_of(check.reasons)}});
        if (!check.figures.empty()) each["figures"] = check.figures;
    }
    return checks;
}

std::string class_json(const Exercise& exercise, std::span<const Row> rows) {
    Json all = Json::array();
    for (const Row& row : rows) {
        all.push_back({{"file", row.submission.file},
                       {"passed", row.mark.passed()},
                       {"score", score_of(exercise, row.mark.checks)},
                       {"reasons", texts_of(row.mark.reasons())},
                       {"checks", checks_json(row.mark.checks)}});
    }
    return json_text({{"format", 1},
                      {"exercise", exercise.name},
                      {"max_score", exercise.points},
                      {"seed", exercise.common.seed},
                      {"submissions", std::move(all)}});
}

std::string gradescope_json(const Exercise& exercise, std::span<const Row> rows) {
    Mark mark{checks_of(exercise),
              {{"submission", 0, fmt::format("Send one .cu file with the kernel; these were {}.", rows.size())}}};
    if (rows.size() == 1) mark = rows[0].mark;
    Json tests = Json::array();
    for (const Check& check : mark.checks) {
        const double each = worth_of(exercise, tests.size());
        const bool passed = check.state == Check::State::passed;
        const std::string output =
            check.reasons.empty() ? check.figures : fmt::to_string(fmt::join(texts_of(check.reasons), "\n"));
        tests.push_back({{"name", check.name},
                         {"name_format", "text"},
                         {"score", passed ? each : 0},
                         {"max_score", each},
                         {"status", passed ? "passed" : "failed"},
                         {"output", check.state == Check::State::open ? "Not tried." : output},
                         {"output_format", "text"}});
    }
    return json_text({{"score", score_of(exercise, mark.checks)},
                      {"output", fmt::to_string(fmt::join(texts_of(mark.stopped), "\n"))},
                      {"output_format", "text"},
                      {"tests", std::move(tests)}});
}

}  // namespace gridlens::grade
