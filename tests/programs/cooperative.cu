// A sum and a smoothing, each in one launch whose blocks all wait for each other.
#include <cooperative_groups.h>

#include "check.h"

namespace cg = cooperative_groups;

__global__ void sum(int* values, int count) {
    const cg::grid_group grid = cg::this_grid();
    for (int half = count / 2; half > 0; half /= 2) {
        for (int i = grid.thread_rank(); i < half; i += grid.size()) values[i] += values[i + half];
        grid.sync();
    }
    if (grid.thread_rank() == grid.size() - 1) printf("%d, valid %d\n", values[0], grid.is_valid());
}

__global__ void smooth(int* from, int* to, int steps) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    for (int step = 0; step < steps; ++step) {
        to[y * 64 + x] = (from[y * 64 + (x + 9) % 64] + from[(y + 5) % 64 * 64 + x] + from[y * 64 + x]) % 1000;
        cg::this_grid().sync();
        int* const other = from;
        from = to;
        to = other;
    }
}

int main() {
    int host[4096], count = 4096, steps = 6, supported = 0, *a, *b;
    CHECK(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
    for (int i = 0; i < count; ++i) host[i] = i % 37;
    CHECK(cudaMalloc(&a, sizeof host));
    CHECK(cudaMalloc(&b, sizeof host));
    CHECK(cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice));
    void* to_smooth[] = {&a, &b, &steps};
    CHECK(cudaLaunchCooperativeKernel((void*)smooth, dim3(8, 16), dim3(8, 4), to_smooth));
    CHECK(cudaMemcpy(host, a, sizeof host, cudaMemcpyDeviceToHost));
    printf("%d %d %d\n", supported, host[0], host[3000]);

    void* to_sum[] = {&a, &count};
    CHECK(cudaLaunchCooperativeKernel((void*)sum, 5, 96, to_sum));
    CHECK(cudaDeviceSynchronize());
    cudaLaunchAttribute together{cudaLaunchAttributeCooperative};
    together.val.cooperative = 1;
    const cudaLaunchConfig_t config{3, 32, 0, nullptr, &together, 1};
    CHECK(cudaLaunchKernelEx(&config, sum, b, 1024));
    CHECK(cudaDeviceSynchronize());
    printf("%s\n", cudaGetErrorName(cudaLaunchCooperativeKernel((void*)sum, 100000, 96, to_sum)));
}
