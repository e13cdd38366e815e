#include "run/trials.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/text.hpp"
#include "ptx/diagnostics.hpp"
#include "query/budgets.hpp"
#include "run/run.hpp"
#include "setup/stated_launch.hpp"

namespace gridlens {
namespace {

Error mistake_at(const std::filesystem::path& file, int line, std::string_view words) {
    return Error(fmt::format("{}:{}: {}", file.string(), line, words), "exercise");
}

Value value_at_size(const Exercise& exercise, const Exercise::Argument& argument, const ExerciseSize& size) try {
    Value value(argument.value);
    if (value.numbers() || value.is_null()) return value;
    if (argument.value.find_first_of(":[{") == std::string::npos && !value.buffer_if_any())
        return fmt::to_string(evaluate(argument.value, size.values));
    BufferValue buffer = value.buffer();
    if (const auto* formula = std::get_if<SizeFormula>(&buffer.size))
        buffer.size = evaluate_extent(fmt::to_string(fmt::join(formula->terms, ",")), size.values);
    if (buffer.file()) buffer.contents = DataFile{(exercise.file.parent_path() / buffer.file()->path).string()};
    return buffer;
} catch (const Error& error) {
    throw mistake_at(exercise.file, argument.line, error.what());
}

/// The reference, or a kernel that a budget names. It must run without errors.
class OwnKernel {
public:
    OwnKernel(const Exercise& exercise, const std::string& name, Runner& runner, Progress& progress)
        : exercise_(exercise),
          listing_(name == "starter" ? exercise.starter : exercise.kernels.at(name)),
          name_(name),
          runner_(runner),
          progress_(progress) {
        // Empty lines before it make the compiler's lines those of the file.
        Setup code{.source = listing_.file.string() + ".cu",
                   .edited_source = std::string(exercise.launch_only ? 0 : listing_.line - 1, '\n') + listing_.text};
        code_ = trial_code(exercise, std::move(code));
    }

    [[nodiscard]] std::vector<Answers::Parameter> parameters() const try {
        return parameters_of(code_, runner_, progress_);
    } catch (const Error& error) {
        const std::vector<ptx::Diagnostic> said = ptx::diagnostics_in(error.what());
        const auto first = std::ranges::find_if(said, &ptx::Diagnostic::is_error);
        if (first != said.end())
            throw mistake_at(listing_.file, first->file == code_.source.name() ? first->line : listing_.line,
                             fmt::format("the {} does not compile: {}", name_, first->message));
        if (error.subject() != "kernel") throw;
        throw mistake_at(exercise_.file, exercise_.kernel_line,
                         fmt::format("the {} has no kernel called {}, or several", name_, code_.kernel));
    }

