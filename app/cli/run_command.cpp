#include <fmt/format.h>

#include <algorithm>

#include "capture/capture_file.hpp"
#include "capture/verdict.hpp"
#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "core/files.hpp"
#include "data/data_file.hpp"
#include "render/export.hpp"
#include "workspace/runner.hpp"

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

void write_files(const RunOptions& options, const Capture& capture, const Analysis& analysis) {
    if (!options.save.empty()) save_capture(options.save, capture, analysis);
    for (const auto& [name, path] : options.dumps) {
        const CapturedBuffer& buffer = capture.buffer(name);
        write_data_file(path, {buffer.layout, buffer.after.all()});
    }
    for (const auto& [name, path] : options.writers) write_writers(path, capture.buffer(name));
    if (!options.threads.empty()) write_threads(options.threads, capture);
    if (options.png.empty()) return;
    render::ExportOptions picture{.buffer = options.setup.shown};
    picture.colouring = options.colouring.value_or(picture.colouring);
    picture.size = options.size.value_or(picture.size);
    render::export_png(options.png, capture, analysis, picture);
}

}  // namespace

int run_command(const RunOptions& options) {
    Runner runner;
    Progress progress;
    const Outcome outcome = runner.run(options.setup, progress);
    const Capture& capture = *outcome.capture;
    if (!options.setup.shown.empty()) static_cast<void>(capture.buffer(options.setup.shown));
    const auto analysis = analyze(options.setup, outcome, progress);
    write_files(options, capture, *analysis);
    fmt::print("{}", options.json ? json_report(capture, *analysis) : text_report(capture, *analysis));
    const auto fails = [&](const Finding& finding) { return severity_of(finding.kind) >= options.fail_on; };
    return std::ranges::any_of(all_findings(capture, *analysis), fails) ? 1 : 0;
}

}  // namespace gridlens::cli
