// Fields from all over cudaDeviceProp, by the toolkit's own header, against the attributes that say the same.
#include "../check.h"

int compared = 0;

void compare(const char* field, long long value, cudaDeviceAttr attribute) {
    int expected;
    CHECK(cudaDeviceGetAttribute(&expected, attribute, 0));
    if (value != expected) printf("%s is %lld, not %d\n", field, value, expected);
    ++compared;
}
#define SAME(field, attribute) compare(#field, p.field, cudaDevAttr##attribute)

int main() {
    cudaDeviceProp p;
    CHECK(cudaGetDeviceProperties(&p, 0));
    SAME(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    SAME(memPitch, MaxPitch);
    SAME(maxGridSize[2], MaxGridDimZ);
    SAME(totalConstMem, TotalConstantMemory);
    SAME(minor, ComputeCapabilityMinor);
    SAME(multiProcessorCount, MultiProcessorCount);
    SAME(canMapHostMemory, CanMapHostMemory);
    SAME(maxTexture2DLinear[2], MaxTexture2DLinearPitch);
    SAME(maxTexture3DAlt[0], MaxTexture3DWidthAlt);
    SAME(maxSurfaceCubemapLayered[1], MaxSurfaceCubemapLayeredLayers);
    SAME(surfaceAlignment, SurfaceAlignment);
    SAME(pciDomainID, PciDomainId);
    SAME(memoryBusWidth, GlobalMemoryBusWidth);
    SAME(l2CacheSize, L2CacheSize);
    SAME(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
    SAME(cooperativeLaunch, CooperativeLaunch);
    SAME(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    SAME(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock);
    SAME(clusterLaunch, ClusterLaunch);
#if CUDART_VERSION < 13000
    SAME(memoryClockRate, MemoryClockRate);
#else
    SAME(hostNumaMultinodeIpcSupported, HostNumaMultinodeIpcSupported);
#endif
    int runtime;
    CHECK(cudaRuntimeGetVersion(&runtime));
    printf("%d fields compared; the runtime is %s toolkit's\n", compared, runtime == CUDART_VERSION ? "this" : "another");
}
