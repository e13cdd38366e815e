#include <cuda_runtime_api.h>

#include <array>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "stand_in/forward.hpp"

// The part of the CUDA runtime that a program can use; the linker names any other call. app/runtime carries them out.
namespace {

using gridlens::stand_in::call;
using gridlens::stand_in::send_call;

/// The text stays valid for ever, as the runtime's does.
const char* error_text(const char* name, cudaError_t error) {
    static std::mutex mutex;
    static auto& texts = *new std::map<std::pair<const char*, cudaError_t>, std::array<char, 256>>;
    const std::lock_guard lock(mutex);
    auto& text = texts[{name, error}];
    if (text[0] == 0) call(name, error, text.data(), text.size());
    return text.data();
}

const cudaLaunchAttributeValue* attribute_of(const cudaLaunchConfig_t& config, cudaLaunchAttributeID id) {
    for (unsigned i = 0; i < config.numAttrs; ++i) {
        if (config.attrs[i].id == id) return &config.attrs[i].val;
    }
    return nullptr;
}

unsigned count_of(const auto& size) { return size.x * size.y * size.z; }

struct Configuration {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
};

/// A stack, since a launch's arguments may themselves launch.
thread_local std::vector<Configuration> configurations;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-multi-level-implicit-pointer-conversion)
extern "C" {

// Memory.
cudaError_t cudaMalloc(void** pointer, size_t size) { return call(__func__, pointer, size); }
cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
    return call(__func__, pointer, size, stream);
}
cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return call(__func__, pointer, pitch, width, height);
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent size) {
    *pointer = {nullptr, 0, size.width, size.height};
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, size.width, size.height * size.depth);
}
cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
    return call(__func__, pointer, size, flags);
}
cudaError_t cudaMallocHost(void** pointer, size_t size) { return call(__func__, pointer, size); }
cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) { return call(__func__, pointer, size, flags); }
cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
    return call(__func__, device, host, flags);
}
cudaError_t cudaHostRegister(void* host, size_t size, unsigned flags) { return call(__func__, host, size, flags); }
cudaError_t cudaHostUnregister(void* host) { return call(__func__, host); }
cudaError_t cudaFree(void* pointer) { return call(__func__, pointer); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) { return call(__func__, pointer, stream); }
cudaError_t cudaFreeHost(void* pointer) { return call(__func__, pointer); }
cudaError_t cudaMemGetInfo(size_t* available, size_t* total) { return call(__func__, available, total); }
cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
    return call(__func__, to, from, size, kind);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return call(__func__, to, from, size, kind, stream);
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return call(__func__, to, to_pitch, from, from_pitch, width, height, kind);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return call(__func__, to, to_pitch, from, from_pitch, width, height, kind, stream);
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return call(__func__, copy); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
    return call(__func__, copy, stream);
}
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind) {
    return call(__func__, symbol, from, size, offset, kind);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return call(__func__, symbol, from, size, offset, kind, stream);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
    return call(__func__, to, symbol, size, offset, kind);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return call(__func__, to, symbol, size, offset, kind, stream);
}
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) { return call(__func__, pointer, symbol); }
cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) { return call(__func__, size, symbol); }
cudaError_t cudaMemset(void* to, int value, size_t size) { return call(__func__, to, value, size); }
cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
    return call(__func__, to, value, size, stream);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return call(__func__, to, pitch, value, width, height);
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent size) {
    cudaError_t error = cudaSuccess;
    for (size_t z = 0; z < size.depth && error == cudaSuccess; ++z)
        error = cudaMemset2D(static_cast<char*>(to.ptr) + z * to.ysize * to.pitch, to.pitch, value, size.width,
                             size.height);
    return error;
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return call(__func__, to, pitch, value, width, height, stream);
}

