// Stands before the generated functions and programs.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;
using s8 = signed char;
using u8 = unsigned char;
using u16 = unsigned short;
using s32 = int;
using u32 = unsigned;
using s64 = long long;
using u64 = unsigned long long;
using f16 = __half;
using bf16 = __nv_bfloat16;
using f32 = float;
using angle = float;
using mild = float;
using f64 = double;

template <typename To, typename From>
__device__ To reinterpret(From from) {
    To to{};
    memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

__shared__ u32 tile[256];
__constant__ short weights[8] = {1, -2, 3, -4, 500, -600, 7000, -8000};
__device__ u32 table[8] = {2, 3, 5, 7, 11, 0xffffffff, 17, 0};

__device__ __noinline__ uint3 mixed(u32 a, uint2 b) { return {a ^ b.x, a * 3 + b.y - b.x, b.y}; }
__device__ __noinline__ u32 steps(u32 n) { return n < 2 ? n : steps(n / 2) * 3 + steps(n / 3); }

__device__ u64 digest(u64 sum, u64 value) { return (sum ^ sum >> 29) * 0x9e3779b97f4a7c15 + value; }
__device__ u64 bits(double value) { return isnan(value) ? 1 : reinterpret<u64>(value); }
