#pragma once

#include <cstddef>
#include <mutex>
#include <span>

#include "gpu/processor.hpp"

namespace gridlens::gpu {

/// Bytes from the context's pool, allocated and released in the order of its stream.
class DeviceMemory final : public Memory {
public:
    /// Throws OutOfMemory.
    explicit DeviceMemory(std::size_t size);
    ~DeviceMemory() override;
    DeviceMemory(const DeviceMemory&) = delete;
    DeviceMemory& operator=(const DeviceMemory&) = delete;

    [[nodiscard]] std::size_t size() const override { return size_; }
    /// Does not wait for the context's stream, so a running kernel never holds up a reader of an earlier capture.
    /// Throws ContextLost once the bytes are gone.
    void read(std::size_t offset, std::span<std::byte> into) const override;
    [[nodiscard]] std::span<const std::byte> host() const override;
    [[nodiscard]] const Interop* interop() const override;
    [[nodiscard]] std::uint64_t address() const override { return address_; }

    /// Gives it its contents on the host, which have come by another way.
    void keep(std::span<const std::byte> contents) { fetched_ = Bytes(contents); }

private:
    std::uint64_t address_;
    std::size_t size_;
    mutable std::mutex fetching_;
    mutable Bytes fetched_;
};

template <typename T = void>
[[nodiscard]] T* pointer_to(const Memory& memory) {
    return reinterpret_cast<T*>(memory.address());
}

}  // namespace gridlens::gpu
