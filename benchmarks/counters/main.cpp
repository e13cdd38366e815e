#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/system.hpp"
#include "core/text.hpp"
#include "run/runner.hpp"
#include "setup/examples.hpp"
#include "toolchain/process.hpp"

// Prints each example's sector and bank-conflict counts beside Nsight Compute's for the kernel without probes.
// It needs a GPU and ncu, under which it starts itself.
namespace gridlens {
namespace {

constexpr std::array metrics{"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
                             "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
                             "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
                             "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"};
using Counts = std::array<std::uint64_t, metrics.size()>;

/// The profiler lists launches only by name, so this example's launch marks the end of each other's.
constexpr const char* divider = "hello";

void launch_examples() {
    Runner runner;
    Progress progress;
    for (const Example& example : examples()) {
        if (example.name == divider) continue;
        const Outcome outcome = runner.run({.source = example.name, .engine = EngineChoice::gpu}, progress);
        static_cast<void>(runner.plain_time_ns(outcome, progress));
        static_cast<void>(runner.run({.source = divider, .engine = EngineChoice::gpu}, progress));
    }
}

/// "reduce" for "void reduce<float>(float *)".
std::string bare_name(std::string_view kernel) { return std::string(split(split(kernel, "(<").front(), " ").back()); }

/// By kernel, gridlens's own among them: the counts of its last launch.
using Launches = std::map<std::string, Counts>;

/// Those before each divider.
std::vector<Launches> profile() {
    const ProcessResult result =
        run_process({"ncu", "--csv", "--clock-control", "none", "--metrics", fmt::format("{}", fmt::join(metrics, ",")),
                     executable_path(), "--launch"});
    if (result.status != 0) throw Error("ncu failed: " + result.output + result.errors);
    std::vector<Launches> all;
    Launches last;
    for (const std::string_view line : split(result.output, "\n")) {
        const auto cells = split(line, "\"");  // Every other part is a cell.
        const auto* metric = std::ranges::find_if(
            metrics, [&](std::string_view name) { return line.find(name) != std::string_view::npos; });
        if (metric == metrics.end() || cells.size() < 11) continue;
        const std::string kernel = bare_name(cells[9]);
        if (kernel == divider) {
            if (!last.empty()) all.push_back(std::exchange(last, {}));
            continue;
        }
        std::string value(cells[cells.size() - 2]);
        std::erase(value, ',');
        last[kernel][metric - metrics.begin()] = parse_number<std::uint64_t>(value).value();
    }
    return all;
}

void compare() {
    const std::vector<Launches> profiled = profile();
    Runner runner;
    Progress progress;
    fmt::print("Sectors loaded, stored; conflicts in loads, stores\n{:<28} {:<28} Nsight Compute\n", "", "gridlens");
    std::size_t next = 0;
    for (const Example& example : examples()) {
        if (example.name == divider) continue;
        const Setup setup{.source = example.name, .engine = EngineChoice::gpu};
        const Outcome outcome = runner.run(setup, progress);
        const MemoryCounts memory = analyze(setup, outcome, progress)->memory.value();
        const Counts ours{memory.global_loads.cost, memory.global_stores.cost,
                          memory.shared_loads.cost - memory.shared_loads.fewest,
                          memory.shared_stores.cost - memory.shared_stores.fewest};
        const Counts theirs = profiled.at(next++).at(bare_name(outcome.capture->kernel.name));
        fmt::print("{:<28} {:<28} {}\n", example.name, fmt::format("{}", fmt::join(ours, " ")),
                   !outcome.capture->faults.empty() ? "not run: it has faults"
                   : ours == theirs                 ? "equal"
                                                    : fmt::format("{}", fmt::join(theirs, " ")));
    }
}

}  // namespace
}  // namespace gridlens

int main(int argc, char** /*argv*/) try {
    argc > 1 ? gridlens::launch_examples() : gridlens::compare();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
