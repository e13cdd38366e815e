#include "capture/json.hpp"
#include "capture/verdict.hpp"
#include "query/speed.hpp"
#include "report/report.hpp"

namespace gridlens {
namespace {

Json memory_json(const MemoryCounts& memory) {
    return {{"global_load_sectors", memory.global_loads.cost},
            {"global_store_sectors", memory.global_stores.cost},
            {"shared_load_conflicts", memory.shared_loads.excess()},
            {"shared_store_conflicts", memory.shared_stores.excess()}};
}

Json buffer_json(const CapturedBuffer& buffer, const Analysis& analysis) {
    Json json = {{"elements", buffer.layout.elements()},
                 {"written", buffer.writes.written},
                 {"unwritten", buffer.layout.elements() - buffer.writes.written},
                 {"multiply_written", buffer.writes.collided}};
    json.update(Json(buffer.layout));
    if (const auto compared = analysis.comparisons.find(buffer.name); compared != analysis.comparisons.end()) {
        json["differing"] = compared->second.differing;
    }
    return json;
}

}  // namespace

std::string json_report(const Capture& capture, const Analysis& analysis) {
    const Launch& launch = capture.launch;
    const LaunchCounts& counts = capture.counts;
    Json report = {
        {"format", 1},
        {"engine", name_of(capture.engine)},
        {"device", capture.device.name},
        {"placement", placement_of(capture.engine)},
        {"launch",
         {{"kernel", capture.kernel.name},
          {"grid", launch.grid},
          {"block", launch.block},
          {"blocks", launch.blocks()},
          {"threads", launch.threads()},
          {"warps", launch.warps()},
          {"shared_bytes", launch.shared_bytes},
          {"duration_ns", counts.duration_ns}}},
        {"kernel",
         {{"registers", capture.kernel.resources.registers},

          {"static_shared_bytes", capture.kernel.resources.shared_bytes}}},
        {"arguments", capture.kernel.arguments},
        {"threads",
         {{"working", counts.working_threads},
          {"idle", capture.idle_threads()},
          {"not_writing", counts.working_threads - counts.writing_threads}}},
        {"warps", {{"full", counts.full_warps}, {"partial", counts.partial_warps}, {"idle", counts.idle_warps}}},
        {"occupancy", capture.occupancy},
        {"sms", {{"available", capture.device.sms}, {"used", counts.sms_used()}}},
        {"buffers", Json::object()}};
    if (capture.kernel.resources.estimated) report["kernel"]["registers_estimated"] = true;
    if (!capture.kernel.fitted_to.empty()) report["launch"]["fitted_to"] = capture.kernel.fitted_to;
    for (const CapturedBuffer& buffer : capture.buffers) report["buffers"][buffer.name] = buffer_json(buffer, analysis);
    if (launch.has_clusters()) report["launch"]["cluster"] = launch.cluster;
    if (launch.cooperative) report["launch"]["cooperative"] = true;
    if (!capture.children.empty()) report["children"] = capture.children;
    if (capture.children_left_out > 0) report["children_left_out"] = capture.children_left_out;
    if (capture.light_probes) report["launch"]["light_probes"] = true;
    if (analysis.plain_ns) report["launch"]["plain_ns"] = *analysis.plain_ns;
    if (const Cost* cost = cost_of(capture, &analysis)) {
        report["cost"] = *cost;
        report["cost"]["rates"] = basis_names[static_cast<std::size_t>(capture.device.rates.basis)];
    }
    if (analysis.memory) report["memory"] = memory_json(*analysis.memory);
    if (analysis.memory && analysis.blocks_checked) report["memory"]["partial"] = true;
    if (analysis.blocks_checked) report["blocks_checked"] = *analysis.blocks_checked;
    for (const auto& [line, line_counts] : analysis.lines) {
        report["lines"].push_back({{"line", number_in_file(line)}});
        report["lines"].back().update(Json(line_counts));
    }
    report["findings"] = all_findings(capture, analysis);
    report["verdict"] = verdict(capture, analysis);
    report["remarks"] = capture.remarks;
    for (const std::string& remark : analysis.remarks) report["remarks"].push_back(remark);
    report["printf"] = capture.printf_text;
    if (capture.printf_calls_dropped > 0) report["printf_calls_dropped"] = capture.printf_calls_dropped;
    return json_text(report);
}

}  // namespace gridlens
