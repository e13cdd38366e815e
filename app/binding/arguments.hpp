#pragma once

#include <optional>
#include <string>
#include <vector>

#include "binding/buffer_spec.hpp"
#include "binding/chosen_kernel.hpp"
#include "setup/setup.hpp"

namespace gridlens {

struct Binding {
    Job job;
    std::vector<std::string> remarks;
};

/// Gives every parameter its value and the launch its shape: from the set-up, else from the example, else by a guess.
/// An impossible launch is refused before a buffer is filled.
[[nodiscard]] Binding bind_arguments(const ChosenKernel& kernel, const Setup& setup, const Device& device,
                                     BufferStore& store);

/// The job of Setup::recorded with the set-up's grid, block, scalars and shapes, and the kernel as it is now. Empty if
/// that is another kernel, or no longer takes the same parameters.
[[nodiscard]] std::optional<Job> rebind_recorded(const ChosenKernel& kernel, const Setup& setup, const Device& device);

/// The one that is asked for, else the kernel's own. A grid that was not given is rounded up to whole clusters.
void choose_cluster(Job& job, std::optional<Dim3> asked);

}  // namespace gridlens
