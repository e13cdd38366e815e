#pragma once

#include <filesystem>

#include "core/dim3.hpp"
#include "process.hpp"

namespace gridlens::benchmark {

/// One algorithm, as kernels/NAME.cu and kernels/NAME.cl, over buffers of floats under blocks of 16 × 16.
struct Workload {
    std::string name;
    Dim3 size;
    std::vector<std::string> inputs;   ///< Buffers that count up from 0; `out` follows them.
    std::vector<std::string> extents;  ///< The int parameters: the width, then the height.

    [[nodiscard]] Workload with_size(Dim3 other) const { return {name, other, inputs, extents}; }
    [[nodiscard]] Dim3 grid() const;
    [[nodiscard]] double threads() const;
    [[nodiscard]] double buffer_bytes() const;

    [[nodiscard]] Command gridlens_command(bool checks) const;
    /// Writes the launch's description into `folder`. With `prints`, Oclgrind prints `out`.
    [[nodiscard]] Command oclgrind_command(const std::filesystem::path& folder, bool checks, bool prints = false) const;

    /// Throws an Error unless both programs compute the same `out`.
    void compare_results(const std::filesystem::path& folder) const;
};

}  // namespace gridlens::benchmark
