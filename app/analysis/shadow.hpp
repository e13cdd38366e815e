#pragma once

#include <array>
#include <cstdint>

#include "core/bytes.hpp"
#include "core/launch.hpp"

namespace gridlens::analysis {

/// One remembered access.
struct Touch {
    enum Kind : std::uint8_t {
        plain,
        strong,     ///< Volatile or relaxed, and meant to be seen by other threads.
        atomic,     ///< Reads and writes.
        redundant,  ///< A write of the value that another thread wrote at the same time.
    };
    static constexpr std::uint32_t line_slots = 1U << 13;

    std::uint64_t thread_plus_one : 27;
    std::uint64_t kind : 2;
    std::uint64_t line_slot : 13;
    std::uint64_t time : 22;

    [[nodiscard]] bool empty() const { return thread_plus_one == 0; }
    [[nodiscard]] ThreadNumber thread() const { return {static_cast<std::uint32_t>(thread_plus_one - 1)}; }
};

/// Two unordered readers are enough to remember: any later writer differs from one of them.
using Readers = std::array<Touch, 2>;

/// The last write and the readers of each cell of one buffer. A cell is as large as the narrowest access so far, so
/// that races are judged by the byte without a cell for each byte. Memory is taken only for what is touched.
class Shadow {
public:
    explicit Shadow(std::size_t bytes) : bytes_(bytes) {}

    /// Makes the cells small enough for an aligned access of this size.
    void admit(std::uint32_t size) {
        if (size < cell_size_) refine(size);
    }

    [[nodiscard]] std::uint32_t cell_size() const { return cell_size_; }
    [[nodiscard]] Touch& write(std::uint32_t offset) {
        return reinterpret_cast<Touch*>(writes_.data())[offset >> shift_];
    }
    /// Null while nothing has read the buffer.
    [[nodiscard]] Readers* readers_if_any(std::uint32_t offset) {
        return read_ ? reinterpret_cast<Readers*>(readers_.data()) + (offset >> shift_) : nullptr;
    }
    [[nodiscard]] Readers& readers(std::uint32_t offset) {
        read_ = true;
        return *readers_if_any(offset);
    }

private:
    void refine(std::uint32_t size);

    std::size_t bytes_;
    std::uint32_t cell_size_ = UINT32_MAX;
    int shift_ = 0;
    bool read_ = false;
    Bytes writes_, readers_;
};

}  // namespace gridlens::analysis
