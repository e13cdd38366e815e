#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "capture/json.hpp"
#include "cli/commands.hpp"
#include "core/files.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "lesson/glossary.hpp"
#include "report/report.hpp"
#include "run/engines.hpp"
#include "setup/examples.hpp"
#include "setup/recordings.hpp"

namespace gridlens::cli {

int examples_command() {
    std::string group;
    for (const Example& example : examples()) {
        if (example.group != group) fmt::print("{}{}\n", group.empty() ? "" : "\n", example.group);
        group = example.group;
        fmt::print("  {:<28} {}\n", example.name, example.summary);
    }
    fmt::print("\nLadders, for `gridlens compare`\n");
    for (const std::string& ladder : ladders()) {
        std::vector<std::string> names;
        for (const Example* rung : rungs_of(ladder)) names.push_back(rung->name);
        fmt::print("  {:<28} {}\n", ladder, fmt::join(names, ", "));
    }
    fmt::print("\nRecorded on a real GPU\n");
    for (const Recording& recording : recordings()) fmt::print("  {:<28} {}\n", recording.name, recording.summary);
    return 0;
}

int glossary_command() {
    for (const Definition& term : glossary()) fmt::print("{}: {}\n", term.name, term.meaning);
    return 0;
}

int devices_command(bool json) {
    std::vector<std::string> problems;
    const std::vector<Device> devices = device_presets(&problems);
    for (const std::string& problem : problems) fmt::print(stderr, "gridlens: {}\n", problem);
    if (json) {
        Json all = Json::array();
        for (const Device& device : devices) all.push_back(preset_json(device));
        fmt::print("{}", json_text(all));
        return 0;
    }
    constexpr std::string_view row = "{:<14} {:<27} {:>4} {:>4} {:>9} {:>8} {:>12} {:>12} {:>13} {:>9}  {}\n";
    fmt::print(row, "Preset", "Name", "CC", "SMs", "Blocks/SM", "Warps/SM", "Registers/SM", "Shared KB/SM",
               "Threads/block", "DRAM GB/s", "Rates");
    for (const Device& device : devices) {
        fmt::print(row, device.id, device.name, fmt::format("{}.{}", device.major, device.minor), device.sms,
                   device.blocks_per_sm, device.warps_per_sm, with_commas(device.registers_per_sm),
                   device.shared_bytes_per_sm / 1024, device.threads_per_block,
                   with_commas(std::llround(device.rates.dram_gb_per_s)),
                   basis_names[static_cast<std::size_t>(device.rates.basis)]);
    }
    fmt::print("\nTo add one, copy a file from {}\ninto {} and edit it.\n",
               (data_directory() / "assets/devices").string(), (config_directory() / "devices").string());
    return 0;
}

int chosen_device_command(const Setup& setup) {
    fmt::print("{}", json_text(preset_json(Engines().choose(setup).device())));
    return 0;
}

int occupancy_command(const OccupancyOptions& options) {
    const Device device = device_preset(options.device);
    const auto threads = static_cast<std::uint32_t>(std::min<std::uint64_t>(options.block.count(), UINT32_MAX));
    if (threads == 0) check_launch({{}, options.block}, device);
    const Occupancy result = occupancy(device, threads, options.registers, options.shared_bytes);
    if (options.json) {
        fmt::print("{}", json_text(result));
        return 0;
    }
    const std::uint32_t warps = ceil_div(threads, warp_size);
    fmt::print("{}: {}\n", device.name, occupancy_words(result, warps, device));
    if (threads > device.threads_per_block)
        fmt::print("A block holds at most {} threads, not {}.\n", device.threads_per_block, threads);
    constexpr std::string_view row = "  {:<14} {:>9} {:>9} {:>15}\n";
    fmt::print(row, "", "A block", "An SM", "Blocks that fit");
    const auto print_limit = [&](const char* name, Limiter limiter, std::uint32_t needed, std::uint32_t available) {
        const std::uint32_t allowed = result.allowed[static_cast<std::size_t>(limiter)];
        fmt::print(row, name, with_commas(needed), with_commas(available),
                   allowed == Occupancy::unlimited ? "any" : with_commas(allowed));
    };
    print_limit("Warps", Limiter::warps, warps, device.warps_per_sm);
    print_limit("Registers", Limiter::registers, result.registers_per_block, device.registers_per_sm);
    print_limit("Shared bytes", Limiter::shared, result.shared_bytes_per_block, device.shared_bytes_per_sm);
    print_limit("Block slots", Limiter::blocks, 1, device.blocks_per_sm);
    return 0;
}

}  // namespace gridlens::cli
