__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ int (*table[1])(int) = {twice};
__constant__ float weights[4] = {1, -2.5};
template <typename T, int radius = 2>
__global__ void __launch_bounds__(128) varied(float2* out, T n) {
    __shared__ int tile[32];
    tile[threadIdx.y] = __shfl_down_sync(~0u, n, radius);
    if (n > 0) out[blockIdx.x] = {weights[n], float(table[0](atomicAdd(tile, 1)))};
}
template __global__ void varied<int>(float2*, int);
/* "a" */ int main() {}
