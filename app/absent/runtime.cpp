#include "engine/program_plan.hpp"

namespace gridlens::runtime {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one adds to its plan.
ProgramRecord run(Plan /*plan*/, Progress& /*progress*/) {
    throw Error(
        "this gridlens was built without nvcc, so it cannot run a whole program; it opens one that `gridlens program "
        "--record` has saved elsewhere",
        "source");
}

void serve_jobs(const std::filesystem::path& /*folder*/) { throw Error("this gridlens runs no whole programs"); }

}  // namespace gridlens::runtime
