#include "gpu/cuda/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "engine/gpu_engine.hpp"
#include "gpu/cuda/device_query.hpp"

namespace gridlens::gpu {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds grace(2);
constexpr Seconds spin_time(0.002);  // Most launches end sooner than a sleep would.

std::atomic<const ContextLost*> loss = nullptr;

[[noreturn]] void lose(const std::string& message, bool stuck) {
    static const ContextLost first(message, stuck);
    loss = &first;
    throw ContextLost(message, stuck);
}

bool ends_context(CUresult result) {
    switch (result) {
        case CUDA_ERROR_ILLEGAL_ADDRESS:
        case CUDA_ERROR_LAUNCH_TIMEOUT:
        case CUDA_ERROR_ASSERT:
        case CUDA_ERROR_HARDWARE_STACK_ERROR:
        case CUDA_ERROR_ILLEGAL_INSTRUCTION:
        case CUDA_ERROR_MISALIGNED_ADDRESS:
        case CUDA_ERROR_INVALID_ADDRESS_SPACE:
        case CUDA_ERROR_INVALID_PC:
        case CUDA_ERROR_LAUNCH_FAILED:
        case CUDA_ERROR_ECC_UNCORRECTABLE:
        case CUDA_ERROR_UNKNOWN: return true;
        default: return false;
    }
}

const Driver& started_driver() {
    static const Driver driver;
    return driver;
}

/// Released memory stays in the pool, up to a quarter of the device's, so that a rerun asks the driver for none.
CUmemoryPool make_pool(const Driver& driver, CUdevice device) {
    if (query_attribute(driver, device, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) != 1) return nullptr;
    const CUmemPoolProps properties{.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                    .handleTypes = CU_MEM_HANDLE_TYPE_NONE,
                                    .location = {CU_MEM_LOCATION_TYPE_DEVICE, device}};
    CUmemoryPool pool = nullptr;
    check(driver.create_pool(&pool, &properties));
    cuuint64_t kept = query_identity(driver, device).memory_bytes / 4;
    check(driver.set_pool_attribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept));
    return pool;
}

}  // namespace

const Driver& cuda() {
    const Context& context = Context::get();
    const Driver& driver = started_driver();
    // Destructors come here too, so a failure is left for the next call to report.
    thread_local bool current = false;
    if (!current) current = driver.set_context(context.context_) == CUDA_SUCCESS;
    return driver;
}

void check(CUresult result) {
    if (result == CUDA_SUCCESS) return;
    const std::string words = started_driver().words_for(result);
    if (ends_context(result)) lose(fmt::format("the GPU stopped a kernel: {}", words), false);
    Context::require_alive();
    if (result == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory();
    throw Error(fmt::format("CUDA failed: {}", words), "engine");
}

Context::Context() {
    const Driver& driver = started_driver();
    check(driver.device_at(&handle_, 0));
    device_ = query_limits(driver, handle_);
    check(driver.retain_context(&context_, handle_));
    check(driver.set_context(context_));
    check(driver.create_stream(&stream_, CU_STREAM_NON_BLOCKING));
    check(driver.create_event(&started_, CU_EVENT_DEFAULT));
    check(driver.create_event(&ended_, CU_EVENT_DEFAULT));
    check(driver.allocate_pinned(&staging_, staging_bytes));
    pool_ = make_pool(driver, handle_);
}

Context& Context::get() {
    static auto* const context = new Context;
    return *context;
}

bool Context::alive() { return loss == nullptr; }

void Context::require_alive() {
    if (const ContextLost* lost = loss) throw ContextLost(lost->what(), lost->stuck());
}

void Context::trim_pool() const {
    check(cuda().synchronize(stream_));
    if (pool_) check(cuda().trim_pool(pool_, 0));
}

double Context::timed(const std::function<void()>& launch, double time_limit_s, const Progress& progress,
                      const std::function<void()>& stop) {
    check(cuda().record_event(started_, stream_));
    launch();
    check(cuda().record_event(ended_, stream_));

    const auto start = std::chrono::steady_clock::now();
    Seconds limit(time_limit_s);
    bool stopping = false;
    CUresult state = CUDA_ERROR_NOT_READY;
    while ((state = cuda().query_event(ended_)) == CUDA_ERROR_NOT_READY) {
        const Seconds waited = std::chrono::steady_clock::now() - start;
        if (!stopping && progress.cancelled()) {
            stopping = true;
            limit = std::min(limit, waited);
            stop();
        }
        if (waited > limit + grace) {
            lose(
                "a kernel did not stop at its time limit and still holds the GPU, probably at barriers that do not "
                "match",
                true);
        }
        if (waited > spin_time) std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    check(state);
    progress.throw_if_cancelled();
    float milliseconds = 0;
    check(cuda().elapsed_time(&milliseconds, started_, ended_));
    return milliseconds * 1e6;
}

}  // namespace gridlens::gpu
