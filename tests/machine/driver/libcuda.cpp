#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "mock.hpp"

namespace mock {
namespace {

constexpr size_t memory_bytes = size_t{1} << 30;

thread_local bool has_context = false;

int number(const char* name) { return static_cast<int>(std::strtol(setting(name).c_str(), nullptr, 10)); }

CUresult succeed() { return CUDA_SUCCESS; }
CUresult init() { return static_cast<CUresult>(number("INIT")); }
CUresult unsupported() { return CUDA_ERROR_INVALID_GRAPHICS_CONTEXT; }

template <typename T, T Value>
CUresult give(T* answer) {
    *answer = Value;
    return CUDA_SUCCESS;
}
constexpr auto give_handle = give<std::uintptr_t, 16>;

CUresult error_string(CUresult /*error*/, const char** words) {
    *words = "the mock's error";
    return CUDA_SUCCESS;
}

CUresult device_name(char* name, int room) {
    std::strncpy(name, "NVIDIA Mock", room);
    return CUDA_SUCCESS;
}

/// Any other attribute is 1000 more than its own number, so that one taken for another shows.
CUresult device_attribute(int* value, int attribute) {
    if (attribute >= CU_DEVICE_ATTRIBUTE_MAX) return CUDA_ERROR_INVALID_VALUE;
    const std::map<int, int> limits{{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, capability() / 10},
                                    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, capability() % 10},
                                    {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, setting("LACKS") != "pools"},
                                    {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 40},
                                    {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1'590'000},
                                    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
                                    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
                                    {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 16},
                                    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1024},
                                    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 65536},
                                    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 65536},
                                    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 65536}};
    *value = limits.contains(attribute) ? limits.at(attribute) : 1000 + attribute;
    return CUDA_SUCCESS;
}

CUresult set_context(CUcontext context) {
    has_context = context != nullptr;
    return CUDA_SUCCESS;
}

CUresult elapsed_time(float* milliseconds) {
    *milliseconds = 1;
    return CUDA_SUCCESS;
}

CUresult memory_info(size_t* free, size_t* total) {
    *free = *total = memory_bytes;
    return CUDA_SUCCESS;
}

// The device's memory is the host's.
CUresult allocate(void** address, size_t size) {
    if (size > memory_bytes) return CUDA_ERROR_OUT_OF_MEMORY;
    *address = std::calloc(size, 1);
    return CUDA_SUCCESS;
}
CUresult release(void* address) {
    std::free(address);
    return CUDA_SUCCESS;
}
CUresult fill(void* address, unsigned char value, size_t size) {
    std::memset(address, value, size);
    return CUDA_SUCCESS;
}
CUresult copy(void* to, const void* from, size_t size) {
    if (size > 0) std::memcpy(to, from, size);
    return CUDA_SUCCESS;
}

/// Pools need a context too.
enum Needs { nothing, context, pools };

template <Needs What, auto Call>
struct Guarded;

template <Needs What, typename... Parameters, CUresult (*Call)(Parameters...)>
struct Guarded<What, Call> {
    static CUresult call(Parameters... arguments) {
        if (What != nothing && !has_context) {
            note("refused a call from a thread with no context");
            return CUDA_ERROR_INVALID_CONTEXT;
        }
        if (What == pools && setting("LACKS") == "pools") {
            note("refused a call that needs memory pools");
            return CUDA_ERROR_NOT_SUPPORTED;
        }
        return Call(arguments...);
    }
};

struct Entry {
    int since;  ///< The version that brought the form which this mock has. It ignores parameters at the end.
    void* function;
};

template <Needs What, auto Call>
Entry since(int version) {
    return {version, reinterpret_cast<void*>(Guarded<What, Call>::call)};
}

