#include <fmt/format.h>

#include <algorithm>

#include "capture/json.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "report/comparison_report.hpp"
#include "report/report.hpp"
#include "run/contest.hpp"
#include "setup/rivals.hpp"

namespace gridlens::cli {

int compare_command(const RunOptions& options, const std::vector<std::string>& words) {
    std::vector<Setup> rivals;
    for (const std::string& word : words)
        std::ranges::move(rivals_named(word, options.setup), std::back_inserter(rivals));
    Runner runner;
    Progress progress;
    Contest contest(rivals, runner);
    std::vector<Contender> all;
    std::vector<std::string> reports;
    std::string heading, findings;
    bool failed = false;
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        Contest::Entry entry;
        try {
            entry = contest.enter(i, progress);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", contest.name_of(i), error.what()), error.subject());
        }
        const Capture& capture = entry.run.capture();
        if (i == 0)
            heading = fmt::format("On {}. {}\n\n", engine_words(capture.engine, capture.device),
                                  model_standing(capture.device));
        for (const Finding& finding : entry.run.findings()) {
            if (severity_of(finding.kind) < options.fail_on) continue;
            failed = true;
            findings += finding_line(capture.kernel, finding);
        }
        reports.push_back(json_report(capture, *entry.run.analysis));
        all.push_back(std::move(entry.contender));
    }
    contest.check_arguments();
    if (!options.json) explain_emulator(options.setup, runner);
    fmt::print("{}", options.json ? comparison_json(all, reports) : heading + comparison_text(all) + findings);
    return failed ? 1 : 0;
}

int calibrate_command(bool json) {
    Progress progress;
    Device device = Runner().calibrate(progress);
    const std::filesystem::path file = save_preset(device);
    device.id = file.stem().string();
    if (json) {
        fmt::print("{}", json_text(preset_json(device)));
        return 0;
    }
    const Rates& rates = device.rates;
    fmt::print("{}, measured at {} MHz\n", device.name, with_commas(device.clock_mhz));
    fmt::print("  DRAM      {} GB/s, {} ns away\n", rates.dram_gb_per_s, rates.dram_latency_ns);
    fmt::print("  L2        {} GB/s read and {} written, {} ns away\n", rates.l2_read_gb_per_s, rates.l2_write_gb_per_s,
               rates.l2_latency_ns);
    fmt::print("  Atomics   {} ns each on one integer, {} on one float\n", rates.atomic_ns, rates.float_atomic_ns);
    fmt::print("  Starting  {} ns for a launch; a block every {} ns, which takes {} ns to set up\n", rates.launch_ns,
               rates.block_start_ns, rates.block_setup_ns);
    fmt::print("  Doubles   {} lanes an SM\n", rates.fp64_lanes);
    fmt::print("Saved as {}.\nLaunches on this GPU are now modelled with these rates; --device {} emulates it.\n",
               file.string(), device.id);
    return 0;
}

}  // namespace gridlens::cli
