#include "gpu/cuda/device_memory.hpp"

#include <algorithm>

#include "engine/gpu_engine.hpp"
#include "gpu/cuda/context.hpp"

namespace gridlens::gpu {

DeviceMemory::DeviceMemory(std::size_t size) : size_(size) {
    const Context& context = Context::get();
    check(cudaMallocFromPoolAsync(&data_, std::max<std::size_t>(size, 1), context.pool(), context.stream()));
}

DeviceMemory::~DeviceMemory() {
    if (Context::alive()) (void)cudaFreeAsync(data_, Context::get().stream());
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
        check(cudaMemcpyAsync(into.data(), pointer_to<std::byte>(*this) + offset, into.size(), cudaMemcpyDeviceToHost,
                              cudaStreamPerThread));
        check(cudaStreamSynchronize(cudaStreamPerThread));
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

const void* DeviceMemory::device_pointer() const { return Context::alive() ? data_ : nullptr; }

}  // namespace gridlens::gpu
