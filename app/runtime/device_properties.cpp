#include "runtime/device_properties.hpp"

#include <driver_types.h>

#include <array>
#include <span>

#include "core/dim3.hpp"

namespace gridlens::runtime {
namespace {

// Attributes that the driver has, and the runtime's header leaves without a name.
constexpr int cooperative_multi_device_launch = 96, unified_function_pointers = 129;

constexpr std::size_t cuda_12_bytes = 1032, cuda_13_bytes = 1008;

template <typename T>
void append_field(std::vector<std::byte>& bytes, const T& value) {
    bytes.resize(round_up(bytes.size(), alignof(T)));
    for (const std::byte byte : std::as_bytes(std::span(&value, 1))) bytes.push_back(byte);
}

}  // namespace

std::vector<std::byte> device_properties(PropertyLayout layout, const gpu::Identity& identity,
                                         const std::function<int(int)>& attribute) {
    const bool old = layout == PropertyLayout::cuda_12;
    std::vector<std::byte> bytes;
    const auto ints = [&](std::initializer_list<int> fields) {
        for (const int field : fields) append_field(bytes, attribute(field));
    };
    const auto sizes = [&](std::initializer_list<int> fields) {
        for (const int field : fields) append_field(bytes, static_cast<std::uint64_t>(attribute(field)));
    };

    std::array<char, 256> name{};
    identity.name.copy(name.data(), name.size() - 1);
    append_field(bytes, name);
    append_field(bytes, identity.uuid);
    append_field(bytes, std::array<char, 12>{});  // luid and its node mask, which only Windows has.
    append_field(bytes, identity.memory_bytes);
    sizes({cudaDevAttrMaxSharedMemoryPerBlock});
    ints({cudaDevAttrMaxRegistersPerBlock, cudaDevAttrWarpSize});
    sizes({cudaDevAttrMaxPitch});
    ints({cudaDevAttrMaxThreadsPerBlock, cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
          cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ});
    if (old) ints({cudaDevAttrClockRate});
    sizes({cudaDevAttrTotalConstantMemory});
    ints({cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor});
    sizes({cudaDevAttrTextureAlignment, cudaDevAttrTexturePitchAlignment});
    if (old) ints({cudaDevAttrGpuOverlap});
    ints({cudaDevAttrMultiProcessorCount});
    if (old) ints({cudaDevAttrKernelExecTimeout});
    ints({cudaDevAttrIntegrated, cudaDevAttrCanMapHostMemory});
    if (old) ints({cudaDevAttrComputeMode});
    ints({cudaDevAttrMaxTexture1DWidth, cudaDevAttrMaxTexture1DMipmappedWidth});
    if (old) ints({cudaDevAttrMaxTexture1DLinearWidth});
    ints({cudaDevAttrMaxTexture2DWidth,
          cudaDevAttrMaxTexture2DHeight,
          cudaDevAttrMaxTexture2DMipmappedWidth,
          cudaDevAttrMaxTexture2DMipmappedHeight,
          cudaDevAttrMaxTexture2DLinearWidth,
          cudaDevAttrMaxTexture2DLinearHeight,
          cudaDevAttrMaxTexture2DLinearPitch,
          cudaDevAttrMaxTexture2DGatherWidth,
          cudaDevAttrMaxTexture2DGatherHeight,
          cudaDevAttrMaxTexture3DWidth,
          cudaDevAttrMaxTexture3DHeight,
          cudaDevAttrMaxTexture3DDepth,
          cudaDevAttrMaxTexture3DWidthAlt,
          cudaDevAttrMaxTexture3DHeightAlt,
          cudaDevAttrMaxTexture3DDepthAlt,
          cudaDevAttrMaxTextureCubemapWidth,
          cudaDevAttrMaxTexture1DLayeredWidth,
          cudaDevAttrMaxTexture1DLayeredLayers,
          cudaDevAttrMaxTexture2DLayeredWidth,
          cudaDevAttrMaxTexture2DLayeredHeight,
          cudaDevAttrMaxTexture2DLayeredLayers,
          cudaDevAttrMaxTextureCubemapLayeredWidth,
          cudaDevAttrMaxTextureCubemapLayeredLayers});
    ints({cudaDevAttrMaxSurface1DWidth, cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight,
          cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight, cudaDevAttrMaxSurface3DDepth,
          cudaDevAttrMaxSurface1DLayeredWidth, cudaDevAttrMaxSurface1DLayeredLayers,
          cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DLayeredHeight,
          cudaDevAttrMaxSurface2DLayeredLayers, cudaDevAttrMaxSurfaceCubemapWidth,
          cudaDevAttrMaxSurfaceCubemapLayeredWidth, cudaDevAttrMaxSurfaceCubemapLayeredLayers});
    sizes({cudaDevAttrSurfaceAlignment});
    ints({cudaDevAttrConcurrentKernels, cudaDevAttrEccEnabled, cudaDevAttrPciBusId, cudaDevAttrPciDeviceId,
          cudaDevAttrPciDomainId, cudaDevAttrTccDriver, cudaDevAttrAsyncEngineCount, cudaDevAttrUnifiedAddressing});
    if (old) ints({cudaDevAttrMemoryClockRate});
    ints({cudaDevAttrGlobalMemoryBusWidth, cudaDevAttrL2CacheSize, cudaDevAttrMaxPersistingL2CacheSize,
          cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrStreamPrioritiesSupported,
          cudaDevAttrGlobalL1CacheSupported, cudaDevAttrLocalL1CacheSupported});
    sizes({cudaDevAttrMaxSharedMemoryPerMultiprocessor});
    ints({cudaDevAttrMaxRegistersPerMultiprocessor, cudaDevAttrManagedMemory, cudaDevAttrIsMultiGpuBoard,
          cudaDevAttrMultiGpuBoardGroupID, cudaDevAttrHostNativeAtomicSupported});
    if (old) ints({cudaDevAttrSingleToDoublePrecisionPerfRatio});
    ints({cudaDevAttrPageableMemoryAccess, cudaDevAttrConcurrentManagedAccess, cudaDevAttrComputePreemptionSupported,
          cudaDevAttrCanUseHostPointerForRegisteredMem, cudaDevAttrCooperativeLaunch});
    if (old) ints({cooperative_multi_device_launch});
    sizes({cudaDevAttrMaxSharedMemoryPerBlockOptin});
    ints({cudaDevAttrPageableMemoryAccessUsesHostPageTables, cudaDevAttrDirectManagedMemAccessFromHost,
          cudaDevAttrMaxBlocksPerMultiprocessor, cudaDevAttrMaxAccessPolicyWindowSize});
    sizes({cudaDevAttrReservedSharedMemoryPerBlock});
    ints({cudaDevAttrHostRegisterSupported, cudaDevAttrSparseCudaArraySupported,
          cudaDevAttrHostRegisterReadOnlySupported, cudaDevAttrTimelineSemaphoreInteropSupported,
          cudaDevAttrMemoryPoolsSupported, cudaDevAttrGPUDirectRDMASupported,
          cudaDevAttrGPUDirectRDMAFlushWritesOptions, cudaDevAttrGPUDirectRDMAWritesOrdering,
          cudaDevAttrMemoryPoolSupportedHandleTypes, cudaDevAttrDeferredMappingCudaArraySupported,
          cudaDevAttrIpcEventSupport, cudaDevAttrClusterLaunch, unified_function_pointers});
    if (!old)
        ints({cudaDevAttrNumaConfig, cudaDevAttrNumaId, cudaDevAttrMpsEnabled, cudaDevAttrHostNumaId,
              cudaDevAttrGpuPciDeviceId, cudaDevAttrGpuPciSubsystemId, cudaDevAttrHostNumaMultinodeIpcSupported});
    bytes.resize(old ? cuda_12_bytes : cuda_13_bytes);
    return bytes;
}

}  // namespace gridlens::runtime
