#include "engine/program_plan.hpp"

namespace gridlens::runtime {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one adds to its plan.
ProgramRecord run(Plan /*plan*/, Progress& /*progress*/) {
    throw Error(
        "whole programs run only on Linux, WSL included. On Windows, open the file to run one of its kernels, or open "
        "what `gridlens program --record` has saved there",
        "source");
}

void serve_jobs(const std::filesystem::path& /*folder*/) { throw Error("this gridlens runs no whole programs"); }

}  // namespace gridlens::runtime
