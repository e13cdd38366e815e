#pragma once

#include <fmt/format.h>

#include "core/error.hpp"
#include "run/runner.hpp"

// What a command says when the machine lacks something and it goes on all the same.
namespace gridlens::cli {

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
