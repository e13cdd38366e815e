// Which lane holds which element of each kind of fragment, and products by wmma, mma.sync and ldmatrix.
#include <cuda_bf16.h>
#include <mma.h>

#include <vector>

#include "check.h"

using namespace nvcuda::wmma;

constexpr int stride = 32, cells = stride * stride;

template <typename Fragment>
__device__ void digest(const Fragment& fragment, int* out) {
    int sum = 0;
    for (int i = 0; i < fragment.num_elements; ++i) sum = (sum * 31 + int(float(fragment.x[i]))) % 10007;
    out[threadIdx.x] = sum;
}

template <int M, int N, int K, typename Kind, typename In, typename Sum, typename OrderA, typename OrderB>
__global__ void by_wmma(const In* in, const Sum* start, Sum* result, int* held, layout_t order) {
    __shared__ __align__(32) In staged[cells];
    for (int i = threadIdx.x; i < cells; i += 32) staged[i] = in[cells - 1 - i];
    __syncwarp();
    fragment<matrix_a, M, N, K, Kind, OrderA> a;
    fragment<matrix_b, M, N, K, Kind, OrderB> b;
    fragment<accumulator, M, N, K, Sum> c;
    load_matrix_sync(a, in, stride);
    load_matrix_sync(b, staged, stride);
    load_matrix_sync(c, start, stride, order);
    digest(a, held);
    digest(b, held + 32);
    digest(c, held + 64);
    mma_sync(c, a, b, c);
    store_matrix_sync(result, c, stride, order);
}

template <typename T>
T* on_device(int modulus, int shift) {
    std::vector<T> host(cells);
    for (int i = 0; i < cells; ++i) host[i] = T(float((i * 7 + i / stride * i) % modulus - shift));
    T* device;
    CHECK(cudaMalloc(&device, cells * sizeof(T)));
    CHECK(cudaMemcpy(device, host.data(), cells * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

template <typename T>
void print(const T* device, int count) {
    std::vector<T> host(count);
    CHECK(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += double(float(host[i])) * (i % 61 + 1);
    printf(" %.0f", sum);
}

template <int M, int N, int K, typename In, typename Sum, typename Kind = In>
void try_wmma(const char* name, int shift = 5) {
    In* in = on_device<In>(11, shift);
    Sum *start = on_device<Sum>(97, 40), *result = on_device<Sum>(1, 0);
    int* held = on_device<int>(1, 0);
    printf("%s %dx%dx%d:", name, M, N, K);
    for (const layout_t order : {mem_row_major, mem_col_major}) {
        (order == mem_row_major ? by_wmma<M, N, K, Kind, In, Sum, row_major, col_major>
                                : by_wmma<M, N, K, Kind, In, Sum, col_major, row_major>)<<<1, 32>>>(in, start, result,
                                                                                                    held, order);
        for (int fragment = 0; fragment < 3; ++fragment) print(held + 32 * fragment, 32);
        print(result, cells);
    }
    printf("\n");
}

template <typename In, typename Sum>
void try_shapes(const char* name, int shift = 5) {
    try_wmma<16, 16, 16, In, Sum>(name, shift);
    try_wmma<32, 8, 16, In, Sum>(name, shift);
    try_wmma<8, 32, 16, In, Sum>(name, shift);
}

#define PRODUCT(form, sums, kind, a_and_b, ...)                                                                    \
    asm("mma.sync.aligned." form " {%0, %1, %2, %3}, " a_and_b ", {%0, %1, %2, %3};"                               \
        : kind(sums[0]), kind(sums[1]), kind(sums[2]), kind(sums[3])                                               \
        : "r"(__VA_ARGS__[0]), "r"(__VA_ARGS__[1]), "r"(__VA_ARGS__[2]), "r"(__VA_ARGS__[3]), "r"(__VA_ARGS__[4]), \
          "r"(__VA_ARGS__[5]))

__global__ void by_mma(const half* halves, const __nv_bfloat16* brains, const float* singles, const signed char* bytes,
                       float* out) {
    __shared__ __align__(16) half tile[16][24];
    for (int i = threadIdx.x; i < 16 * 24; i += 32) tile[i / 24][i % 24] = halves[i];
    __syncwarp();
    const unsigned lane = threadIdx.x, row = __cvta_generic_to_shared(&tile[lane % 16][lane / 16 * 8]);
    unsigned h[6], other[6], packed[2] = {0, 0};
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(h[0]), "=r"(h[1]), "=r"(h[2]), "=r"(h[3])
                 : "r"(row));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(h[4]), "=r"(h[5])
                 : "r"(row + 16));
    float sums[4] = {1, 2, 3, 4};
    int wholes[4] = {5, 6, 7, 8};
    const auto keep = [&](const auto* values) {
        for (int i = 0; i < 4; ++i) out[i * 32 + lane] = values[i];
        out += 128;
    };
    const auto take = [&](const void* from) {
        for (int i = 0; i < 6; ++i) other[i] = static_cast<const unsigned*>(from)[i * 32 + lane];
    };
    PRODUCT("m16n8k16.row.col.f32.f16.f16.f32", sums, "+f", "{%4, %5, %6, %7}, {%8, %9}", h);
    keep(sums);
    PRODUCT("m16n8k8.row.col.f32.f16.f16.f32", sums, "+f", "{%4, %5}, {%8}", h);
    keep(sums);
    take(brains);
    PRODUCT("m16n8k16.row.col.f32.bf16.bf16.f32", sums, "+f", "{%4, %5, %6, %7}, {%8, %9}", other);
    keep(sums);
    take(singles);
    PRODUCT("m16n8k8.row.col.f32.tf32.tf32.f32", sums, "+f", "{%4, %5, %6, %7}, {%8, %9}", other);
    keep(sums);
    take(bytes);
    PRODUCT("m16n8k32.row.col.s32.s8.u8.s32", wholes, "+r", "{%4, %5, %6, %7}, {%8, %9}", other);
    keep(wholes);

    asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
        : "+r"(packed[0]), "+r"(packed[1])
        : "r"(h[0]), "r"(h[1]), "r"(h[2]), "r"(h[3]), "r"(h[4]), "r"(h[5]));
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(packed[1]));
    asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};" ::"r"(row), "r"(packed[0]),
                 "r"(packed[1])
                 : "memory");
    __syncwarp();
    for (int i = 0; i < 4; ++i) sums[i] = tile[lane / 2][lane % 2 * 4 + i];
    keep(sums);
}

int main() {
    try_shapes<half, float>("f16");
    try_shapes<half, half>("f16 into f16");
    try_shapes<__nv_bfloat16, float>("bf16");
    try_shapes<signed char, int>("s8");
    try_wmma<16, 16, 16, unsigned char, int>("u8", -200);
    try_wmma<16, 16, 8, float, float, precision::tf32>("tf32");
    try_wmma<8, 8, 4, double, double>("f64");

    float* out = on_device<float>(1, 0);
    by_mma<<<1, 32>>>(on_device<half>(11, 5), on_device<__nv_bfloat16>(13, 6), on_device<float>(9, 4),
                      on_device<signed char>(200, 100), out);
    printf("mma:");
    for (int form = 0; form < 6; ++form) print(out + 128 * form, 128);
    printf("\n");
}
