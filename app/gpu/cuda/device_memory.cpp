#include "gpu/cuda/device_memory.hpp"

#include <algorithm>

#include "engine/gpu_engine.hpp"
#include "gpu/cuda/context.hpp"
#include "gpu/cuda/cuda_interop.hpp"

namespace gridlens::gpu {
namespace {

CUdeviceptr allocate_bytes(std::size_t size) {
    const Context& context = Context::get();
    CUdeviceptr address = 0;
    check(context.pool() ? cuda().allocate_from_pool(&address, size, context.pool(), context.stream())
                         : cuda().allocate(&address, size));
    return address;
}

}  // namespace

DeviceMemory::DeviceMemory(std::size_t size) : address_(allocate_bytes(std::max<std::size_t>(size, 1))), size_(size) {}

// NOLINTNEXTLINE(bugprone-exception-escape): cuda() throws only while there is no context.
DeviceMemory::~DeviceMemory() {
    if (!Context::alive()) return;
    const Context& context = Context::get();
    (void)(context.pool() ? cuda().release_to_pool(address_, context.stream()) : cuda().release(address_));
}

void DeviceMemory::read(std::size_t offset, std::span<std::byte> into) const {
    require(offset <= size_ && into.size() <= size_ - offset);
    if (into.empty()) return;
    {
        const std::lock_guard lock(fetching_);
        if (fetched_.size() == size_) {
            std::copy_n(fetched_.data() + offset, into.size(), into.data());
            return;
        }
    }
    try {
        check(cuda().copy_to_host(into.data(), address_ + offset, into.size(), CU_STREAM_PER_THREAD));
        check(cuda().synchronize(CU_STREAM_PER_THREAD));
    } catch (const ContextLost& lost) {
        throw ContextLost("this launch's records were lost when a later kernel faulted on the GPU; run it again",
                          lost.stuck());
    }
}

std::span<const std::byte> DeviceMemory::host() const {
    std::unique_lock lock(fetching_);
    if (fetched_.size() != size_) {
        lock.unlock();
        Bytes bytes(size_);
        read(0, bytes.span());
        lock.lock();
        if (fetched_.size() != size_) fetched_ = std::move(bytes);
    }
    return fetched_.span();
}

const Interop* DeviceMemory::interop() const { return Context::alive() ? &cuda_interop() : nullptr; }

}  // namespace gridlens::gpu