// Streams, events and errors.
cudaError_t cudaDeviceSynchronize() { return call(__func__); }
cudaError_t cudaDeviceReset() { return call(__func__); }
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return call(__func__, stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) { return call(__func__, stream, flags); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return call(__func__, stream, flags, priority);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return call(__func__, stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return call(__func__, stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return call(__func__, stream); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return call(__func__, stream, event, flags);
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return call(__func__, event); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return call(__func__, event, flags); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return call(__func__, event); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return call(__func__, event, stream); }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
    return cudaEventRecord(event, stream);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return call(__func__, event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return call(__func__, event); }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return call(__func__, milliseconds, start, end);
}
cudaError_t cudaGetLastError() { return call(__func__); }
cudaError_t cudaPeekAtLastError() { return call(__func__); }

// The device and its kernels.
cudaError_t cudaGetDeviceCount(int* count) { return call(__func__, count); }
cudaError_t cudaGetDevice(int* device) { return call(__func__, device); }
cudaError_t cudaSetDevice(int device) { return call(__func__, device); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return call(__func__, flags); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return call(__func__, properties, device);
}
cudaError_t cudaGetDeviceProperties_v2(void* as_in_cuda_12, int device) {
    return call(__func__, as_in_cuda_12, device);
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return call(__func__, value, attribute, device);
}
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) { return call(__func__, limit, value); }
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) { return call(__func__, value, limit); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) { return call(__func__, config); }
cudaError_t cudaDriverGetVersion(int* version) { return call(__func__, version); }
cudaError_t cudaRuntimeGetVersion(int* version) { return call(__func__, version); }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    return call(__func__, attributes, kernel);
}
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    return call(__func__, kernel, attribute, value);
}
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) { return call(__func__, kernel, config); }
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads, size_t shared) {
    return call(__func__, blocks, kernel, threads, shared);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   size_t shared, unsigned flags) {
    return call(__func__, blocks, kernel, threads, shared, flags);
}
cudaError_t cudaProfilerStart() { return call(__func__); }
cudaError_t cudaProfilerStop() { return call(__func__); }

const char* cudaGetErrorName(cudaError_t error) { return error_text(__func__, error); }
const char* cudaGetErrorString(cudaError_t error) { return error_text(__func__, error); }

// Hints on where managed memory should live change no result, so CUDA 12's other parameters do no harm.
cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) { return cudaSuccess; }

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    if (cudaStreamCaptureStatus status{}; cudaStreamIsCapturing(stream, &status) == cudaSuccess && status != 0)
        return call(__func__, stream, function, data);
    // Here, and not from within a call, the function keeps no other thread's calls waiting.
    const cudaError_t status = cudaStreamSynchronize(stream);
    if (status == cudaSuccess) function(data);
    return status;
}
cudaError_t cudaLaunchHostFunc_v2(cudaStream_t stream, cudaHostFn_t function, void* data, unsigned) {
    return cudaLaunchHostFunc(stream, function, data);
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
    callback(stream, cudaStreamSynchronize(stream), data);
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                             cudaStream_t stream) {
    return call(__func__, kernel, &grid, &block, arguments, shared, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                                        cudaStream_t stream) {
    return call("cudaLaunchKernel", kernel, &grid, &block, arguments, shared, stream, 0, true);
}
// The other attributes only tune the order of launches.
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
    const auto* together = attribute_of(*config, cudaLaunchAttributeCooperative);
    return call("cudaLaunchKernel", kernel, &config->gridDim, &config->blockDim, arguments, config->dynamicSmemBytes,
                config->stream, attribute_of(*config, cudaLaunchAttributeClusterDimension),
                together && together->cooperative);
}
cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel, const cudaLaunchConfig_t* config) {
    const auto* size = attribute_of(*config, cudaLaunchAttributeClusterDimension);
    return call(__func__, clusters, kernel, count_of(config->blockDim), config->dynamicSmemBytes,
                size ? count_of(size->clusterDim) : 0);
}
cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel, const cudaLaunchConfig_t* config) {
    return call(__func__, blocks, kernel, count_of(config->blockDim), config->dynamicSmemBytes);
}

// What nvcc's own code calls, for <<< >>> and at start-up.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    configurations.push_back({grid, block, shared, stream});
    return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, cudaStream_t* stream) {
    if (configurations.empty()) return cudaErrorMissingConfiguration;
    const Configuration& last = configurations.back();
    std::tie(*grid, *block, *shared, *stream) = std::tie(last.grid, last.block, last.shared, last.stream);
    configurations.pop_back();
    return cudaSuccess;
}
cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
    *handle = kernel;
    return cudaSuccess;
}
cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                               cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}
void* __cudaRegisterFatBinary(void*) { return reinterpret_cast<void*>(send_call(__func__, {})); }
// For relocatable code, in place of what a link of the device code would define.
void gridlens_register_linked(void (*register_all)(void*), void* binary, void*, void (*)(void*)) {
    register_all(__cudaRegisterFatBinary(binary));
}
void __cudaRegisterFatBinaryEnd(void*) {}
void __cudaUnregisterFatBinary(void*) { gridlens::stand_in::send_repeats(); }
char __cudaInitModule(void*) { return 1; }
void __cudaRegisterFunction(void* module, const void* kernel, char*, const char* name) {
    call(__func__, module, kernel, name);
}
void __cudaRegisterVar(void* module, void* variable, char*, const char* name) {
    call(__func__, module, variable, name);
}
void __cudaRegisterManagedVar(void* module, void** pointer, char*, const char* name) {
    call(__func__, module, pointer, name);
}