const std::map<std::string, Entry> entries{
    {"cuInit", since<nothing, init>(2000)},
    {"cuGetErrorString", since<nothing, error_string>(6000)},
    {"cuDeviceGetCount", since<nothing, give<int, 1>>(2000)},
    {"cuDeviceGet", since<nothing, give<int, 0>>(2000)},
    {"cuDeviceGetName", since<nothing, device_name>(2000)},
    {"cuDeviceGetUuid", since<nothing, succeed>(11040)},
    {"cuDeviceTotalMem", since<nothing, give<size_t, memory_bytes>>(3020)},
    {"cuDeviceGetAttribute", since<nothing, device_attribute>(2000)},
    {"cuDevicePrimaryCtxRetain", since<nothing, give_handle>(7000)},
    {"cuCtxSetCurrent", since<nothing, set_context>(4000)},
    {"cuCtxSetLimit", since<context, succeed>(3010)},
    {"cuStreamCreate", since<context, give_handle>(2000)},
    {"cuStreamSynchronize", since<context, succeed>(2000)},
    {"cuEventCreate", since<context, give_handle>(2000)},
    {"cuEventRecord", since<context, succeed>(2000)},
    {"cuEventQuery", since<context, succeed>(2000)},
    {"cuEventElapsedTime", since<context, elapsed_time>(2000)},
    {"cuMemGetInfo", since<context, memory_info>(3020)},
    {"cuMemAlloc", since<context, allocate>(3020)},
    {"cuMemAllocHost", since<context, allocate>(3020)},
    {"cuMemFree", since<context, release>(3020)},
    {"cuMemPoolCreate", since<pools, give_handle>(11020)},
    {"cuMemPoolSetAttribute", since<pools, succeed>(11020)},
    {"cuMemPoolTrimTo", since<pools, succeed>(11020)},
    {"cuMemAllocFromPoolAsync", since<pools, allocate>(11020)},
    {"cuMemFreeAsync", since<pools, release>(11020)},
    {"cuMemsetD8Async", since<context, fill>(3020)},
    {"cuMemcpyHtoDAsync", since<context, copy>(3020)},
    {"cuMemcpyDtoHAsync", since<context, copy>(3020)},
    {"cuMemcpyDtoDAsync", since<context, copy>(3020)},
    {"cuModuleLoadDataEx", since<context, load_module>(2010)},
    {"cuModuleUnload", since<context, unload_module>(2000)},
    {"cuModuleGetFunction", since<context, module_function>(2000)},
    {"cuModuleGetGlobal", since<context, module_variable>(3020)},
    {"cuFuncGetAttribute", since<context, function_attribute>(2020)},
    {"cuFuncSetAttribute", since<context, succeed>(9000)},
    {"cuOccupancyMaxActiveBlocksPerMultiprocessor", since<context, give<int, 16>>(6050)},
    {"cuLaunchKernel", since<context, launch>(4000)},
    {"cuLaunchKernelEx", since<context, unsupported>(11060)},
    {"cuArray3DCreate", since<context, unsupported>(3020)},
    {"cuArrayDestroy", since<context, unsupported>(2000)},
    {"cuMemcpy3DAsync", since<context, unsupported>(3020)},
    {"cuTexObjectCreate", since<context, unsupported>(5000)},
    {"cuTexObjectDestroy", since<context, unsupported>(5000)},
    {"cuGLGetDevices", since<context, unsupported>(6050)},
    {"cuGraphicsGLRegisterBuffer", since<context, unsupported>(3000)},
    {"cuGraphicsUnregisterResource", since<context, unsupported>(3000)},
    {"cuGraphicsMapResources", since<context, unsupported>(3000)},
    {"cuGraphicsUnmapResources", since<context, unsupported>(3000)},
    {"cuGraphicsResourceGetMappedPointer", since<context, unsupported>(3020)},
};

}  // namespace

std::string setting(const char* name) {
    const char* text = std::getenv((std::string("MOCK_CUDA_") + name).c_str());
    return text ? text : "";
}

int version() { return number("VERSION"); }

int capability() { return setting("CAPABILITY").empty() ? 75 : number("CAPABILITY"); }

void note(const std::string& line) {
    if (!setting("FOLDER").empty()) std::ofstream(setting("FOLDER") + "/journal", std::ios::app) << line << '\n';
}

}  // namespace mock

CUresult cuDriverGetVersion(int* version) {
    *version = mock::version();
    return CUDA_SUCCESS;
}

/// Like a real driver, it knows no form of a call that is newer than itself.
CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t /*flags*/,
                          CUdriverProcAddressQueryResult* /*status*/) {
    if (version > mock::version()) return CUDA_ERROR_INVALID_VALUE;
    const auto found = mock::entries.find(name);
    const bool has = found != mock::entries.end() && found->second.since <= version && mock::setting("LACKS") != name;
    *function = has ? found->second.function : nullptr;
    return CUDA_SUCCESS;
}
