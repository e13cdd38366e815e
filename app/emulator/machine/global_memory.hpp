#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "emulator/machine/writer_map.hpp"

namespace gridlens::emulator {

/// One allocation while a launch runs. It reads the job's own bytes until the first write copies them.
class GlobalBuffer {
public:
    /// With a `smallest_store`, its writers are recorded.
    GlobalBuffer(const Allocation& source, u32 position, std::optional<u32> smallest_store);

    /// Must not be written through before a call of make_writable.
    [[nodiscard]] std::byte* data() const { return data_.load(std::memory_order_acquire); }
    void make_writable() {
        if (!written()) copy();
    }
    [[nodiscard]] bool written() const { return written_.load(std::memory_order_acquire); }
    /// Null until it is writable, or where writers are not recorded.
    [[nodiscard]] WriterMap* writers() { return writers_ ? &*writers_ : nullptr; }
    /// The final bytes.
    [[nodiscard]] Bytes take_contents();

    const Allocation& allocation;
    const u32 index;  ///< In Job::allocations.
    const u32 size;

private:
    void copy();

    std::atomic<std::byte*> data_;
    std::atomic<bool> written_ = false;
    std::once_flag copied_;
    std::optional<u32> smallest_store_;
    Bytes copy_;
    std::optional<WriterMap> writers_;
};

/// The global and constant memory of one launch.
class GlobalMemory {
public:
    GlobalMemory(const Job& job, std::optional<u32> smallest_store);

    /// The buffer whose slot holds the address; null if there is none.
    [[nodiscard]] GlobalBuffer* near(u64 address) const {
        const std::optional<u32> slot = address_space::slot_of(address);
        return slot ? by_slot_[*slot] : nullptr;
    }
    /// As Job::allocations.
    [[nodiscard]] std::deque<GlobalBuffer>& buffers() { return buffers_; }

private:
    std::deque<GlobalBuffer> buffers_;
    std::array<GlobalBuffer*, address_space::slots> by_slot_{};
};

}  // namespace gridlens::emulator
