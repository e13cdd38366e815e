#pragma once

#include <utility>
#include <vector>

#include "capture/capture.hpp"
#include "ptx/tiles.hpp"

namespace gridlens {

/// One of each kind of product that the kernel makes on the tensor cores, with its line. It reads the whole PTX.
[[nodiscard]] std::vector<std::pair<ptx::TileInstruction, int>> tensor_products(const KernelCall& kernel);

}  // namespace gridlens
