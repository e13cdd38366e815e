#include "run/judge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/comparison.hpp"
#include "core/text.hpp"
#include "query/budgets.hpp"
#include "run/example_code.hpp"
#include "run/trials.hpp"

namespace gridlens {
namespace {

using Parameters = std::vector<Answers::Parameter>;

std::string declaration(const std::string& kernel, const Parameters& parameters) {
    std::vector<std::string> parts;
    for (const Answers::Parameter& each : parameters) parts.push_back(each.type + " " + each.name);
    return fmt::format("{}({})", kernel, fmt::join(parts, ", "));
}

/// A whole number may have a sign or none, and a parameter any name.
bool takes_the_same(const Answers::Parameter& a, const Answers::Parameter& b) {
    const bool whole_numbers = !a.is_pointer && !is_real(a.scalar) && !is_real(b.scalar);
    return a.is_pointer == b.is_pointer && a.channels == b.channels &&
           (whole_numbers ? size_of(a.scalar) == size_of(b.scalar) : a.scalar == b.scalar);
}

/// The text to compile where only the launch is the student's. It is the starter's if they gave nothing else.
std::string given_code(const Exercise& exercise, const Setup& work) {
    const auto without_lines = [](std::string code) {
        std::erase(code, '\n');
        return code;
    };
    const std::string own = bare_code(*work.edited_source), given = bare_code(exercise.starter.text);
    if (own == given) return *work.edited_source;
    if (!own.empty() && without_lines(own) != without_lines(given))
        throw Error("This exercise asks only for a launch: change the //! lines, and leave the kernel as it was.",
                    "kernel");
    return exercise.starter.text;
}

class Judge {
public:
    Judge(const Exercise& exercise, const Answers& answers, const Setup& work, Runner& runner, Progress& progress)
        : exercise_(exercise), answers_(answers), runner_(runner), progress_(progress) {
        compiled_ = code_ = trial_code(exercise, work);
        if (exercise.launch_only) compiled_.edited_source = given_code(exercise, work);
        const std::string wanted = declaration(exercise.kernel, answers.parameters);
        const bool has_kernels = !runner.inspect(compiled_, progress).kernels.empty();
        try {
            own_ = parameters_of(compiled_, runner, progress);
        } catch (const Error& error) {
            if (error.subject() != "kernel" && has_kernels) throw;
            throw Error(fmt::format("The exercise asks for one __global__ function {}, and {} does not have it.",
                                    wanted, work.source.name()),
                        "kernel");
        }
        if (!std::ranges::equal(own_, answers.parameters, takes_the_same))
            throw Error(
                fmt::format("The exercise asks for {}, and this is {}.", wanted, declaration(code_.kernel, own_)),
                "kernel");
    }

    void try_size(Judged& judged) const {
        const ExerciseSize& size = exercise_.sizes[judged.index];
        std::vector<Reason>& reasons = judged.check.reasons;
        try {
            judged.run = run_at(judged.index);
            for (const Finding& finding : judged.run->findings()) {
                if (fails_a_trial(finding))
                    reasons.push_back(
                        {std::string(name_of(finding.kind)), std::max(finding.line, 0), finding.message, size.name});
            }
        } catch (const Error& error) {
            if (error.subject() == "exercise") throw;
            reasons.push_back({"launch", 0, error.what(), size.name});
        }
        judged.check.state = reasons.empty() ? Check::State::passed : Check::State::failed;
    }

