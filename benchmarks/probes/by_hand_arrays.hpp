#pragma once

#include <cstdint>

#include "capture/records.hpp"

namespace gridlens {

/// The first parameter of the kernels in by_hand.cu.
struct Arrays {
    const float* in;
    float* out;
    ThreadRecord* threads;
    WarpRecord* warps;
    std::uint32_t* cells;
};

}  // namespace gridlens
