#include <fmt/format.h>

#include <algorithm>

#include "core/occupancy.hpp"
#include "ptx/launch_bounds.hpp"
#include "runtime/session.hpp"

// Questions about the device and its kernels. A real GPU answers for itself; a preset answers what it knows.
namespace gridlens::runtime {
namespace {

void check_device(int device) {
    if (device != 0) throw CallFailed(cudaErrorInvalidDevice);
}

void forward(cudaError_t status) {
    if (status != cudaSuccess) throw CallFailed(status);
}

cudaDeviceProp modelled_properties(const Device& device) {
    cudaDeviceProp p{};
    device.name.copy(p.name, sizeof p.name - 1);
    p.major = device.major;
    p.minor = device.minor;
    p.multiProcessorCount = static_cast<int>(device.sms);
    p.warpSize = warp_size;
    p.maxThreadsPerBlock = static_cast<int>(device.threads_per_block);
    p.maxThreadsPerMultiProcessor = static_cast<int>(device.warps_per_sm * warp_size);
    p.maxBlocksPerMultiProcessor = static_cast<int>(device.blocks_per_sm);
    std::ranges::copy(std::array{device.max_block.x, device.max_block.y, device.max_block.z}, p.maxThreadsDim);
    std::ranges::copy(std::array{device.max_grid.x, device.max_grid.y, device.max_grid.z}, p.maxGridSize);
    p.regsPerBlock = p.regsPerMultiprocessor = static_cast<int>(device.registers_per_sm);
    p.sharedMemPerBlock = std::min(device.shared_bytes_per_block, default_shared_limit);
    p.sharedMemPerBlockOptin = device.shared_bytes_per_block;
    p.sharedMemPerMultiprocessor = device.shared_bytes_per_sm;
    p.reservedSharedMemPerBlock = device.major >= 8 ? 1024 : 0;
    p.totalGlobalMem = DeviceMemory::capacity;
    p.totalConstMem = 64 << 10;
    p.memPitch = INT32_MAX;
    p.textureAlignment = 512;
    p.canMapHostMemory = p.unifiedAddressing = p.managedMemory = p.concurrentManagedAccess = p.concurrentKernels =
        p.asyncEngineCount = 1;
    return p;
}

void properties(Session& session, Word pointer, int device) {
    check_device(device);
    cudaDeviceProp answer = modelled_properties(session.plan.device);
    if (session.plan.engine == EngineKind::gpu) {
        forward(cudaGetDeviceProperties(&answer, 0));
    } else {
        session.journal.remark(
            fmt::format("Device properties come from the {} preset; those it does not have are 0, and the "
                        "memory is what gridlens allows.",
                        session.plan.device.name));
    }
    session.put(pointer, answer);
}

void attribute(Session& session, Word pointer, cudaDeviceAttr which, int device) {
    check_device(device);
    int value = 0;
    if (session.plan.engine == EngineKind::gpu) {
        forward(cudaDeviceGetAttribute(&value, which, 0));
        return session.put(pointer, value);
    }
    const cudaDeviceProp p = modelled_properties(session.plan.device);
    const std::map<cudaDeviceAttr, std::size_t> known{
        {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
        {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
        {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
        {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
        {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
        {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
        {cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor},
        {cudaDevAttrReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock},
        {cudaDevAttrTotalConstantMemory, p.totalConstMem},
        {cudaDevAttrWarpSize, p.warpSize},
        {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
        {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
        {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
        {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
        {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
        {cudaDevAttrComputeCapabilityMajor, p.major},
        {cudaDevAttrComputeCapabilityMinor, p.minor},
        {cudaDevAttrClockRate, session.plan.device.clock_mhz * 1000},
        {cudaDevAttrManagedMemory, p.managedMemory},
        {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
        {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
        {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
        {cudaDevAttrConcurrentKernels, p.concurrentKernels},
        {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
    };
    if (!known.contains(which))
        session.journal.remark(
            fmt::format("The preset does not have device attribute {}, so it reads as 0.", static_cast<int>(which)));
    session.put(pointer, known.contains(which) ? static_cast<int>(known.at(which)) : 0);
}

void function_attributes(Session& session, Word pointer, Word stub) {
    const RegisteredKernel& kernel = session.kernel_at(stub);
    const Device& device = session.plan.device;
    std::uint32_t threads = std::min(device.threads_per_block, ptx::thread_limit(*kernel.entry));
    while (threads > warp_size && occupancy(device, threads, kernel.resources.registers, 0).blocks_per_sm == 0)
        threads -= warp_size;
    cudaFuncAttributes answer{};
    answer.numRegs = static_cast<int>(kernel.resources.registers);
    answer.sharedSizeBytes = kernel.resources.shared_bytes;
    answer.maxThreadsPerBlock = static_cast<int>(threads);
    answer.maxDynamicSharedSizeBytes = static_cast<int>(kernel.shared_limit);
    answer.ptxVersion = answer.binaryVersion = session.plan.sources[kernel.module]->architecture;
    answer.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    session.put(pointer, answer);
}

void set_function_attribute(Session& session, Word stub, cudaFuncAttribute which, std::uint32_t value) {
    RegisteredKernel& kernel = session.kernel_at(stub);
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
    calls.add({"cudaDriverGetVersion", "cudaRuntimeGetVersion"}, answer<CUDART_VERSION>, true);
    calls.add({"cudaSetDevice"}, set_device, true);
    calls.add({"cudaGetDeviceProperties"}, properties, true);
    calls.add({"cudaDeviceGetAttribute"}, attribute, true);
    calls.add({"cudaFuncGetAttributes"}, function_attributes);
    calls.add({"cudaFuncSetAttribute"}, set_function_attribute);
    calls.add(
        {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"},
        resident_blocks);
    // These tune a real GPU's speed, and change no result.
    calls.add({"cudaSetDeviceFlags", "cudaDeviceSetLimit", "cudaDeviceSetCacheConfig", "cudaFuncSetCacheConfig",
               "cudaHostRegister", "cudaHostUnregister", "cudaProfilerStart", "cudaProfilerStop"},
              accept);
}

}  // namespace gridlens::runtime
