#include "run/sweep.hpp"

#include "setup/changes.hpp"

namespace gridlens {
namespace {

/// The usual block shapes of a rank, with a few awkward ones, by rising size.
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

/// Empty where the device cannot launch that block.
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

}  // namespace

void Sweeper::start(const Run& run) {
    const Capture& capture = run.capture();
    const Argument* data = data_argument(capture);
    const int data_rank = data ? capture.buffer(data->name).layout.extent.rank() : 1;
    const int rank =
        capture.launch.block.rank() > 1 ? capture.launch.block.rank() : std::min(data_rank, capture.launch.grid.rank());
    swept_ = run.setup;
    points_ = std::make_shared<std::vector<SweepPoint>>();
    background_.launch(
        [&background = background_, setup = swept_, points = points_, rank](Runner& runner, Progress& progress) {
            background.reporting([&] {
                for (const Dim3 block : sweep_shapes(rank)) {
                    progress.throw_if_cancelled();
                    if (const auto point = sweep_point(runner, setup, block, progress))
                        background.post([points, point] { points->push_back(*point); });
                }
            });
        });
}

void Sweeper::follow(Setup setup) {
    setup.block = swept_.block;
    setup.seed = swept_.seed;
    if (setup != swept_) points_->clear();
}

}  // namespace gridlens