    [[nodiscard]] Run run(const std::vector<Answers::Parameter>& parameters, const ExerciseSize& size) const {
        Run run;
        try {
            run.setup = trial_setup(exercise_, parameters, size, code_);
            run.outcome = runner_.run(run.setup, progress_);
        } catch (const Error& error) {
            if (error.subject() == "exercise") throw;
            if (error.subject() == "cover") throw mistake_at(exercise_.file, exercise_.cover.line, error.what());
            for (const auto& [name, argument] : exercise_.arguments) {
                if (error.subject() == "arg " + name) throw mistake_at(exercise_.file, argument.line, error.what());
            }
            throw mistake_at(listing_.file, listing_.line,
                             fmt::format("the {} cannot run at {}: {}", name_, size.name, error.what()));
        }
        run.analysis = analyze(run.setup, run.outcome, progress_);
        for (const Finding& finding : run.findings()) {
            if (!fails_a_trial(finding)) continue;
            throw mistake_at(listing_.file, finding.line > 0 && !exercise_.launch_only ? finding.line : listing_.line,
                             fmt::format("the {} itself fails at {}: {}: {}", name_, size.name, name_of(finding.kind),
                                         finding.message));
        }
        return run;
    }

private:
    const Exercise& exercise_;
    const Listing& listing_;
    std::string name_;
    Runner& runner_;
    Progress& progress_;
    Setup code_;
};

void check_values_given(const Exercise& exercise, const std::vector<Answers::Parameter>& parameters) {
    for (const Answers::Parameter& each : parameters) {
        const auto argument = exercise.arguments.find(each.name);
        if (argument == exercise.arguments.end()) {
            if (!each.is_pointer && exercise.sizes[0].values.contains(each.name)) continue;
            throw mistake_at(exercise.file, exercise.kernel_line,
                             fmt::format("nothing gives {0} a value; add '> arg {0}={1}'", each.name,
                                         each.is_pointer ? "[n]:random" : "1"));
        }
        const auto buffer = Value(argument->second.value).buffer_if_any();
        if (each.is_pointer && buffer && buffer->size.index() == 0 && buffer->contents.index() < 2)
            throw mistake_at(exercise.file, argument->second.line,
                             fmt::format("{0} needs a size, as in {0}=[n]:random", each.name));
    }
}

std::vector<std::string> checked_buffers(const Exercise& exercise, const std::vector<Run>& runs) {
    const Capture& largest = runs.back().capture();
    for (const auto& [name, line] : exercise.checked) {
        if (!largest.find_buffer(name))
            throw mistake_at(exercise.file, line, fmt::format("the reference has no buffer called {}", name));
    }
    std::vector<std::string> names;
    for (const CapturedBuffer& buffer : largest.buffers) {
        const auto writes = [&](const Run& run) { return run.capture().buffer(buffer.name).writes.written > 0; };
        if (exercise.checked.empty() ? std::ranges::any_of(runs, writes) : exercise.checked.contains(buffer.name))
            names.push_back(buffer.name);
    }
    const Listing& reference = exercise.kernels.at("reference");
    if (names.empty())
        throw mistake_at(reference.file, reference.line,
                         "the reference writes no buffer, so there is nothing to check");
    return names;
}

std::int64_t limit_of(const Exercise& exercise, const Budget& budget, const std::map<std::string, Run>& runs) {
    const BudgetFigure& figure = budget_figure(budget.figure);
    FormulaValues values = exercise.sizes.back().values;
    for (const auto& [name, run] : runs)
        values[name] = static_cast<std::int64_t>(figure.of(run.capture(), *run.analysis));
    try {
        const double exact = evaluate(budget.formula, values);
        const auto limit = static_cast<std::int64_t>(budget.at_least ? std::ceil(exact) : std::floor(exact));
        if (const std::int64_t own = values.at("reference"); budget.at_least ? own < limit : own > limit)
            throw Error(fmt::format("the reference itself misses this budget, with {} against {}", figure.text(own),
                                    figure.text(limit)));
        return limit;
    } catch (const Error& error) {
        throw mistake_at(exercise.file, budget.line, error.what());
    }
}

}  // namespace

bool fails_a_trial(const Finding& finding) {
    return severity_of(finding.kind) == Severity::error || finding.kind == FindingKind::incomplete;
}

Setup trial_code(const Exercise& exercise, Setup code) {
    Setup setup = exercise.common;
    setup.source = code.source;
    setup.edited_source = std::move(code.edited_source);
    setup.confined = code.confined;
    setup.may_be_example = exercise.launch_only;
    setup.engine = EngineChoice::emulator;
    const StatedLaunch stated = stated_launch(*setup.edited_source, setup.source.name());
    setup.kernel = stated.contains("kernel") && !exercise.launch_only ? stated.at("kernel").value : exercise.kernel;
    return setup;
}

std::vector<Answers::Parameter> parameters_of(const Setup& code, Runner& runner, Progress& progress) {
    std::vector<Answers::Parameter> parameters;
    for (const ptx::Parameter& each : runner.parameters(code, progress)) {
        if (each.position != ptx::Parameter::of_variable)
            parameters.push_back({each.name, each.type, each.is_pointer, each.layout.scalar, each.layout.channels});
    }
    return parameters;
}

Setup trial_setup(const Exercise& exercise, const std::vector<Answers::Parameter>& parameters, const ExerciseSize& size,
                  Setup code) {
    const std::string name = code.source.name();
    StatedLaunch stated = stated_launch(*code.edited_source, name);
    if (exercise.launch_only && !stated.contains("grid"))
        throw Error(fmt::format("{} states no grid; add a line such as '//! grid: (n + 255) / 256'", name), "grid");
    if (!stated.contains("block")) stated.insert(stated_launch(exercise.starter.text, name).extract("block"));
    apply_stated(stated, size.values, name, code);
    for (const Answers::Parameter& each : parameters) {
        if (const auto value = size.values.find(each.name); value != size.values.end() && !each.is_pointer)
            code.arguments[each.name] = std::to_string(value->second);
    }
    for (const auto& [key, argument] : exercise.arguments)
        code.arguments[key] = value_at_size(exercise, argument, size);
    code.cover = exercise.cover.value;
    return code;
}

std::shared_ptr<const Answers> answers_of(const Exercise& exercise, Runner& runner, Progress& progress) {
    if (exercise.answers) return exercise.answers;
    const OwnKernel reference(exercise, "reference", runner, progress);
    Answers answers{.parameters = reference.parameters()};
    check_values_given(exercise, answers.parameters);
    std::vector<Run> runs;
    runs.reserve(exercise.sizes.size());
    for (const ExerciseSize& size : exercise.sizes) runs.push_back(reference.run(answers.parameters, size));
    const std::vector<std::string> checked = checked_buffers(exercise, runs);
    for (const Run& run : runs) {
        auto& results = answers.results.emplace_back();
        for (const std::string& name : checked)
            results[name] = {run.capture().buffer(name).layout, run.capture().buffer(name).after};
    }
    std::map<std::string, Run> largest{{"reference", runs.back()}};
    std::vector<std::string> baselines{"starter"};
    std::ranges::copy(exercise.kernels | std::views::keys, std::back_inserter(baselines));
    for (const std::string& name : baselines) {
        const auto names_it = [&](const Budget& budget) { return budget.formula.find(name) != std::string::npos; };
        if (largest.contains(name) || std::ranges::none_of(exercise.budgets, names_it)) continue;
        const OwnKernel baseline(exercise, name, runner, progress);
        largest[name] = baseline.run(baseline.parameters(), exercise.sizes.back());
    }
    for (const Budget& budget : exercise.budgets) answers.limits.push_back(limit_of(exercise, budget, largest));
    return std::make_shared<const Answers>(std::move(answers));
}

}  // namespace gridlens
