#include <fmt/format.h>

#include <algorithm>

#include "analysis/trace/phases_file.hpp"
#include "capture/json.hpp"
#include "capture/verdict.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/progress_line.hpp"
#include "core/text.hpp"
#include "data/data_file.hpp"
#include "desktop/headless.hpp"
#include "query/views.hpp"
#include "report/report.hpp"
#include "run/deadline.hpp"
#include "run/page.hpp"
#include "run/speed.hpp"
#include "ui/classroom/figure_options.hpp"

namespace gridlens::cli {
namespace {

void write_files(const RunOptions& options, const Capture& capture, const Analysis& analysis, Outputs& outputs) {
    if (!options.save.empty()) outputs.attempt([&] { save_as(options.save_form(), options.save, capture, analysis); });
    for (const auto& [name, path] : options.dumps) {
        outputs.attempt(
            [&] { write_data_file(path, {capture.buffer(name).layout, capture.buffer(name).after.all()}); });
    }
    for (const auto& [name, path] : options.writers)
        outputs.attempt([&] { write_writers(path, capture.buffer(name)); });
    if (!options.threads.empty()) outputs.attempt([&] { write_threads(options.threads, capture); });
    if (!options.trace.empty())
        outputs.attempt([&] { save_as(SaveAs::chrome_trace, options.trace, capture, analysis); });
}

void write_block_phases(const RunOptions& options, const Outcome& outcome, const Analysis& analysis,
                        const std::optional<Pick>& pick, Progress& progress) {
    const Capture& capture = *outcome.capture;
    const std::optional<BlockNumber> block =
        pick ? selection_of(outcome.capture, &analysis, capture.buffer_or_main(options.setup.shown), *pick).block
             : BlockNumber{};
    if (!block)
        throw Error(
            fmt::format("--phases needs a block, and '{}' is in none; try --select 'block 0'", options.selected));
    analysis::write_phases(options.phases, analysis::trace_block(job_to_trace(outcome), capture.device, *block,
                                                                 {.seed = options.setup.seed}, progress));
}

/// What the options say of a figure holds for a page too.
Link view_of(const RunOptions& options) {
    Link link{{"view", options.views},
              {"select", options.selected},
              {"title", options.title},
              {"at", options.at ? fmt::to_string(*options.at) : ""},
              {"color-by", std::string(options.colouring ? name_of(*options.colouring) : "")},
              {"theme", std::string(options.look ? ui::look_names.at(static_cast<std::size_t>(*options.look)) : "")}};
    std::erase_if(link, [](const auto& setting) { return setting.second.empty(); });
    return link;
}

/// Leaves the outcome in `outcome` as soon as there is one.
int run_and_report(const RunOptions& options, Outcome& outcome, Progress& progress) {
    const Setup& setup = options.setup;
    const bool changes_launch =
        setup.grid || setup.block || setup.fit || setup.per_thread || setup.shared_bytes || !setup.arguments.empty();
    if (setup.source.is<CaptureFile>() && (changes_launch || setup.names_a_model()))
        throw Error("a capture does not run again, so its launch, arguments and device cannot be changed");
    if (options.handout && options.save.empty() && options.html.empty())
        throw Error("--handout needs --save FILE or --html FILE");
    if (options.at > 100) throw Error(fmt::format("--at: {} is more than 100 per cent", *options.at));
    ui::FigureOptions figure{.look = options.look.value_or(ui::Look::dark), .title = options.title};
    figure.size = options.size.value_or(figure.size);
    if (!options.views.empty()) figure.views = parse_views(options.views);
    ui::FigureContents contents{.colouring = options.colouring.value_or(Colouring::block)};
    if (!options.selected.empty()) contents.selected = parse_pick(options.selected);
    if (options.at) contents.at = *options.at / 100;

    check_outputs(options);
    Runner runner;
    std::optional<ProgressLine> line(progress);
    outcome = runner.run(setup, progress);
    if (!outcome.job) contents.program = runner.inspect(setup, progress).program;
    const Capture& capture = *outcome.capture;
    if (!setup.shown.empty()) static_cast<void>(capture.buffer(setup.shown));
    auto analysis = analyze(setup, outcome, progress);
    if (outcome.job)
        analysis =
            with_speed({.setup = setup, .outcome = outcome, .analysis = analysis}, setup.check, runner, progress);
    line.reset();
    if (outcome.job && !options.json) {
        explain_emulator(setup, runner);
        if (const std::string warnings = runner.inspect(setup, progress).warnings; !warnings.empty())
            fmt::print(stderr, "{}\n", trim(warnings));
    }
    Outputs outputs;
    write_files(options, capture, *analysis, outputs);
    if (!options.phases.empty())
        outputs.attempt([&] { write_block_phases(options, outcome, *analysis, contents.selected, progress); });
    if (!options.html.empty()) {
        outputs.attempt([&] {
            const Run run{.setup = setup, .outcome = outcome, .analysis = analysis};
            if (contents.selected)  // A page should not open on a complaint.
                static_cast<void>(selection_of(outcome.capture, analysis.get(), capture.buffer_or_main(setup.shown),
                                               *contents.selected));
            write_page(options.html,
                       {.run = run, .program = contents.program, .view = view_of(options), .handout = options.handout},
                       runner, progress);
        });
    }
    if (!options.png.empty() || !options.svg.empty() || !options.gif.empty()) {
        outputs.attempt([&] {
            const desktop::HeadlessContext opengl;
            ui::export_figures({.setup = setup, .outcome = outcome, .analysis = analysis}, contents, figure,
                               {options.png, options.svg, options.gif});
        });
    }
    progress.throw_if_cancelled();
    fmt::print("{}", options.json ? json_report(capture, *analysis) : text_report(capture, *analysis));
    if (outputs.failed) return 2;
    const auto fails = [&](const Finding& finding) { return severity_of(finding.kind) >= options.fail_on; };
    return std::ranges::any_of(all_findings(capture, *analysis), fails) ? 1 : 0;
}

}  // namespace

int run_command(const RunOptions& options) {
    Deadline deadline(options.total_time_s);
    Outcome outcome;
    try {
        return run_and_report(options, outcome, deadline.progress);
    } catch (const Cancelled&) {
        const Finding timeout{.kind = FindingKind::timeout, .message = deadline.words(deadline.progress.stage())};
        if (outcome.capture) {
            const Analysis unchecked{.findings = {timeout}};
            fmt::print("{}", options.json ? json_report(*outcome.capture, unchecked)
                                          : text_report(*outcome.capture, unchecked));
        } else if (options.json) {
            fmt::print("{}", json_text({{"format", 1},
                                        {"findings", std::vector{timeout}},
                                        {"verdict", "1 error; the launch did not finish"}}));
        } else {
            fmt::print("{}", finding_line({.source_name = options.setup.source.name()}, timeout));
        }
        return 1;
    }
}

}  // namespace gridlens::cli
