#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"
#include "engine/toolchain.hpp"
#include "toolchain/process.hpp"

namespace gridlens::runtime {

/// Another gridlens, for the launches that could end CUDA in this one. It lasts from launch to launch, as the heap of
/// their malloc must; after a fault, the next launch starts a new one.
class GpuProcess {
public:
    /// As toolchain::run_in_child.
    [[nodiscard]] Capture run(const Job& job, Progress& progress);
    /// Its heap and its limits go with it.
    void end() { child_.reset(); }

private:
    std::optional<TemporaryDirectory> folder_;
    std::string said_;
    std::optional<ChildProcess> child_;
};

}  // namespace gridlens::runtime