    void try_budget(Judged& judged, const Run& largest) const {
        const std::size_t index = judged.index - exercise_.sizes.size();
        const Budget& budget = exercise_.budgets[index];
        const BudgetFigure& figure = budget_figure(budget.figure);
        const auto got = static_cast<std::int64_t>(figure.of(largest.capture(), *largest.analysis));
        const std::int64_t limit = answers_.limits[index];
        const std::string bound = bound_text(budget, limit);
        const bool kept = budget.at_least ? got >= limit : got <= limit;
        judged.check.figures = fmt::format("{}, {}", figure.text(got), bound);
        judged.check.state = kept ? Check::State::passed : Check::State::failed;
        if (kept) return;
        const int line = figure.worst_line(*largest.analysis);
        judged.check.reasons.push_back(
            {"budget", line,
             fmt::format("The results are right, but the budget for {} is {}, and this has {}.{}", figure.words, bound,
                         figure.text(got), line > 0 ? fmt::format(" Line {} has the most.", line) : ""),
             exercise_.sizes.back().name});
    }

private:
    [[nodiscard]] Run run_at(std::size_t index) const {
        const auto& results = answers_.results[index];
        Run run{trial_setup(exercise_, answers_.parameters, exercise_.sizes[index], code_)};
        Setup& setup = run.setup;
        for (auto& [name, value] : std::exchange(setup.arguments, {}))
            setup.arguments[own_name(answers_, own_, name)] = value;
        setup.kernel = code_.kernel;
        setup.cover = own_name(answers_, own_, setup.cover);
        setup.shown = own_name(answers_, own_, results.begin()->first);
        Setup launched = setup;
        launched.edited_source = compiled_.edited_source;
        run.outcome = runner_.run(launched, progress_);
        Analysis analysis = *analyze(setup, run.outcome, progress_);
        const Capture& capture = run.capture();
        const bool finished = !capture.timed_out();
        for (const auto& [name, right] : results) {
            const CapturedBuffer& buffer = capture.buffer(own_name(answers_, own_, name));
            if (buffer.layout.bytes() != right.layout.bytes() || buffer.layout.scalar != right.layout.scalar)
                throw Error(fmt::format("{} is {}, but the exercise's answer is {}", buffer.name,
                                        to_string(buffer.layout), to_string(right.layout)));
            if (finished)
                analysis::compare_buffer(capture, buffer, right.values, setup.tolerance, run.outcome.job.get(),
                                         analysis, progress_);
        }
        run.analysis = std::make_shared<const Analysis>(std::move(analysis));
        return run;
    }

    const Exercise& exercise_;
    const Answers& answers_;
    Runner& runner_;
    Progress& progress_;
    Setup code_, compiled_;
    Parameters own_;
};

}  // namespace

std::string Reason::text() const {
    return fmt::format("{}{}{}: {}", kind, size.empty() ? "" : " at " + size,
                       line > 0 ? fmt::format(", line {}", line) : "", message);
}

std::string_view name_of(Check::State state) {
    return state == Check::State::passed ? "passed" : state == Check::State::failed ? "failed" : "not tried";
}

std::string bound_text(const Budget& budget, std::int64_t limit) {
    return fmt::format("at {} {}", budget.at_least ? "least" : "most", budget_figure(budget.figure).text(limit));
}

std::vector<Check> checks_of(const Exercise& exercise) {
    std::vector<Check> checks;
    checks.reserve(exercise.sizes.size() + exercise.budgets.size());
    for (const ExerciseSize& size : exercise.sizes) checks.push_back({size.name});
    for (const Budget& budget : exercise.budgets) checks.push_back({std::string(budget_figure(budget.figure).words)});
    return checks;
}

bool all_passed(const std::vector<Check>& checks) {
    return std::ranges::count(checks, Check::State::passed, &Check::state) == std::ssize(checks);
}

double worth_of(const Exercise& exercise, std::size_t check) {
    const double for_budgets = exercise.budgets.empty() ? 0 : exercise.points * exercise.budget_share;
    return check < exercise.sizes.size() ? (exercise.points - for_budgets) / static_cast<double>(exercise.sizes.size())
                                         : for_budgets / static_cast<double>(exercise.budgets.size());
}

double score_of(const Exercise& exercise, const std::vector<Check>& checks) {
    double score = 0;
    for (std::size_t i = 0; i < checks.size(); ++i)
        score += checks[i].state == Check::State::passed ? worth_of(exercise, i) : 0;
    return std::round(100 * score) / 100;
}

void judge(const Exercise& exercise, const Answers& answers, const Setup& work, Runner& runner, Progress& progress,
           const std::function<void(Judged)>& tell) {
    const Judge judge(exercise, answers, work, runner, progress);
    const std::vector<Check> checks = checks_of(exercise);
    std::optional<Run> largest;
    bool right = true, stuck = false;
    for (std::size_t i = 0; i < checks.size() && !stuck; ++i) {
        Judged judged{i, checks[i]};
        if (i < exercise.sizes.size()) {
            judge.try_size(judged);
            largest = judged.run;
            right &= judged.check.reasons.empty();
            stuck = std::ranges::count(judged.check.reasons, name_of(FindingKind::timeout), &Reason::kind) > 0;
        } else if (right) {
            judge.try_budget(judged, *largest);
        }
        tell(std::move(judged));
    }
}

}  // namespace gridlens
