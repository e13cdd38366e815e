#pragma once

#include <cudaTypedefs.h>

#include <string>

namespace gridlens::gpu {

/// The calls that gridlens makes of the NVIDIA driver. Each is asked for in the form that it has had since the named
/// version of CUDA, and none of those is newer than 12.0.
class Driver {
public:
    /// Loads and starts the driver. Throws an Error that says why it offers no GPU, and what to do about it.
    Driver();

    [[nodiscard]] std::string words_for(CUresult result) const;

    int version;  ///< 12040 for CUDA 12.4.

#define GRIDLENS_ENTRY(member, name, since) \
    PFN_##name##_v##since member = reinterpret_cast<PFN_##name##_v##since>(find(#name, since))

    GRIDLENS_ENTRY(init, cuInit, 2000);
    GRIDLENS_ENTRY(error_string, cuGetErrorString, 6000);

    GRIDLENS_ENTRY(device_count, cuDeviceGetCount, 2000);
    GRIDLENS_ENTRY(device_at, cuDeviceGet, 2000);
    GRIDLENS_ENTRY(device_name, cuDeviceGetName, 2000);
    GRIDLENS_ENTRY(device_uuid, cuDeviceGetUuid, 11040);
    GRIDLENS_ENTRY(device_memory, cuDeviceTotalMem, 3020);
    GRIDLENS_ENTRY(device_attribute, cuDeviceGetAttribute, 2000);

    GRIDLENS_ENTRY(retain_context, cuDevicePrimaryCtxRetain, 7000);
    GRIDLENS_ENTRY(set_context, cuCtxSetCurrent, 4000);
    GRIDLENS_ENTRY(set_limit, cuCtxSetLimit, 3010);

    GRIDLENS_ENTRY(create_stream, cuStreamCreate, 2000);
    GRIDLENS_ENTRY(synchronize, cuStreamSynchronize, 2000);
    GRIDLENS_ENTRY(create_event, cuEventCreate, 2000);
    GRIDLENS_ENTRY(record_event, cuEventRecord, 2000);
    GRIDLENS_ENTRY(query_event, cuEventQuery, 2000);
    GRIDLENS_ENTRY(elapsed_time, cuEventElapsedTime, 2000);

    GRIDLENS_ENTRY(memory_info, cuMemGetInfo, 3020);
    GRIDLENS_ENTRY(allocate, cuMemAlloc, 3020);
    GRIDLENS_ENTRY(allocate_pinned, cuMemAllocHost, 3020);
    GRIDLENS_ENTRY(release, cuMemFree, 3020);
    GRIDLENS_ENTRY(create_pool, cuMemPoolCreate, 11020);
    GRIDLENS_ENTRY(set_pool_attribute, cuMemPoolSetAttribute, 11020);
    GRIDLENS_ENTRY(trim_pool, cuMemPoolTrimTo, 11020);
    GRIDLENS_ENTRY(allocate_from_pool, cuMemAllocFromPoolAsync, 11020);
    GRIDLENS_ENTRY(release_to_pool, cuMemFreeAsync, 11020);
    GRIDLENS_ENTRY(fill, cuMemsetD8Async, 3020);
    GRIDLENS_ENTRY(copy_to_device, cuMemcpyHtoDAsync, 3020);
    GRIDLENS_ENTRY(copy_to_host, cuMemcpyDtoHAsync, 3020);
    GRIDLENS_ENTRY(copy_on_device, cuMemcpyDtoDAsync, 3020);

    GRIDLENS_ENTRY(load_module, cuModuleLoadDataEx, 2010);
    GRIDLENS_ENTRY(unload_module, cuModuleUnload, 2000);
    GRIDLENS_ENTRY(module_function, cuModuleGetFunction, 2000);
    GRIDLENS_ENTRY(module_variable, cuModuleGetGlobal, 3020);
    GRIDLENS_ENTRY(function_attribute, cuFuncGetAttribute, 2020);
    GRIDLENS_ENTRY(set_function_attribute, cuFuncSetAttribute, 9000);
    GRIDLENS_ENTRY(blocks_per_sm, cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050);
    GRIDLENS_ENTRY(launch, cuLaunchKernel, 4000);
    GRIDLENS_ENTRY(launch_with, cuLaunchKernelEx, 11060);

    GRIDLENS_ENTRY(create_array, cuArray3DCreate, 3020);
    GRIDLENS_ENTRY(destroy_array, cuArrayDestroy, 2000);
    GRIDLENS_ENTRY(copy_3d, cuMemcpy3DAsync, 3020);
    GRIDLENS_ENTRY(create_texture, cuTexObjectCreate, 5000);
    GRIDLENS_ENTRY(destroy_texture, cuTexObjectDestroy, 5000);

    // As in cudaGLTypedefs.h, which would bring OpenGL's headers into this layer.
    using PFN_cuGLGetDevices_v6050 = CUresult (*)(unsigned* count, CUdevice* devices, unsigned room, int list);
    using PFN_cuGraphicsGLRegisterBuffer_v3000 = CUresult (*)(CUgraphicsResource*, unsigned buffer, unsigned flags);
    GRIDLENS_ENTRY(gl_devices, cuGLGetDevices, 6050);
    GRIDLENS_ENTRY(register_gl_buffer, cuGraphicsGLRegisterBuffer, 3000);
    GRIDLENS_ENTRY(unregister_resource, cuGraphicsUnregisterResource, 3000);
    GRIDLENS_ENTRY(map_resources, cuGraphicsMapResources, 3000);
    GRIDLENS_ENTRY(unmap_resources, cuGraphicsUnmapResources, 3000);
    GRIDLENS_ENTRY(mapped_pointer, cuGraphicsResourceGetMappedPointer, 3020);

#undef GRIDLENS_ENTRY

private:
    [[nodiscard]] static void* find(const char* name, int since);
};

}  // namespace gridlens::gpu
