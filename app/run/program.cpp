#include "run/program.hpp"

namespace gridlens {

Setup setup_for(const Setup& program, std::shared_ptr<const RecordedLaunch> launch) {
    Setup setup = program;
    if (launch->source->path != program.source.file()) {
        setup.source = launch->source->path;
        setup.edited_source.reset();
    }
    setup.kernel = launch->job->kernel.name;
    setup.grid = launch->job->launch.grid;
    setup.block = launch->job->launch.block;
    setup.shared_bytes = launch->job->launch.shared_bytes;
    setup.fit = false;
    setup.arguments.clear();
    setup.expected.clear();
    setup.shown.clear();
    setup.recorded = std::move(launch);
    return setup;
}

}  // namespace gridlens
