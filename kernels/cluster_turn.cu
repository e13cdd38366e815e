#include <cooperative_groups.h>

constexpr int side = 16;  // The block must be side x side.

// Each cluster turns its piece of the picture upside down: a block reads the shared memory of the one opposite.
__global__ void cluster_turn(const float* in, float* out, int width, int height) {
    __shared__ float tile[side][side];
    cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * side + x, row = blockIdx.y * side + y;
    bool inside = col < width && row < height;

    tile[y][x] = inside ? in[row * width + col] : 0;
    cluster.sync();  // Every block of the cluster has started, and filled its tile.

    int opposite = cluster.num_blocks() - 1 - cluster.block_rank();
    auto* theirs = cluster.map_shared_rank(tile, opposite);
    float value = theirs[side - 1 - y][side - 1 - x];
    cluster.sync();  // No block leaves while another still reads its tile.

    if (inside) {
        out[row * width + col] = value;
    }
}

//! title: Clusters
//! summary: Blocks of a cluster read each other's shared memory
//! group: The rest of the hierarchy
//! order: 400
//! size: 160x96
//! block: 16,16
//! cluster: 2,2
//! arg: in=picture
