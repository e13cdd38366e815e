#include "ui/editor/source_marks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "ptx/diagnostics.hpp"
#include "ui/block/block_view.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

/// Follows lines through an edit, by what the two texts have in common at their start and end.
class LineMap {
public:
    LineMap(std::string_view from, std::string_view to) {
        const auto before = split(from, "\n"), after = split(to, "\n");
        head_ = std::ranges::mismatch(before, after).in1 - before.begin();
        tail_from_ = before.rend() - std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first;
        shift_ = static_cast<int>(std::ssize(after) - std::ssize(before));
    }

    /// 0 for a line that cannot be followed.
    int operator()(int line) const {
        return line <= head_ || shift_ == 0 ? line : line > tail_from_ ? line + shift_ : 0;
    }

private:
    std::ptrdiff_t head_, tail_from_;
    int shift_;
};

void add_compiler_messages(const Workspace& workspace, const Document& document, SourceMarks& marks) {
    const bool failed = workspace.problem() && workspace.problem()->subject() == "source";
    const std::optional<std::string>& edit = workspace.setup().edited_source;
    const LineMap moved(edit ? document.plain(*edit) : document.saved(), document.text);
    for (const ptx::Diagnostic& each :
         ptx::diagnostics_in(failed ? workspace.problem()->what() : workspace.source().warnings)) {
        const bool here = each.file == document.name();
        const int line = here ? moved(each.line) : 0;
        marks.notes[line].push_back({each.is_error ? Severity::error : Severity::warning, "compiler", each.message});
        if (each.is_error)
            marks.compile_errors.emplace_back(
                line, here ? each.message : fmt::format("{}:{}: {}", each.file, each.line, each.message));
    }
}

void add_moment(const Stepper& stepper, const LineMap& moved, SourceMarks& marks) {
    const analysis::BlockTrace& trace = *stepper.trace();
    const std::uint32_t warp = stepper.thread() / warp_size, lane = stepper.thread() % warp_size;
    for (const std::string& name : variable_names(trace)) {
        const analysis::VariableLanes variable(trace, name, warp, stepper.step());
        const std::optional<std::size_t> set = variable.step_set(lane);
        if (!set) continue;
        std::string& words = marks.values[moved(trace.steps[*set].line)];
        words += fmt::format("{}{} = {}", words.empty() ? "" : ", ", name, variable.words(lane));
    }
    if (const auto gap = stepper.race ? barrier_gap(trace, *stepper.race) : std::nullopt)
        marks.barrier_before = moved(gap->second);
}

struct Figure {
    std::string text, meaning;
    bool poor = false;
};

Figure lanes_figure(const LineCounts& counts) {
    if (counts.warp_steps == 0) return {};
    const double mean = static_cast<double>(counts.active_lanes) / counts.warp_steps;
    return {fmt::format("{:.0f}", mean),
            fmt::format("On average {:.1f} of a warp's 32 lanes are active on this line.", mean), mean < 16};
}

Figure cost_figure(const AccessCounts& loads, const AccessCounts& stores, std::string_view unit, double poor_from) {
    const AccessCounts all{loads.accesses + stores.accesses, loads.cost + stores.cost, loads.fewest + stores.fewest};
    if (all.accesses == 0) return {};
    const auto each = [](std::uint64_t total, const AccessCounts& of) {
        return fmt::format("{:g}", std::round(10.0 * total / of.accesses) / 10);
    };
    Figure figure{fmt::format("{} / {}", each(all.cost, all), each(all.fewest, all))};
    for (const AccessCounts* part : {&loads, &stores}) {
        if (part->accesses == 0) continue;
        figure.poor |= part->cost > poor_from * part->fewest;
        figure.meaning +=
            fmt::format("{}{} by a warp: {} {} each, where {} would do.", figure.meaning.empty() ? "" : "\n",
                        counted(part->accesses, part == &loads ? "load" : "store"), each(part->cost, *part), unit,
                        each(part->fewest, *part));
    }
    return figure;
}

struct Column {
    std::string_view heading, meaning;
    float width;
    Figure (*figure)(const LineCounts&);
};

