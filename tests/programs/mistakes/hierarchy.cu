// Mistakes in the levels above a block, and in textures.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2) early_read(int* out) {
    __shared__ int mine[32];
    cg::cluster_group cluster = cg::this_cluster();
    cluster.sync();
    mine[threadIdx.x] = blockIdx.x;
    out[blockIdx.x * 32 + threadIdx.x] = cluster.map_shared_rank(mine, 1 - cluster.block_rank())[threadIdx.x];
    cluster.sync();
}

__global__ void __cluster_dims__(2) no_such_rank(int* out) {
    __shared__ int mine[32];
    cg::cluster_group cluster = cg::this_cluster();
    mine[threadIdx.x] = blockIdx.x;
    cluster.sync();
    out[blockIdx.x * 32 + threadIdx.x] = cluster.map_shared_rank(mine, cluster.block_rank() + 1)[threadIdx.x];
    cluster.sync();
}

__global__ void neighbours(int* first, int* out, int waits) {
    cg::grid_group grid = cg::this_grid();
    const int i = grid.thread_rank();
    first[i] = i;
    if (waits) grid.sync();
    out[i] = first[grid.size() - 1 - i];
}

__global__ void sample(cudaTextureObject_t picture, float* out) {
    out[threadIdx.x] = tex2D<float>(picture, threadIdx.x + 1.0f, 0.5f);
}
