// Calls the runtime as a program built with CUDA 12 does. Under that toolkit, the compiler checks this file's
// declarations against the real ones; under a later one, they take their place.
#include <cstddef>
#include <cstring>

#include "../check.h"

#if CUDART_VERSION < 13000
#define FIELD(name, type, offset) \
    static_assert(offsetof(cudaDeviceProp, name) == offset && sizeof(cudaDeviceProp::name) == sizeof(type), #name); \
    show<type>(#name, offset)
static_assert(sizeof(cudaDeviceProp) == 1032, "the size of the properties");
#else
#define FIELD(name, type, offset) show<type>(#name, offset)
#endif

extern "C" {
cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp*, int);
cudaError_t cudaThreadSynchronize();
cudaError_t cudaThreadExit();
cudaError_t cudaEventElapsedTime_v2(float*, cudaEvent_t, cudaEvent_t);
cudaError_t cudaMemPrefetchAsync_v2(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t);
cudaError_t cudaMemAdvise_v2(const void*, size_t, cudaMemoryAdvise, cudaMemLocation);
}

alignas(8) char properties[1032 + 1];

template <typename T>
void show(const char* name, size_t offset) {
    T value;
    memcpy(&value, properties + offset, sizeof value);
    printf("%s %lld\n", name, (long long)value);
}

__global__ void answer(int* out) { *out = 42; }

int main() {
    memset(properties, 'x', sizeof properties);
    CHECK(cudaGetDeviceProperties_v2((cudaDeviceProp*)properties, 0));
    printf("%s, ends in %d before %c\n", properties, properties[1031], properties[1032]);
    FIELD(totalGlobalMem, size_t, 288);
    FIELD(sharedMemPerBlock, size_t, 296);
    FIELD(warpSize, int, 308);
    FIELD(maxThreadsPerBlock, int, 320);
    FIELD(clockRate, int, 348);
    FIELD(totalConstMem, size_t, 352);
    FIELD(major, int, 360);
    FIELD(minor, int, 364);
    FIELD(deviceOverlap, int, 384);
    FIELD(multiProcessorCount, int, 388);
    FIELD(canMapHostMemory, int, 400);
    FIELD(concurrentKernels, int, 576);
    FIELD(unifiedAddressing, int, 604);
    FIELD(maxThreadsPerMultiProcessor, int, 624);
    FIELD(sharedMemPerMultiprocessor, size_t, 640);
    FIELD(regsPerMultiprocessor, int, 648);
    FIELD(concurrentManagedAccess, int, 676);
    FIELD(sharedMemPerBlockOptin, size_t, 696);
    FIELD(maxBlocksPerMultiProcessor, int, 712);
    FIELD(reservedSharedMemPerBlock, size_t, 720);

    int* out;
    float ms;
    cudaEvent_t event;
    CHECK(cudaMallocManaged(&out, sizeof *out));
    CHECK(cudaMemPrefetchAsync_v2(out, sizeof *out, {cudaMemLocationTypeDevice}, 0, 0));
    CHECK(cudaMemAdvise_v2(out, sizeof *out, cudaMemAdviseSetReadMostly, {cudaMemLocationTypeDevice}));
    CHECK(cudaEventCreate(&event));
    CHECK(cudaEventRecord(event));
    CHECK(cudaEventElapsedTime_v2(&ms, event, event));
    answer<<<1, 1>>>(out);
    CHECK(cudaThreadSynchronize());
    printf("%d after %g ms\n", *out, ms);
    CHECK(cudaThreadExit());
}
