#include <fmt/format.h>
#include <fmt/ranges.h>

#include "capture/verdict.hpp"
#include "core/text.hpp"
#include "query/speed.hpp"
#include "report/report.hpp"

namespace gridlens {
namespace {

std::string row(std::string_view label, std::string_view text) { return fmt::format("  {:<10} {}\n", label, text); }

/// Empty for a plain launch.
std::string group_rows(const Capture& capture) {
    const Launch& launch = capture.launch;
    std::string text = launch.cooperative ? row("", "cooperative: all blocks are resident at once") : "";
    if (launch.has_clusters())
        text += row("Cluster", fmt::format("{} blocks; {} in all", to_string(launch.cluster),
                                           counted(launch.clusters().count(), "cluster")));
    if (capture.children.empty()) return text;
    return text +
           row("Children", fmt::format("{} launched by device code, {} deep", counted(capture.child_grids(), "grid"),
                                       std::ranges::max(capture.children, {}, &ChildGrid::depth).depth));
}

std::string launch_rows(const Capture& capture) {
    const Launch& launch = capture.launch;
    const LaunchCounts& counts = capture.counts;
    const std::string& fitted = capture.kernel.fitted_to;
    const std::uint64_t reading = counts.working_threads - counts.writing_threads;
    return row("Grid", fmt::format("{} = {}{}", to_string(launch.grid), counted(launch.blocks(), "block"),
                                   fitted.empty() ? "" : ", rounded up to cover " + fitted)) +
           group_rows(capture) +
           row("Block",
               fmt::format("{} = {} in {}", to_string(launch.block), counted(launch.threads_per_block(), "thread"),
                           counted(launch.warps_per_block(), "warp"))) +
           row("Threads",
               fmt::format("{}: {} working{}, {} idle", with_commas(launch.threads()),
                           with_commas(counts.working_threads),
                           reading > 0 ? fmt::format(" ({} without writing global memory)", with_commas(reading)) : "",
                           with_commas(capture.idle_threads()))) +
           row("Warps", fmt::format("{}: {} full, {} partial, {} idle", with_commas(launch.warps()),
                                    with_commas(counts.full_warps), with_commas(counts.partial_warps),
                                    with_commas(counts.idle_warps))) +
           row("SMs",
               fmt::format("{} of {} used, {}", counts.sms_used(), capture.device.sms, placement_of(capture.engine))) +
           row("Occupancy", occupancy_words(capture.occupancy, launch.warps_per_block(), capture.device));
}

std::string data_rows(const Capture& capture, const Analysis& analysis) {
    std::string text;
    for (const Argument& argument : capture.kernel.arguments) {
        if (argument.value.empty()) continue;
        text += row(text.empty() ? "Arguments" : "",
                    fmt::format("{} = {}{}", argument.name, argument.value, argument.guessed ? " (guessed)" : ""));
    }
    const char* label = "Written";
    for (const CapturedBuffer& buffer : capture.buffers) {
        const WriteCounts& writes = buffer.writes;
        if (writes.written == 0) continue;
        text += row(label, fmt::format("{}: {} of {}{}", buffer.name, with_commas(writes.written),
                                       counted(buffer.layout.elements(), "element"),
                                       writes.collided > 0
                                           ? fmt::format(", {} by several threads", with_commas(writes.collided))
                                           : ""));
        label = "";
    }
    if (const auto& memory = analysis.memory) {
        text += row("Memory",
                    fmt::format("{}{} loaded and {} stored; {} in loads and {} in stores",
                                analysis.blocks_checked
                                    ? fmt::format("in only {} of {}: ", with_commas(*analysis.blocks_checked),
                                                  counted(capture.launch.blocks(), "block"))
                                    : "",
                                counted(memory->global_loads.cost, "sector"), with_commas(memory->global_stores.cost),
                                counted(memory->shared_loads.excess(), "bank conflict"),
                                with_commas(memory->shared_stores.excess())));
    }
    return text;
}

std::string speed_rows(const Capture& capture, const Analysis& analysis) {
    const Cost* cost = cost_of(capture, &analysis);
    std::string text = row("Time", times_words(capture, analysis));
    if (!cost) return text;
    text += row("Traffic", fmt::format("{} asked for; modelled: {} through L1, {} through L2, {} through DRAM",
                                       bytes_text(cost->asked_bytes), bytes_text(cost->l1_bytes),
                                       bytes_text(cost->l2_bytes), bytes_text(cost->dram_bytes)));
    if (cost->flops > 0 && cost->dram_bytes > 0)
        text += row("FLOP", fmt::format("{}, or {} for each byte of DRAM", amount_text(cost->flops),
                                        ratio_text(Roofline(*cost, capture.device).intensity)));
    text += row("Model", bound_words(*cost, capture));
    return cost->lines.empty() ? text : text + row("", "Most of that is on " + costly_lines_words(*cost));
}

}  // namespace

std::string engine_words(EngineKind engine, const Device& device) {
    return fmt::format("{}{}, {}", engine == EngineKind::gpu ? "" : "the emulator as ", device.name,
                       placement_of(engine));
}

std::string finding_line(const std::string& file, int line, Severity severity, std::string_view kind,
                         std::uint64_t count, const std::string& message, bool partial) {
    return fmt::format("{}:{}: {}: {}{}: {}\n", file, line, name_of(severity), kind,
                       count > 1 ? fmt::format(" ({}{} times)", partial ? "at least " : "", with_commas(count)) : "",
                       message);
}

std::string finding_line(const KernelCall& kernel, const Finding& finding) {
    return finding_line(finding.header.empty() ? kernel.source_name : finding.header, number_in_file(finding.line),
                        severity_of(finding.kind), name_of(finding.kind), finding.count, finding.message,
                        finding.partial);
}

std::string occupancy_words(const Occupancy& occupancy, std::uint32_t warps_per_block, const Device& device) {
    std::vector<std::string_view> limiters;
    for (const Limiter limiter : occupancy.limited_by())
        limiters.push_back(limiter == Limiter::shared ? "shared memory" : name_of(limiter));
    return fmt::format("{} an SM, {} of {} warps; limited by {}", counted(occupancy.blocks_per_sm, "block"),
                       occupancy.blocks_per_sm * warps_per_block, device.warps_per_sm, fmt::join(limiters, " and "));
}

std::string text_report(const Capture& capture, const Analysis& analysis) {
    std::string text = fmt::format("{} on {}\n", capture.kernel.name, engine_words(capture.engine, capture.device));
    text += launch_rows(capture) + data_rows(capture, analysis) + speed_rows(capture, analysis);
    if (!capture.printf_text.empty()) {
        text += fmt::format("\nOutput\n{}{}", capture.printf_text, capture.printf_text.ends_with('\n') ? "" : "\n");
    }
    if (capture.printf_calls_dropped > 0) {
        text += fmt::format("The output is cut at 16 MiB; {} are left out.\n",
                            counted(capture.printf_calls_dropped, "call"));
    }
    text += '\n';
    for (const Finding& finding : all_findings(capture, analysis)) text += finding_line(capture.kernel, finding);
    for (const auto* remarks : {&capture.remarks, &analysis.remarks}) {
        for (const std::string& remark : *remarks) text += remark + '\n';
    }
    return text + fmt::format("Verdict: {}\n", verdict(capture, analysis));
}

}  // namespace gridlens
