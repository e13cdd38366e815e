// What the runtime remembers: limits, the heap, errors by thread, and what a reset clears.
#include <thread>
#include <vector>

#include "check.h"

__device__ int counter = 5;
__device__ int* kept;

__global__ void step() { ++counter; }
__global__ void take(int count) {
    kept = (int*)malloc(count * sizeof(int));
    if (kept) kept[count - 1] = 7;
}
__global__ void give_back(int count, int* out) {
    *out = kept ? kept[count - 1] : -1;
    free(kept);
}
__global__ void with_array(int* data) {
    int own[100];
    for (int i = 0; i < 100; ++i) own[i] = data[i];
    data[0] = own[data[1]];
}
__global__ void twice(int* data) { data[threadIdx.x] *= 2; }
__global__ void __cluster_dims__(2, 1, 1) in_pairs() {}
__global__ void own_cluster() {
    unsigned count, size, rank, id;
    asm("mov.u32 %0, %%nclusterid.x;" : "=r"(count));
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    asm("mov.u32 %0, %%clusterid.x;" : "=r"(id));
    if (blockIdx.x == 2) printf("cluster %u of %u, block %u of %u\n", id, count, rank, size);
}

void show_state() {
    size_t stack, heap;
    int value;
    CHECK(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
    CHECK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
    CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    printf("stack %zu, heap %zu, counter %d\n", stack, heap, value);
}

void use_heap(int count) {
    int *out, value;
    CHECK(cudaMalloc(&out, sizeof value));
    take<<<1, 1>>>(count);
    give_back<<<1, 1>>>(count, out);
    CHECK(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost));
    printf("%d ints: %d\n", count, value);
}

int main() {
    show_state();
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 3000));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1000));
    show_state();
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, (64 << 20) + 1));
    step<<<1, 1>>>();
    show_state();
    use_heap(5 << 20);
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20));
    std::thread([] { SHOW(cudaPeekAtLastError()); }).join();
    SHOW(cudaGetLastError());
    CHECK(cudaDeviceReset());
    show_state();
    use_heap(5 << 20);
    use_heap(100);

    cudaEvent_t timed, untimed;
    CHECK(cudaEventCreate(&timed));
    CHECK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    CHECK(cudaEventRecord(timed));
    CHECK(cudaEventRecord(untimed));
    CHECK(cudaDeviceSynchronize());
    float ms;
    SHOW(cudaEventElapsedTime(&ms, timed, untimed));

    std::vector<int> host(5000, 3);
    int* mapped;
    SHOW(cudaHostRegister(host.data(), 20000, cudaHostRegisterMapped));
    SHOW(cudaHostRegister(host.data(), 20000, cudaHostRegisterMapped));
    CHECK(cudaHostGetDevicePointer(&mapped, host.data(), 0));
    twice<<<1, 32>>>(mapped);
    twice<<<1, 32>>>(host.data() + 16);
    CHECK(cudaDeviceSynchronize());
    printf("%d %d %d %d\n", host[0], host[16], host[32], host[48]);
    SHOW(cudaHostUnregister(host.data()));
    SHOW(cudaHostUnregister(host.data()));

    cudaFuncAttributes plain, clustered;
    cudaDeviceProp device;
    CHECK(cudaFuncGetAttributes(&plain, with_array));
    CHECK(cudaFuncGetAttributes(&clustered, in_pairs));
    CHECK(cudaGetDeviceProperties(&device, 0));
    printf("local %zu, clusters %d\n", plain.localSizeBytes, device.clusterLaunch);
    for (const cudaFuncAttributes& each : {plain, clustered}) {
        printf("cluster %d %d %d, must be set %d\n", each.requiredClusterWidth, each.requiredClusterHeight,
               each.requiredClusterDepth, each.clusterDimMustBeSet);
    }
    own_cluster<<<3, 1>>>();
    CHECK(cudaDeviceSynchronize());
}
