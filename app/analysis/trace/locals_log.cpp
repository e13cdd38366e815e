#include "analysis/trace/locals_log.hpp"

#include <cstring>

#include "analysis/check.hpp"

namespace gridlens::analysis {

LocalsLog::LocalsLog(BlockTrace& trace) : trace_(trace) {
    enter(&trace.job->entry() - trace.job->module->functions.data());
}

LocalsLog::Entered& LocalsLog::enter(std::uint32_t function) {
    const auto [entry, is_new] =
        functions_.try_emplace(function, Entered{static_cast<std::uint32_t>(trace_.locals.size())});
    if (!is_new) return entry->second;
    for (const ptx::Local& local : trace_.job->module->functions[function].locals) {
        trace_.locals.push_back({local.name, local.scalar, local.is_pointer,
                                 std::vector<std::vector<Assignment>>(trace_.job->launch.warps_per_block())});
    }
    return entry->second;
}

void LocalsLog::reached(const WarpStep& step, const emulator::Position& position) {
    const std::vector<ptx::Function>& functions = trace_.job->module->functions;
    if (!functions[position.function].locals.empty()) enter(position.function).depth[step.warp] = position.depth;
    for (const auto& [function, entered] : functions_) {
        if (entered.depth[step.warp] < position.depth) continue;  // It waits for this one to return.
        const std::vector<ptx::Local>& locals = functions[function].locals;
        for (std::size_t i = 0; i < locals.size(); ++i) {
            std::vector<Assignment>& history = trace_.locals[entered.first + i].by_warp[step.warp];
            const bool in_scope = function == position.function && position.statement <= locals[i].last &&
                                  position.statement + position.instructions > locals[i].first;
            if (in_scope || history.empty() || (history.back().set & step.active) == 0) continue;
            history.push_back({.step = static_cast<std::uint32_t>(trace_.steps.size() - 1),
                               .set = history.back().set & ~step.active,
                               .values = history.back().values});
            ++count_;
        }
    }
}

void LocalsLog::assigned(const WarpStep& step, std::uint32_t function, std::uint32_t local, const std::uint64_t* values,
                         const ValueFlow::Row& sources) {
    const std::uint32_t first = enter(function).first;
    TracedLocal& traced = trace_.locals[first + local];
    std::vector<Assignment>& history = traced.by_warp[step.warp];
    const Assignment before = history.empty() ? Assignment{} : history.back();
    Assignment& now =
        history.emplace_back(trace_.steps.size() - 1, step.active, before.set | step.active, trace_.values.size());
    ++count_;

    const std::size_t size = size_of(traced.scalar);
    trace_.values.resize(now.values + warp_size * size);
    if (before.set != 0) std::copy_n(&trace_.values[before.values], warp_size * size, &trace_.values[now.values]);
    for_each_lane(step.active, [&](std::uint32_t lane) {
        std::memcpy(&trace_.values[now.values + lane * size], &values[lane], size);
    });
    if (sources == ValueFlow::Row{}) return;
    now.sources = trace_.assigned_sources.size();
    trace_.assigned_sources.insert(trace_.assigned_sources.end(), sources.begin(), sources.end());
}

}  // namespace gridlens::analysis
