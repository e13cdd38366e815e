// Priorities, memory pools, and a copy in three dimensions.
#include "check.h"

__global__ void number(char* volume, size_t pitch) {
    ((int*)(volume + (threadIdx.z * blockDim.y + threadIdx.y) * pitch))[threadIdx.x] =
        100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
}

void show(const char* when, cudaMemPool_t pool) {
    unsigned long long used, most, reserved;
    CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
    CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
    printf("%s: %llu used, %llu at most, %llu reserved\n", when, used, most, reserved);
}

int main() {
    int least, greatest, priority;
    unsigned flags;
    cudaStream_t stream;
    CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
    CHECK(cudaStreamGetPriority(stream, &priority));
    CHECK(cudaStreamGetFlags(stream, &flags));
    printf("priorities %d to %d; this has %d and flags %u\n", least, greatest, priority, flags);

    cudaMemPool_t usual, own;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    CHECK(cudaDeviceGetDefaultMemPool(&usual, 0));
    CHECK(cudaMemPoolCreate(&own, &properties));
    unsigned long long everything = ~0ULL;
    CHECK(cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &everything));
    void *a, *b;
    CHECK(cudaMallocAsync(&a, 1 << 20, stream));
    CHECK(cudaMallocFromPoolAsync(&b, 40 << 20, own, stream));
    show("usual", usual);
    show("own", own);
    CHECK(cudaFreeAsync(a, stream));
    CHECK(cudaFreeAsync(b, stream));
    CHECK(cudaStreamSynchronize(stream));
    show("usual, after a wait", usual);
    show("own, after a wait", own);
    CHECK(cudaMemPoolTrimTo(own, 0));
    show("own, trimmed", own);
    SHOW(cudaMemPoolDestroy(own));

    cudaPitchedPtr volume;
    CHECK(cudaMalloc3D(&volume, make_cudaExtent(5 * sizeof(int), 4, 3)));
    number<<<1, dim3(5, 4, 3)>>>((char*)volume.ptr, volume.pitch);
    int part[2][2][3];
    cudaMemcpy3DParms copy{};
    copy.srcPtr = volume;
    copy.srcPos = make_cudaPos(2 * sizeof(int), 1, 1);
    copy.dstPtr = make_cudaPitchedPtr(part, sizeof part[0][0], 3, 2);
    copy.extent = make_cudaExtent(sizeof part[0][0], 2, 2);
    copy.kind = cudaMemcpyDeviceToHost;
    CHECK(cudaMemcpy3D(&copy));
    for (int i = 0; i < 12; ++i) printf("%d ", part[i / 6][i / 3 % 2][i % 3]);
    printf("\n");
}
