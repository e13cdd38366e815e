// Asks about the device and picks a block size. An H100 and an H200 give the same answers.
#include "check.h"

__global__ void fill(int* out) {
    __shared__ int cell[3000];
    cell[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = cell[blockDim.x - 1 - threadIdx.x];
}

int main() {
    int count, sms, grid, block, resident;
    cudaDeviceProp p;
    CHECK(cudaGetDeviceCount(&count));
    CHECK(cudaSetDevice(0));
    CHECK(cudaGetDeviceProperties(&p, 0));
    CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    printf("%d device, capability %d.%d, %d SMs of %d threads, warp %d\n", count, p.major, p.minor, sms, p.maxThreadsPerMultiProcessor, p.warpSize);
    printf("block %d (%d, %d, %d), grid x %d\n", p.maxThreadsPerBlock, p.maxThreadsDim[0], p.maxThreadsDim[1], p.maxThreadsDim[2], p.maxGridSize[0]);
    printf("shared %zu, %zu, %zu; constant %zu; registers %d\n", p.sharedMemPerBlock, p.sharedMemPerBlockOptin, p.sharedMemPerMultiprocessor, p.totalConstMem, p.regsPerBlock);
    cudaFuncAttributes a;
    CHECK(cudaFuncGetAttributes(&a, fill));
    CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, fill));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, fill, 64, 0));
    printf("%d registers, %zu shared, %d dynamic; best %d x %d; %d blocks of 64\n", a.numRegs, a.sharedSizeBytes, a.maxDynamicSharedSizeBytes, grid, block, resident);
}
