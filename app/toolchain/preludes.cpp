#include "toolchain/preludes.hpp"

namespace gridlens::toolchain {

std::string_view device_runtime_prelude() {
    return R"(
struct __align__(16) __gridlens_queue { unsigned asked, capacity, entry_bytes, refused; };
struct __align__(16) __gridlens_launch { void *function, *stream; dim3 grid, block; unsigned shared, thread, error; };
__device__ __gridlens_queue __gridlens_launches;

static __device__ __gridlens_launch* __gridlens_entry(unsigned index) {
    char* first = (char*)(&__gridlens_launches + 1);
    asm("" : "+l"(first));
    return (__gridlens_launch*)(first + (size_t)index * __gridlens_launches.entry_bytes);
}
static __device__ unsigned __gridlens_thread() {
    const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * (threadIdx.z + blockDim.z * block));
}
static __device__ cudaError_t __gridlens_last_error(bool clears) {
    unsigned error = 0;
    const unsigned count = __gridlens_launches.refused ? min(__gridlens_launches.asked, __gridlens_launches.capacity) : 0;
    for (unsigned i = 0; i < count; ++i) {
        __gridlens_launch* launch = __gridlens_entry(i);
        if (launch->thread != __gridlens_thread() || launch->error == 0) continue;
        error = launch->error;
        if (clears) launch->error = 0;
    }
    return (cudaError_t)error;
}

// The toolkit's header defines these names away.
#undef __cudaCDP2EventCreateWithFlags
#undef __cudaCDP2EventDestroy
#undef __cudaCDP2EventRecord
#undef __cudaCDP2Free
#undef __cudaCDP2GetDevice
#undef __cudaCDP2GetDeviceCount
#undef __cudaCDP2GetErrorName
#undef __cudaCDP2GetErrorString
#undef __cudaCDP2GetLastError
#undef __cudaCDP2GetParameterBufferV2
#undef __cudaCDP2LaunchDeviceV2
#undef __cudaCDP2LaunchDeviceV2_ptsz
#undef __cudaCDP2Malloc
#undef __cudaCDP2PeekAtLastError
#undef __cudaCDP2StreamCreateWithFlags
#undef __cudaCDP2StreamDestroy
#undef __cudaCDP2StreamWaitEvent
extern "C" {
__device__ void* __cudaCDP2GetParameterBufferV2(void* function, dim3 grid, dim3 block, unsigned shared) {
    const unsigned index = atomicAdd(&__gridlens_launches.asked, 1);
    if (index >= __gridlens_launches.capacity) return nullptr;
    const bool possible = grid.x && grid.y - 1 < 65535 && grid.z - 1 < 65535 && block.z <= 64 &&
                          (unsigned long long)block.x * block.y * block.z - 1 < 1024;
    __gridlens_launch* launch = __gridlens_entry(index);
    *launch = {function, nullptr, grid, block, shared, __gridlens_thread(),
               possible ? 0u : (unsigned)cudaErrorInvalidConfiguration};
    if (!possible) atomicAdd(&__gridlens_launches.refused, 1);
    return launch + 1;
}
__device__ cudaError_t __cudaCDP2LaunchDeviceV2(void* parameters, cudaStream_t stream) {
    __gridlens_launch* launch = (__gridlens_launch*)parameters - 1;
    launch->stream = stream;
    return (cudaError_t)launch->error;
}
__device__ cudaError_t __cudaCDP2LaunchDeviceV2_ptsz(void* parameters, cudaStream_t stream) {
    return __cudaCDP2LaunchDeviceV2(parameters, stream);
}
__device__ cudaError_t __cudaCDP2GetLastError() { return __gridlens_last_error(true); }
__device__ cudaError_t __cudaCDP2PeekAtLastError() { return __gridlens_last_error(false); }
__device__ const char* __cudaCDP2GetErrorString(cudaError_t error) {
    return error == cudaSuccess ? "no error" : "invalid configuration argument";
}
__device__ const char* __cudaCDP2GetErrorName(cudaError_t error) {
    return error == cudaSuccess ? "cudaSuccess" : "cudaErrorInvalidConfiguration";
}
__device__ cudaError_t __cudaCDP2GetDevice(int* device) { return *device = 0, cudaSuccess; }
__device__ cudaError_t __cudaCDP2GetDeviceCount(int* count) { return *count = 1, cudaSuccess; }
__device__ cudaError_t __cudaCDP2Malloc(void** pointer, size_t size) {
    return (*pointer = malloc(size)) ? cudaSuccess : cudaErrorMemoryAllocation;
}
__device__ cudaError_t __cudaCDP2Free(void* pointer) { return free(pointer), cudaSuccess; }

// A thread's launches run in the order in which it made them, which is all that streams and events could ask.
__device__ cudaError_t __cudaCDP2StreamCreateWithFlags(cudaStream_t* stream, unsigned) {
    return *stream = (cudaStream_t)16, cudaSuccess;
}
__device__ cudaError_t __cudaCDP2StreamDestroy(cudaStream_t) { return cudaSuccess; }
__device__ cudaError_t __cudaCDP2StreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
__device__ cudaError_t __cudaCDP2EventCreateWithFlags(cudaEvent_t* event, unsigned) {
    return *event = (cudaEvent_t)16, cudaSuccess;
}
__device__ cudaError_t __cudaCDP2EventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
__device__ cudaError_t __cudaCDP2EventDestroy(cudaEvent_t) { return cudaSuccess; }
}
)";
}

}  // namespace gridlens::toolchain
