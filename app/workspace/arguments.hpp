#pragma once

#include <string>
#include <vector>

#include "ptx/usage.hpp"
#include "workspace/buffer_spec.hpp"
#include "workspace/examples.hpp"
#include "workspace/sources.hpp"

namespace gridlens {

struct Binding {
    Job job;
    std::vector<std::string> remarks;
};

/// Gives every parameter its value and the launch its shape: from the set-up, else from the example, else by a guess.
/// An impossible launch is refused before a buffer is filled.
[[nodiscard]] Binding bind_arguments(const ChosenKernel& kernel, const ptx::Usage& usage, const Setup& setup,
                                     const Example* example, const Device& device, BufferStore& store);

}  // namespace gridlens
