#pragma once

#include <cstdint>

#include "core/portable.hpp"

// What rate_kernels.cu and the host agree on. Each kernel does one thing over and over. `sink` is never written, but
// the compiler cannot tell, and `zero` is likewise hidden from it.
namespace gridlens::gpu::rate {

inline constexpr std::uint32_t block_threads = 256, double_chains = 4;

extern "C" {
GRIDLENS_KERNEL void do_nothing();
GRIDLENS_KERNEL void spin(std::uint32_t cycles);
/// `count` pieces of 16 bytes, in order.
GRIDLENS_KERNEL void read_all(const void* data, std::uint64_t count, float* sink);
/// Each warp takes whole lines, all over `lines` of them, which is a power of two.
GRIDLENS_KERNEL void read_lines(const float* data, std::uint32_t lines, std::uint32_t rounds, float* sink);
GRIDLENS_KERNEL void write_lines(float* data, std::uint32_t lines, std::uint32_t rounds);
/// The data is zeros, and each load's address waits for the value before.
GRIDLENS_KERNEL void chase(const std::uint32_t* data, std::uint32_t step, std::uint32_t rounds, float* sink);
GRIDLENS_KERNEL void add_integers(std::uint32_t* word, std::uint32_t zero);
GRIDLENS_KERNEL void add_floats(float* word, std::uint32_t zero);
GRIDLENS_KERNEL void multiply_doubles(double factor, std::uint32_t rounds, float* sink);
}

}  // namespace gridlens::gpu::rate
