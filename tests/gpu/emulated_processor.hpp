#pragma once

#include <memory>

#include "gpu/processor.hpp"

namespace gridlens::test {

/// Runs probed PTX in the emulator, whose own guards must then find nothing, and reduces on the host. Each PTX is
/// assembled too, as it would be for a GPU.
[[nodiscard]] std::unique_ptr<gpu::Processor> make_emulated_processor(const Device& device);

}  // namespace gridlens::test
