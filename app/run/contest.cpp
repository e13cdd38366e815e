#include "run/contest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/comparison.hpp"
#include "core/text.hpp"
#include "run/speed.hpp"
#include "setup/changes.hpp"

namespace gridlens {
namespace {

bool is_parameter(const ptx::Parameter& each) { return each.position != ptx::Parameter::of_variable; }

/// Where only one of two kernels writes a buffer that held data, it uses that as scratch space.
bool holds_result(const CapturedBuffer& a, const CapturedBuffer& b) {
    const int writers = (a.writes.written > 0) + (b.writes.written > 0);
    return writers == 2 || (writers == 1 && a.range_before == ValueRange{});
}

}  // namespace

std::string Contest::name_of(std::size_t index) const {
    const Setup& own = rivals_.at(index);
    const auto any_other = [&](const auto& test) {
        return std::ranges::any_of(rivals_, [&](const Setup& other) { return &other != &own && test(other); });
    };
    const bool shares_file = any_other([&](const Setup& other) { return other.source == own.source; });
    const bool shares_kernel = any_other([&](const Setup& other) { return other.kernel == own.kernel; });
    std::string name = own.source.name();
    if (!own.kernel.empty()) name = shares_file && !shares_kernel ? own.kernel : fmt::format("{}:{}", name, own.kernel);
    if (own.edited_source) {
        const auto is_edit = [&](const Setup& other) { return other.source == own.source && other.edited_source; };
        name += fmt::format(", edit {}", std::count_if(rivals_.data(), &own + 1, is_edit));
    }
    return name;
}

Contest::Names Contest::names_for(const std::vector<ptx::Parameter>& parameters) const {
    const auto named = [](const std::vector<ptx::Parameter>& among, const std::string& name) {
        return std::ranges::find(among, name, &ptx::Parameter::name);
    };
    const bool by_position =
        std::ranges::count_if(parameters, is_parameter) == std::ranges::count_if(first_parameters_, is_parameter);
    Names names;
    for (const ptx::Parameter& own : parameters) {
        auto match = named(first_parameters_, own.name);
        if (match == first_parameters_.end() && by_position && is_parameter(own)) {
            match = first_parameters_.begin() + (&own - parameters.data());
            if (named(parameters, match->name) != parameters.end()) continue;
        }
        if (match != first_parameters_.end() && match->is_pointer == own.is_pointer) names[own.name] = match->name;
    }
    return names;
}

void Contest::keep_own_arguments(Setup& setup, const std::vector<ptx::Parameter>& parameters) {
    std::erase_if(setup.arguments, [&](const auto& argument) {
        const std::string& key = argument.first;
        const bool is_own = std::ranges::any_of(parameters, [&](const ptx::Parameter& each) {
            return each.name == key || each.name.starts_with(key + ".") || std::to_string(each.position) == key;
        });
        if (is_own) taken_.insert(key);
        return !is_own;
    });
}

SameData Contest::take_first_data(Setup& setup, const Names& names) const {
    const Capture& first = *first_.capture;
    const auto is_named = [](const auto& argument) { return !parse_number<std::uint32_t>(argument.first); };
    const bool only_by_name = std::ranges::all_of(setup.arguments, is_named);
    SameData data;
    for (const auto& [own, theirs] : names) {
        const auto argument = std::ranges::find(first.kernel.arguments, theirs, &Argument::name);
        const auto allocation = std::ranges::find(first_.job->allocations, theirs, &Allocation::name);
        if (allocation != first_.job->allocations.end()) data[own] = *allocation;
        if (argument == first.kernel.arguments.end() || argument->value.empty() || argument->is_variable) continue;
        // An example knows best how large its own results are, and what its own numbers mean.
        const CapturedBuffer* buffer = first.find_buffer(theirs);
        const bool is_input = buffer && buffer->writes.written == 0;
        if (!is_input && stated_value(setup, own)) continue;
        if (only_by_name && !setup.arguments.contains(own.substr(0, own.find('.'))))
            setup.arguments.emplace(own, argument->value);
    }
    return data;
}

std::string Contest::difference_of(const Run& run, const Names& names) const {
    const Capture &first = *first_.capture, &capture = run.capture();
    bool any_result = false;
    for (const auto& [own, theirs] : names) {
        const CapturedBuffer *buffer = capture.find_buffer(own), *right = first.find_buffer(theirs);
        if (!buffer || !right || !holds_result(*buffer, *right)) continue;
        any_result = true;
        if (std::string words = analysis::difference_between(*buffer, *right, run.setup.tolerance); !words.empty())
            return words;
    }
    if (any_result) return {};
    if (first.counts.writing_threads + capture.counts.writing_threads > 0) return "the two write no buffer in common";
    return first.printf_text == capture.printf_text ? "" : "they print different text";
}

Contest::Entry Contest::enter(std::size_t index, Progress& progress) {
    Run run{rivals_.at(index)};
    if (run.setup.source.is<CaptureFile>())
        throw Error("a capture does not run again, so it cannot be compared on other data", "source");
    std::vector<ptx::Parameter> parameters = runner_.parameters(run.setup, progress);
    keep_own_arguments(run.setup, parameters);
    const Names names = names_for(parameters);
    const SameData data = first_.capture ? take_first_data(run.setup, names) : SameData{};
    run.outcome = runner_.run(run.setup, progress, data);
    run.analysis = analyze(run.setup, run.outcome, progress);
    run.analysis = with_speed(run, true, runner_, progress);
    Contender contender = contender_of(name_of(index), run.capture(), *run.analysis);
    if (first_.capture) {
        contender.difference = difference_of(run, names);
    } else {
        first_ = run.outcome;
        first_parameters_ = std::move(parameters);
    }
    return {std::move(run), std::move(contender)};
}

void Contest::check_arguments() const {
    for (const auto& [key, value] : rivals_.front().arguments) {
        if (!taken_.contains(key))
            throw Error(fmt::format("none of the kernels has an argument '{}'", key), "arg " + key);
    }
}

}  // namespace gridlens
