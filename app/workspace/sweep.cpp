#include "workspace/sweep.hpp"

namespace gridlens {

std::vector<Dim3> sweep_shapes(int rank) {
    switch (rank) {
        case 1: return {{8}, {16}, {32}, {48}, {64}, {100}, {128}, {192}, {256}, {384}, {512}, {768}, {1024}};
        case 2:
            return {{4, 4},  {8, 4},  {8, 8},   {10, 10}, {16, 8},  {8, 32}, {16, 16},
                    {32, 8}, {64, 4}, {20, 20}, {32, 16}, {28, 28}, {32, 32}};
        default:
            return {{2, 2, 2}, {4, 4, 2},  {4, 4, 4}, {5, 5, 5}, {8, 4, 4},
                    {8, 8, 4}, {32, 4, 2}, {8, 8, 8}, {16, 8, 8}};
    }
}

std::optional<SweepPoint> sweep_point(Runner& runner, Setup setup, Dim3 block, Progress& progress) {
    setup.block = block;
    Outcome outcome;
    try {
        outcome = runner.run(setup, progress);
    } catch (const Error&) {
        return std::nullopt;
    }
    const Capture& capture = *outcome.capture;
    return SweepPoint{block, 1 - static_cast<double>(capture.counts.working_threads) / capture.launch.threads(),
                      occupied_share(capture.device, capture.occupancy, capture.launch.threads_per_block()),
                      runner.plain_time_ns(outcome, progress), !capture.faults.empty()};
}

bool same_but_for_block(Setup first, const Setup& second) {
    first.block = second.block;
    first.seed = second.seed;
    return first == second;
}

double occupied_share(const Device& device, const Occupancy& occupancy, std::uint32_t threads_per_block) {
    return static_cast<double>(occupancy.blocks_per_sm) * ceil_div(threads_per_block, warp_size) / device.warps_per_sm;
}

std::string_view resource_name(Limiter limiter) {
    constexpr std::array<std::string_view, 4> names{"Warp slots", "Registers", "Shared memory", "Block slots"};
    return names.at(static_cast<std::size_t>(limiter));
}

}  // namespace gridlens
