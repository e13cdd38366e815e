// Clusters: their indices, a histogram spread over their shared memory, a barrier in two halves, and bad sizes.
#include <cooperative_groups.h>

#include "check.h"

namespace cg = cooperative_groups;

__global__ void places(int* out) {
    const cg::cluster_group cluster = cg::this_cluster();
    const dim3 at = cluster.block_index(), size = cluster.dim_blocks(), own = cg::this_grid().cluster_index();
    out[blockIdx.y * gridDim.x + blockIdx.x] =
        cluster.block_rank() + 10 * (at.x + 10 * (at.y + 10 * (own.x + 10 * (own.y + 10 * size.y))));
}

__global__ void histogram(const int* values, int count, int* bins, int bins_per_block) {
    extern __shared__ int own[];
    const cg::cluster_group cluster = cg::this_cluster();
    for (int i = threadIdx.x; i < bins_per_block; i += blockDim.x) own[i] = 0;
    cluster.sync();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        atomicAdd(cluster.map_shared_rank(own, values[i] / bins_per_block) + values[i] % bins_per_block, 1);
    cluster.sync();
    for (int i = threadIdx.x; i < bins_per_block; i += blockDim.x)
        atomicAdd(&bins[cluster.block_rank() * bins_per_block + i], own[i]);
}

__global__ void __cluster_dims__(4) pass_on(int* out) {
    __shared__ int inbox[40];
    const cg::cluster_group cluster = cg::this_cluster();
    cluster.sync();
    int* next = cluster.map_shared_rank(inbox, (cluster.block_rank() + 1) % 4);
    next[threadIdx.x] = blockIdx.x * 100 + threadIdx.x;
    auto token = cluster.barrier_arrive();
    const int receiver = cluster.query_shared_rank(next);
    cluster.barrier_wait(std::move(token));
    out[blockIdx.x * 40 + threadIdx.x] = inbox[threadIdx.x] * 10 + receiver;
}

template <typename... Arguments>
cudaError_t launch(void (*kernel)(Arguments...), dim3 grid, dim3 cluster, int threads, size_t shared,
                   Arguments... arguments) {
    cudaLaunchAttribute size{cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    const cudaLaunchConfig_t config{grid, threads, shared, nullptr, &size, 1};
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

void print(const int* device, int count, int step) {
    int host[1000];
    CHECK(cudaMemcpy(host, device, count * sizeof(int), cudaMemcpyDeviceToHost));
    for (int i = 0; i < count; i += step) printf("%d ", host[i]);
    printf("\n");
}

int main() {
    int host[1000], *values, *out;
    for (int i = 0; i < 1000; ++i) host[i] = i * i % 24;
    CHECK(cudaMalloc(&values, sizeof host));
    CHECK(cudaMalloc(&out, sizeof host));
    CHECK(cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice));
    CHECK(launch(places, dim3(6, 4), dim3(3, 2), 1, 0, out));
    print(out, 24, 1);
    CHECK(cudaMemset(out, 0, sizeof host));
    CHECK(launch(histogram, 6, 3, 64, 8 * sizeof(int), static_cast<const int*>(values), 1000, out, 8));
    print(out, 24, 1);
    pass_on<<<8, 40>>>(out);
    print(out, 320, 41);

    printf("%s\n", cudaGetErrorName(launch(places, 5, 2, 1, 0, out)));
    printf("%s\n", cudaGetErrorName(launch(places, 16, 16, 1, 0, out)));
    CHECK(cudaFuncSetAttribute(places, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    printf("%s\n", cudaGetErrorName(launch(places, 16, 16, 1, 0, out)));
    printf("%s\n", cudaGetErrorName(launch(pass_on, 8, 2, 40, 0, out)));
    pass_on<<<6, 40>>>(out);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    print(out, 16, 5);
}
