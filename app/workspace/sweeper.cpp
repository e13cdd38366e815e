#include "workspace/sweeper.hpp"

#include "setup/changes.hpp"

namespace gridlens {

void Sweeper::start(const Run& run) {
    const Capture& capture = run.capture();
    const Argument* data = data_argument(capture);
    const int data_rank = data ? capture.buffer(data->name).layout.extent.rank() : 1;
    const int rank =
        capture.launch.block.rank() > 1 ? capture.launch.block.rank() : std::min(data_rank, capture.launch.grid.rank());
    swept_ = run.setup;
    points_ = std::make_shared<std::vector<SweepPoint>>();
    background_.submit(errand::Sweep{swept_, rank, run.repeatable() ? nullptr : run.outcome.capture},
                       [points = points_](const SweepPoint& point) { points->push_back(point); });
}

void Sweeper::follow(const Setup& current) {
    if (points_->empty()) return;
    Setup setup = current;
    setup.block = swept_.block;
    setup.seed = swept_.seed;
    if (setup != swept_) points_->clear();
}

}  // namespace gridlens