// Names that only CUDA 12 has.
GRIDLENS_ALIAS(cudaThreadSynchronize, cudaDeviceSynchronize);
GRIDLENS_ALIAS(cudaThreadExit, cudaDeviceReset);
GRIDLENS_ALIAS(cudaThreadSetLimit, cudaDeviceSetLimit);
GRIDLENS_ALIAS(cudaThreadGetLimit, cudaDeviceGetLimit);
GRIDLENS_ALIAS(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig);
GRIDLENS_ALIAS(cudaEventElapsedTime_v2, cudaEventElapsedTime);
GRIDLENS_ALIAS(cudaMemPrefetchAsync_v2, cudaMemPrefetchAsync);
GRIDLENS_ALIAS(cudaMemAdvise_v2, cudaMemAdvise);

// With CUDA_API_PER_THREAD_DEFAULT_STREAM. gridlens knows of that from the command line.
GRIDLENS_ALIAS(cudaMemcpy_ptds, cudaMemcpy);
GRIDLENS_ALIAS(cudaMemcpy2D_ptds, cudaMemcpy2D);
GRIDLENS_ALIAS(cudaMemcpyToSymbol_ptds, cudaMemcpyToSymbol);
GRIDLENS_ALIAS(cudaMemcpyFromSymbol_ptds, cudaMemcpyFromSymbol);
GRIDLENS_ALIAS(cudaMemcpy3D_ptds, cudaMemcpy3D);
GRIDLENS_ALIAS(cudaMemcpy3DAsync_ptsz, cudaMemcpy3DAsync);
GRIDLENS_ALIAS(cudaEventRecordWithFlags_ptsz, cudaEventRecordWithFlags);
GRIDLENS_ALIAS(cudaMemset_ptds, cudaMemset);
GRIDLENS_ALIAS(cudaMemset2D_ptds, cudaMemset2D);
GRIDLENS_ALIAS(cudaMemset3D_ptds, cudaMemset3D);
GRIDLENS_ALIAS(cudaMallocAsync_ptsz, cudaMallocAsync);
GRIDLENS_ALIAS(cudaFreeAsync_ptsz, cudaFreeAsync);
GRIDLENS_ALIAS(cudaMemcpyAsync_ptsz, cudaMemcpyAsync);
GRIDLENS_ALIAS(cudaMemcpy2DAsync_ptsz, cudaMemcpy2DAsync);
GRIDLENS_ALIAS(cudaMemcpyToSymbolAsync_ptsz, cudaMemcpyToSymbolAsync);
GRIDLENS_ALIAS(cudaMemcpyFromSymbolAsync_ptsz, cudaMemcpyFromSymbolAsync);
GRIDLENS_ALIAS(cudaMemsetAsync_ptsz, cudaMemsetAsync);
GRIDLENS_ALIAS(cudaMemset2DAsync_ptsz, cudaMemset2DAsync);
GRIDLENS_ALIAS(cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync);
GRIDLENS_ALIAS(cudaStreamSynchronize_ptsz, cudaStreamSynchronize);
GRIDLENS_ALIAS(cudaStreamQuery_ptsz, cudaStreamQuery);
GRIDLENS_ALIAS(cudaStreamWaitEvent_ptsz, cudaStreamWaitEvent);
GRIDLENS_ALIAS(cudaStreamAddCallback_ptsz, cudaStreamAddCallback);
GRIDLENS_ALIAS(cudaEventRecord_ptsz, cudaEventRecord);
GRIDLENS_ALIAS(cudaLaunchHostFunc_ptsz, cudaLaunchHostFunc);
GRIDLENS_ALIAS(cudaLaunchHostFunc_v2_ptsz, cudaLaunchHostFunc_v2);
GRIDLENS_ALIAS(cudaLaunchKernel_ptsz, cudaLaunchKernel);
GRIDLENS_ALIAS(cudaLaunchCooperativeKernel_ptsz, cudaLaunchCooperativeKernel);
GRIDLENS_ALIAS(cudaLaunchKernelExC_ptsz, cudaLaunchKernelExC);
GRIDLENS_ALIAS(__cudaLaunchKernel_ptsz, __cudaLaunchKernel);
GRIDLENS_ALIAS(cudaMemPrefetchAsync_v2_ptsz, cudaMemPrefetchAsync);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-multi-level-implicit-pointer-conversion)
