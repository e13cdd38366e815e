#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/occupancy.hpp"
#include "ptx/launch_bounds.hpp"
#include "runtime/device_properties.hpp"
#include "runtime/session.hpp"

// Questions about the device and its kernels. A real GPU answers for itself; a preset answers what it knows.
namespace gridlens::runtime {
namespace {

void check_device(int device) {
    if (device != 0) throw CallFailed(cudaErrorInvalidDevice);
}

/// Empty for what a preset does not have.
std::optional<int> modelled_attribute(const Device& device, int which) {
    switch (which) {
        case cudaDevAttrComputeCapabilityMajor: return device.major;
        case cudaDevAttrComputeCapabilityMinor: return device.minor;
        case cudaDevAttrMultiProcessorCount: return device.sms;
        case cudaDevAttrClockRate: return device.clock_mhz * 1000;
        case cudaDevAttrWarpSize: return warp_size;
        case cudaDevAttrMaxThreadsPerBlock: return device.threads_per_block;
        case cudaDevAttrMaxThreadsPerMultiProcessor: return device.warps_per_sm * warp_size;
        case cudaDevAttrMaxBlocksPerMultiprocessor: return device.blocks_per_sm;
        case cudaDevAttrMaxBlockDimX: return device.max_block.x;
        case cudaDevAttrMaxBlockDimY: return device.max_block.y;
        case cudaDevAttrMaxBlockDimZ: return device.max_block.z;
        case cudaDevAttrMaxGridDimX: return device.max_grid.x;
        case cudaDevAttrMaxGridDimY: return device.max_grid.y;
        case cudaDevAttrMaxGridDimZ: return device.max_grid.z;
        case cudaDevAttrMaxRegistersPerBlock:
        case cudaDevAttrMaxRegistersPerMultiprocessor: return device.registers_per_sm;
        case cudaDevAttrMaxSharedMemoryPerBlock: return std::min(device.shared_bytes_per_block, default_shared_limit);
        case cudaDevAttrMaxSharedMemoryPerBlockOptin: return device.shared_bytes_per_block;
        case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return device.shared_bytes_per_sm;
        case cudaDevAttrReservedSharedMemoryPerBlock: return static_cast<int>(reserved_shared_bytes(device));
        case cudaDevAttrTotalConstantMemory: return 64 << 10;
        case cudaDevAttrMaxPitch: return INT32_MAX;
        case cudaDevAttrTextureAlignment: return 512;
        case cudaDevAttrClusterLaunch: return device.major >= 9;
        case cudaDevAttrCooperativeLaunch: return device.major >= 6;
        case cudaDevAttrTexturePitchAlignment: return 32;
        case cudaDevAttrKernelExecTimeout: return 0;
        case cudaDevAttrHostRegisterSupported:
        case cudaDevAttrCanUseHostPointerForRegisteredMem:
        case cudaDevAttrCanMapHostMemory:
        case cudaDevAttrUnifiedAddressing:
        case cudaDevAttrManagedMemory:
        case cudaDevAttrConcurrentManagedAccess:
        case cudaDevAttrConcurrentKernels:
        case cudaDevAttrStreamPrioritiesSupported:
        case cudaDevAttrMemoryPoolsSupported:
        case cudaDevAttrGpuOverlap: return 1;
        case cudaDevAttrAsyncEngineCount: return 2;
        default: return std::nullopt;
    }
}

bool on_gpu(const Session& session) { return session.plan.engine == EngineKind::gpu; }

std::optional<int> attribute_of(const Session& session, int which) {
    return on_gpu(session) ? gpu::device_attribute(which) : modelled_attribute(session.plan.device, which);
}

/// A preset's driver is as new as the program's toolkit.
gpu::Identity identity_of(const Session& session) {
    if (on_gpu(session)) return gpu::device_identity();
    return {.name = session.plan.device.name,
            .memory_bytes = DeviceMemory::capacity,
            .driver_version = session.runtime_version()};
}

template <PropertyLayout Layout>
void properties(Session& session, Word pointer, int device) {
    check_device(device);
    if (const int version = session.runtime_version(); version < 12000 || version >= 14000) {
        throw Error(
            fmt::format("gridlens knows cudaDeviceProp as CUDA 12 and 13 have it, and this nvcc is of CUDA {}: "
                        "set GRIDLENS_NVCC to one of those",
                        version / 1000));
    }
    if (!on_gpu(session)) {
        session.journal.remark(
            fmt::format("Device properties come from the {} preset; those it does not have are 0, and the "
                        "memory is what gridlens allows.",
                        session.plan.device.name));
    }
    const auto value = [&](int which) { return attribute_of(session, which).value_or(0); };
    if (!session.write(pointer, device_properties(Layout, identity_of(session), value)))
        throw CallFailed(cudaErrorInvalidValue);
}

void attribute(Session& session, Word pointer, int which, int device) {
    check_device(device);
    const std::optional<int> value = attribute_of(session, which);
    if (!value && on_gpu(session)) throw CallFailed(cudaErrorInvalidValue);
    if (!value)
        session.journal.remark(fmt::format("The preset does not have device attribute {}, so it reads as 0.", which));
    session.put(pointer, value.value_or(0));
}

void driver_version(Session& session, Word pointer) { session.put(pointer, identity_of(session).driver_version); }

void runtime_version(Session& session, Word pointer) { session.put(pointer, session.runtime_version()); }

void function_attributes(Session& session, Word pointer, Word stub) {
    const RegisteredKernel& kernel = session.kernel_at(stub);
    const Device& device = session.plan.device;
    std::uint32_t threads = std::min(device.threads_per_block, ptx::thread_limit(*kernel.entry));
    while (threads > warp_size && occupancy(device, threads, kernel.resources.registers, 0).blocks_per_sm == 0)
        threads -= warp_size;
    static_assert(sizeof(cudaFuncAttributes) == 144, "CUDA 12 and 13 agree on this struct");
    cudaFuncAttributes answer{};
    answer.numRegs = static_cast<int>(kernel.resources.registers);
    answer.sharedSizeBytes = kernel.resources.shared_bytes;
    answer.maxThreadsPerBlock = static_cast<int>(threads);
    answer.maxDynamicSharedSizeBytes = static_cast<int>(kernel.shared_limit);
    answer.ptxVersion = answer.binaryVersion = session.plan.sources[kernel.module]->architecture;
    answer.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    const auto frame = kernel.resources.frames.find(kernel.entry->name);
    answer.localSizeBytes = frame == kernel.resources.frames.end() ? 0 : frame->second;
    if (const auto cluster = ptx::required_cluster(*kernel.entry)) {
        answer.requiredClusterWidth = static_cast<int>(cluster->x);
        answer.requiredClusterHeight = static_cast<int>(cluster->y);
        answer.requiredClusterDepth = static_cast<int>(cluster->z);
    }
    answer.clusterDimMustBeSet = static_cast<int>(std::ranges::count(kernel.entry->attributes, ".explicitcluster"));
    session.put(pointer, answer);
}

void set_function_attribute(Session& session, Word stub, cudaFuncAttribute which, std::uint32_t value) {
    RegisteredKernel& kernel = session.kernel_at(stub);
    if (which == cudaFuncAttributeNonPortableClusterSizeAllowed)
        kernel.cluster_limit = value != 0 ? most_cluster_blocks(session.plan.device) : portable_cluster_blocks;
    if (which != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    if (Word{value} + kernel.resources.shared_bytes > session.plan.device.shared_bytes_per_block)
        throw CallFailed(cudaErrorInvalidValue);
    kernel.shared_limit = value;
}

void resident_blocks(Session& session, Word pointer, Word stub, int threads, Word shared) {
    const RegisteredKernel& kernel = session.kernel_at(stub);
    if (threads <= 0) throw CallFailed(cudaErrorInvalidValue);
    const Occupancy fit =
        occupancy(session.plan.device, threads, kernel.resources.registers, kernel.resources.shared_bytes + shared);
    session.put(pointer, shared > kernel.shared_limit ? 0 : fit.blocks_per_sm);
}

/// By the model's groups of SMs, on a real GPU too.
void fitting_clusters(Session& session, Word pointer, Word stub, int threads, Word shared, int blocks) {
    const RegisteredKernel& kernel = session.kernel_at(stub);
    const Device& device = session.plan.device;
    if (threads <= 0 || device.major < 9) throw CallFailed(cudaErrorInvalidValue);
    const std::uint32_t blocks_per_sm =
        occupancy(device, threads, kernel.resources.registers, kernel.resources.shared_bytes + shared).blocks_per_sm;
    if (session.call == "cudaOccupancyMaxPotentialClusterSize") {
        std::uint32_t largest = kernel.cluster_limit;
        while (largest > 0 && resident_clusters(device, blocks_per_sm, largest) == 0) --largest;
        return session.put(pointer, largest);
    }
    const auto size = blocks > 0 ? blocks : ptx::required_cluster(*kernel.entry).value_or(Dim3{}).count();
    session.put(pointer, resident_clusters(device, blocks_per_sm, size));
}

void set_limit(Session& session, cudaLimit limit, Word value) {
    Session::Limits& limits = session.limits;
    if (limit == cudaLimitStackSize) {
        if (value > 512U << 10) throw CallFailed(cudaErrorInvalidValue);
        limits.stack_bytes = round_up<Word>(std::max<Word>(value, 1), 16);
    } else if (limit == cudaLimitMallocHeapSize) {
        if (limits.heap_used) throw CallFailed(cudaErrorInvalidValue);
        limits.heap.capacity = round_up<Word>(std::clamp<Word>(value, 4U << 20, limits::buffer_bytes), 64U << 10);
    } else {
        limits.others[limit] = value;
    }
}

void get_limit(Session& session, Word pointer, cudaLimit limit) {
    const Session::Limits& limits = session.limits;
    session.put<Word>(pointer, limit == cudaLimitStackSize        ? limits.stack_bytes
                               : limit == cudaLimitMallocHeapSize ? limits.heap.capacity
                               : limits.others.contains(limit)    ? limits.others.at(limit)
                               : limit == cudaLimitPrintfFifoSize ? limits::printf_bytes
                                                                  : 0);
}

template <int Value>
void answer(Session& session, Word pointer) {
    session.put(pointer, Value);
}

void set_device(Session& /*session*/, int device) { check_device(device); }

void accept(Session& /*session*/) {}

}  // namespace

void add_query_calls(Calls& calls) {
    calls.add({"cudaGetDeviceCount"}, answer<1>, true);
    calls.add({"cudaGetDevice"}, answer<0>, true);
    calls.add({"cudaDriverGetVersion"}, driver_version, true);
    calls.add({"cudaRuntimeGetVersion"}, runtime_version, true);
    calls.add({"cudaSetDevice"}, set_device, true);
    calls.add({"cudaGetDeviceProperties"}, properties<PropertyLayout::cuda_13>, true);
    calls.add({"cudaGetDeviceProperties_v2"}, properties<PropertyLayout::cuda_12>, true);
    calls.add({"cudaDeviceGetAttribute"}, attribute, true);
    calls.add({"cudaFuncGetAttributes"}, function_attributes);
    calls.add({"cudaFuncSetAttribute"}, set_function_attribute);
    calls.add(
        {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"},
        resident_blocks);
    calls.add({"cudaOccupancyMaxActiveClusters", "cudaOccupancyMaxPotentialClusterSize"}, fitting_clusters);
    calls.add({"cudaDeviceSetLimit"}, set_limit);
    calls.add({"cudaDeviceGetLimit"}, get_limit);
    // These tune a real GPU's speed, and change no result.
    calls.add({"cudaSetDeviceFlags", "cudaDeviceSetCacheConfig", "cudaFuncSetCacheConfig", "cudaProfilerStart",
               "cudaProfilerStop"},
              accept);
}

}  // namespace gridlens::runtime
