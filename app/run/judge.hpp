#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "run/run.hpp"
#include "setup/exercise.hpp"

// Holds a solution against an exercise. The window and the grader both go by this.
namespace gridlens {

struct Reason {
    std::string kind;  ///< A finding's, or "launch", "budget", "compile-error", "contract" or "submission".
    int line = 0;
    std::string message;
    std::string size;  ///< At which it showed; empty where it holds for all.

    /// "race at n=33, line 12: …".
    [[nodiscard]] std::string text() const;
};

/// One size, or one budget.
struct Check {
    enum class State { open, passed, failed };

    std::string name;
    State state = State::open;
    std::string figures;  ///< Of a budget: "1,200, at most 5,000".
    std::vector<Reason> reasons;
};

/// "passed", "failed" or "not tried".
[[nodiscard]] std::string_view name_of(Check::State state);

/// "at most 5,000".
[[nodiscard]] std::string bound_text(const Budget& budget, std::int64_t limit);

/// Its sizes and then its budgets, all open.
[[nodiscard]] std::vector<Check> checks_of(const Exercise& exercise);

[[nodiscard]] bool all_passed(const std::vector<Check>& checks);
/// The sizes share their points equally, and so do the budgets.
[[nodiscard]] double worth_of(const Exercise& exercise, std::size_t check);
[[nodiscard]] double score_of(const Exercise& exercise, const std::vector<Check>& checks);

/// The solution's name for one of the exercise's parameters or variables. `own` are its parameters.
template <typename Named>
[[nodiscard]] std::string own_name(const Answers& answers, const std::vector<Named>& own, const std::string& name) {
    const auto found = std::ranges::find(answers.parameters, name, &Answers::Parameter::name);
    return found == answers.parameters.end() ? name : own.at(found - answers.parameters.begin()).name;
}

struct Judged {
    std::size_t index = 0;  ///< In checks_of.
    Check check;
    std::optional<Run> run;  ///< Of a size that could be launched.
};

/// Tells each check as it is settled. Budgets stay open unless every size has passed, and so do the sizes after a
/// timeout. `work` has a source and its text. Throws an Error if that does not compile or is not the kernel asked for.
void judge(const Exercise& exercise, const Answers& answers, const Setup& work, Runner& runner, Progress& progress,
           const std::function<void(Judged)>& tell);

}  // namespace gridlens
