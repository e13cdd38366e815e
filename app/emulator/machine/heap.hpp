#pragma once

#include <map>
#include <mutex>

#include "capture/capture.hpp"
#include "core/bytes.hpp"
#include "emulator/machine/lanes.hpp"

namespace gridlens::emulator {

/// The memory behind a kernel's malloc and free while a launch runs. Safe to use from any thread.
class Heap {
public:
    explicit Heap(const DeviceHeap& before);
    [[nodiscard]] DeviceHeap left() const;

    struct Piece {
        u32 offset = 0, size = 0;
    };

    /// The offset of a new piece; empty if there is no room.
    [[nodiscard]] std::optional<u32> allocate(u64 size);
    /// False if no piece starts there.
    bool release(u64 offset);
    /// The last piece that starts at or before the offset; of size 0 if there is none.
    [[nodiscard]] Piece piece_at(u64 offset) const;
    /// Valid once a piece exists.
    [[nodiscard]] std::byte* data() { return bytes_.data(); }

private:
    mutable std::mutex mutex_;
    u32 capacity_;
    Bytes bytes_;
    std::map<u64, u32> pieces_;  ///< Sizes by offset.
    u64 next_ = 0;               ///< Where the search for room starts, so that freed memory is reused late.
};

}  // namespace gridlens::emulator
