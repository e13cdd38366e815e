#include <fmt/format.h>

#include <algorithm>

#include "capture/handout.hpp"
#include "capture/verdict.hpp"
#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/shortages.hpp"
#include "core/files.hpp"
#include "data/data_file.hpp"
#include "engine/program_file.hpp"
#include "lesson/library.hpp"
#include "lesson/stage.hpp"
#include "ui/classroom/figure_options.hpp"
#include "workspace/chrome_trace.hpp"
#include "workspace/sources.hpp"

namespace gridlens::cli {
namespace {

void write_writers(const std::string& path, const CapturedBuffer& buffer) {
    Buffer numbers({Scalar::i64, buffer.layout.extent});
    std::ranges::fill(numbers.bytes.span<std::int64_t>(), -1);
    std::ranges::transform(buffer.writers.all(), numbers.bytes.span<std::int64_t>().begin(),
                           [](Writer writer) { return writer.written() ? std::int64_t{writer.thread().value} : -1; });
    write_data_file(path, numbers.view());
}

void write_threads(const std::string& path, const Capture& capture) {
    write_file(path, [&](std::ostream& out) {
        out << "block_x,block_y,block_z,thread_x,thread_y,thread_z,warp,lane,warp_slot,sm,working\n";
        for (const ThreadRecord& record : capture.threads.all()) {
            const Index3 block = record.block_idx(), thread = record.thread_idx();
            out << fmt::format("{},{},{},{},{},{},{},{},{},{},{:d}\n", block.x, block.y, block.z, thread.x, thread.y,
                               thread.z, capture.launch.block.linear(thread) / warp_size, record.lane(),
                               record.warp_slot(), record.sm().value, record.working());
        }
    });
}

void write_files(const RunOptions& options, const SavedCapture& run, Outputs& outputs) {
    const Capture& capture = *run.capture;
    if (!options.save.empty()) {
        const SavedCapture saved = options.handout ? handout_of(capture, *run.analysis) : run;
        outputs.attempt([&] { save_capture(options.save, *saved.capture, *saved.analysis); });
    }
    for (const auto& [name, path] : options.dumps) {
        outputs.attempt(
            [&] { write_data_file(path, {capture.buffer(name).layout, capture.buffer(name).after.all()}); });
    }
    for (const auto& [name, path] : options.writers)
        outputs.attempt([&] { write_writers(path, capture.buffer(name)); });
    if (!options.threads.empty()) outputs.attempt([&] { write_threads(options.threads, capture); });
    if (!options.trace.empty())
        outputs.attempt([&] { write_chrome_trace(options.trace, capture, Schedule(capture, Progress())); });
}

Outcome outcome_of(const RunOptions& options, const ProgramRecord* program, Runner& runner, Progress& progress) {
    if (options.launch == 0) return runner.run(options.setup, progress);
    const auto launch = launch_numbered(program, options.launch);
    return {.capture = launch->capture, .saved_analysis = launch->saved_analysis};
}

}  // namespace

int run_command(const RunOptions& options) {
    const Setup& setup = options.setup;
    if (is_lesson_file(setup.source))
        throw Error(fmt::format("{} is a lesson; 'gridlens lessons FILE' plays it without a window", setup.source));
    const bool changes_launch =
        setup.grid || setup.block || setup.fit || setup.shared_bytes || !setup.arguments.empty();
    if (is_capture_file(setup.source) && (changes_launch || setup.names_a_model()))
        throw Error("a capture does not run again, so its launch, arguments and device cannot be changed");
    if (options.handout && options.save.empty()) throw Error("--handout needs --save FILE");
    if (options.at > 100) throw Error(fmt::format("--at: {} is more than 100 per cent", *options.at));
    ui::FigureOptions figure{.look = options.look, .title = options.title};
    figure.size = options.size.value_or(figure.size);
    if (!options.views.empty()) figure.views = parse_views(options.views);
    ui::FigureContents contents{.colouring = options.colouring.value_or(Colouring::block)};
    if (!options.selected.empty()) contents.selected = parse_pick(options.selected);
    if (options.at) contents.at = *options.at / 100;
    if (is_capture_file(setup.source)) contents.program = load_program(setup.source);

    Runner runner;
    Progress progress;
    const Outcome outcome = outcome_of(options, contents.program.get(), runner, progress);
    const Capture& capture = *outcome.capture;
    if (!setup.shown.empty()) static_cast<void>(capture.buffer(setup.shown));
    const auto analysis = analyze(setup, outcome, progress);
    if (outcome.job && !options.json) explain_emulator(setup, runner);
    Outputs outputs;
    write_files(options, {outcome.capture, analysis}, outputs);
    if (!options.png.empty() || !options.gif.empty()) {
        outputs.attempt([&] {
            ui::export_figures({.setup = setup, .outcome = outcome, .analysis = analysis}, contents, figure,
                               options.png, options.gif);
        });
    }
    fmt::print("{}", options.json ? json_report(capture, *analysis) : text_report(capture, *analysis));
    if (outputs.failed) return 2;
    const auto fails = [&](const Finding& finding) { return severity_of(finding.kind) >= options.fail_on; };
    return std::ranges::any_of(all_findings(capture, *analysis), fails) ? 1 : 0;
}

}  // namespace gridlens::cli
