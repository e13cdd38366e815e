#include "run/sweep.hpp"

#include "binding/arguments.hpp"
#include "binding/guesses.hpp"
#include "emulator/emulator.hpp"
#include "ptx/launch_bounds.hpp"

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

Outcome run_with_block(Job job, const Device& device, Dim3 block, Progress& progress) {
    Launch& launch = job.launch;
    if (launch.shared_bytes % launch.threads_per_block() == 0)
        launch.shared_bytes = launch.shared_bytes / launch.threads_per_block() * block.count();
    launch.block = block;
    const auto fitted = std::ranges::find(job.allocations, job.kernel.fitted_to, &Allocation::name);
    if (fitted != job.allocations.end())
        launch.grid = fitted_grid(fitted->layout.extent, block, ptx::usage_of(*job.module, job.entry()).rank,
                                  job.kernel.per_thread);
    choose_cluster(job, std::nullopt);
    check_launch(launch, device);
    ptx::check_launch_bounds(job.entry(), block);
    admit(job, device);
    progress.begin("Running");
    return {std::make_shared<const Capture>(emulator::make_engine(device, 0)->run(job, progress))};
}

}  // namespace gridlens