constexpr std::array<Column, 3> all_columns{{
    {"lanes", "Active lanes of a warp's 32, on average.", 46, lanes_figure},
    {"sectors", "Sectors of 32 bytes for each global access by a warp, against the fewest that could hold its bytes.",
     70,
     [](const LineCounts& of) { return cost_figure(of.memory.global_loads, of.memory.global_stores, "sectors", 1.9); }},
    {"passes", "Passes over the banks for each shared access by a warp, against those without bank conflicts.", 62,
     [](const LineCounts& of) { return cost_figure(of.memory.shared_loads, of.memory.shared_stores, "passes", 1); }},
}};

/// False for a .ptx file with line information, whose line numbers are those of the source that it was made from.
bool has_own_lines(const Job& job) { return job.kernel.source != job.kernel.ptx || job.entry().file.empty(); }

}  // namespace

SourceMarks marks_for(const Context& context, std::string_view text) {
    const Workspace& workspace = context.workspace;
    const Document* document = context.editor.document();
    SourceMarks marks;
    if (document) add_compiler_messages(workspace, *document, marks);
    const Run* run = workspace.current();
    if (!run || run->setup.source != workspace.setup().source) return marks;

    if (run->repeatable() && !has_own_lines(*run->outcome.job)) return marks;

    const std::string& source = run->capture().kernel.source;
    const std::string ran = document ? document->plain(source) : source;
    const LineMap moved(ran, text);
    marks.current = ran == text;
    if (!marks.compile_errors.empty() || context.classroom.asking()) return marks;
    for (const Finding& finding : run->findings()) {
        marks.notes[moved(finding.line)].push_back(
            {severity_of(finding.kind), std::string(name_of(finding.kind)), finding.message});
    }
    if (const ProgramRecord* program = workspace.program.record.get(); program && !program->findings.empty()) {
        const auto lines = split(ran, "\n");
        for (const HostFinding& finding : program->findings) {
            // The text of the line tells whether the program that ran is still this one.
            const HostLine& place = finding.place;
            if (place.file == run->capture().kernel.source_name && place.line > 0 && place.line <= std::ssize(lines) &&
                trim(lines[place.line - 1]) == place.text)
                marks.notes[moved(place.line)].push_back({finding.severity, finding.kind, finding.message});
        }
    }
    if (context.place() == Place::block && workspace.stepper.trace()) add_moment(workspace.stepper, moved, marks);
    for (auto& [line, notes] : marks.notes) std::ranges::stable_sort(notes, std::greater(), &LineNote::severity);
    if (!run->analysis) return marks;
    marks.counts_partial = run->analysis->blocks_checked.has_value();
    for (const auto& [line, counts] : run->analysis->lines) marks.counts[moved(line)] = counts;
    return marks;
}

CountColumns::CountColumns(const SourceMarks& marks) : marks_(marks) {
    for (std::size_t i = 0; i < all_columns.size(); ++i) {
        const auto has_figure = [&](const auto& line) { return !all_columns[i].figure(line.second).text.empty(); };
        if (std::ranges::any_of(marks.counts, has_figure)) columns_.push_back(i);
    }
}

float CountColumns::width() const {
    float total = 0;
    for (const std::size_t i : columns_) total += px(all_columns[i].width);
    return total;
}

void CountColumns::draw_headings(Rect rect) const {
    const Pen pen(rect);
    for (const std::size_t i : columns_) {
        const Rect cell = rect.cut_left(px(all_columns[i].width));
        pen.text(cell.centre(), all_columns[i].heading, theme().muted, small_font, centred);
        if (pointer_in(cell)) tooltip(all_columns[i].meaning, all_columns[i].heading);
    }
}

void CountColumns::draw_line(Rect rect, int line) const {
    if (!marks_.counts.contains(line)) return;
    const Pen pen(rect);
    for (const std::size_t i : columns_) {
        const Rect cell = rect.cut_left(px(all_columns[i].width));
        const Figure figure = all_columns[i].figure(marks_.counts.at(line));
        if (figure.text.empty()) continue;
        const Colour colour = figure.poor ? theme().warning : theme().muted;
        pen.text(cell.centre(), figure.text, with_alpha(colour, marks_.current ? 1 : 0.4F),
                 figure.poor ? small_bold_font : small_font, centred);
        landmark(fmt::format("line {} {} {}", line, all_columns[i].heading, figure.text), cell);
        if (pointer_in(cell)) tooltip(figure.meaning, marks_.counts_partial ? "In the checked blocks only" : "");
    }
}

}  // namespace gridlens::ui
