// Device code only, like own_kernels.cu.
#include "gpu/cuda/rate_kernels.hpp"

namespace gridlens::gpu::rate {
namespace {

constexpr float unlikely = -1.2345e33F;

__device__ std::uint32_t thread_number() { return blockIdx.x * block_threads + threadIdx.x; }

__device__ std::uint32_t scattered_word(std::uint32_t round, std::uint32_t lines) {
    const std::uint32_t turn = (round * gridDim.x * block_threads + thread_number()) / 32;
    return (turn * 2654435761U >> 4 & (lines - 1)) * 32 + threadIdx.x % 32;
}

}  // namespace

extern "C" {

__global__ void do_nothing() {}

__global__ void spin(std::uint32_t cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

__global__ void read_all(const void* data, std::uint64_t count, float* sink) {
    float sum = 0;
#pragma unroll 4
    for (std::uint64_t i = thread_number(); i < count; i += gridDim.x * block_threads) {
        const float4 four = static_cast<const float4*>(data)[i];
        sum += four.x + four.y + four.z + four.w;
    }
    if (sum == unlikely) *sink = sum;
}

__global__ void read_lines(const float* data, std::uint32_t lines, std::uint32_t rounds, float* sink) {
    float sum = 0;
#pragma unroll 8
    for (std::uint32_t round = 0; round < rounds; ++round) sum += __ldcg(data + scattered_word(round, lines));
    if (sum == unlikely) *sink = sum;
}

__global__ void write_lines(float* data, std::uint32_t lines, std::uint32_t rounds) {
#pragma unroll 8
    for (std::uint32_t round = 0; round < rounds; ++round) data[scattered_word(round, lines)] = 0;
}

__global__ void chase(const std::uint32_t* data, std::uint32_t step, std::uint32_t rounds, float* sink) {
    std::uint32_t at = threadIdx.x;
    for (std::uint32_t round = 0; round < rounds; ++round) at += step + __ldcg(data + at);
    if (at == UINT32_MAX) *sink = 0;
}

__global__ void add_integers(std::uint32_t* word, std::uint32_t zero) { atomicAdd(word + (threadIdx.x & zero), zero); }

__global__ void add_floats(float* word, std::uint32_t zero) { atomicAdd(word + (threadIdx.x & zero), 0.0F); }

__global__ void multiply_doubles(double factor, std::uint32_t rounds, float* sink) {
    double values[double_chains];
    for (std::uint32_t i = 0; i < double_chains; ++i) values[i] = threadIdx.x + i;
#pragma unroll 16
    for (std::uint32_t round = 0; round < rounds; ++round) {
        for (double& value : values) value = value * factor + factor;
    }
    double sum = 0;
    for (const double value : values) sum += value;
    if (sum == unlikely) *sink = 0;
}
}

}  // namespace gridlens::gpu::rate
