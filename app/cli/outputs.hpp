#pragma once

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "run/runner.hpp"

// The files that a command writes, and what it says when it goes on though the machine lacks something.
namespace gridlens::cli {

/// Throws an Error, before anything runs, if writing the files would cost the user a source, data or another of them.
void check_outputs(const RunOptions& options, const std::vector<std::string>& more_sources = {});

/// Likewise for options with their files, and what the command reads.
void check_outputs(const std::vector<std::pair<std::string_view, std::string>>& outputs,
                   const std::vector<std::filesystem::path>& sources);

/// A file that cannot be written costs neither the other files nor the report.
struct Outputs {
    bool failed = false;

    template <typename Write>
    void attempt(const Write& write) {
        try {
            write();
        } catch (const Error& error) {
            fmt::print(stderr, "gridlens: {}\n", error.what());
            failed = true;
        }
    }
};

/// Says why, where the GPU would have been taken and there is none to take.
inline void explain_emulator(const Setup& setup, Runner& runner) {
    if (!setup.takes_either_engine()) return;
    if (const Runner::GpuStatus gpu = runner.gpu_status(); !gpu.device)
        fmt::print(stderr, "gridlens: running on the CPU: {}\n", gpu.why_not);
}

}  // namespace gridlens::cli
