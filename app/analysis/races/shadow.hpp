#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "core/bytes.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

/// One remembered access.
struct Touch {
    enum Kind : std::uint8_t {
        plain,
        strong,     ///< Volatile or relaxed, and meant to be seen by other threads.
        redundant,  ///< A write of the value that another thread wrote at the same time.
        atomic,     ///< This and the rest read and write.
        exchange,
        compare,
        block_atomic,  ///< Atomic only among the threads of its block.
    };
    static constexpr std::uint32_t line_slots = 1U << 12;

    std::uint64_t thread_plus_one : 27;
    std::uint64_t kind : 3;
    std::uint64_t line_slot : 12;
    std::uint64_t time : 22;

    [[nodiscard]] bool empty() const { return thread_plus_one == 0; }
    [[nodiscard]] bool is_atomic() const { return kind >= atomic; }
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
        if (size < cell_size()) refine(size);
    }

    [[nodiscard]] std::uint32_t cell_size() const { return cell_size_.load(std::memory_order_relaxed); }
    [[nodiscard]] Touch& write(std::uint32_t offset) {
        return reinterpret_cast<Touch*>(writes_.data())[offset >> shift_];
    }
    /// Null while nothing has read the buffer.
    [[nodiscard]] Readers* readers_if_any(std::uint32_t offset) {
        return read_.load(std::memory_order_relaxed) ? reinterpret_cast<Readers*>(readers_.data()) + (offset >> shift_)
                                                     : nullptr;
    }
    [[nodiscard]] Readers& readers(std::uint32_t offset) {
        if (!read_.load(std::memory_order_relaxed)) read_ = true;
        return *readers_if_any(offset);
    }

private:
    void refine(std::uint32_t size);

    std::size_t bytes_;
    std::atomic<std::uint32_t> cell_size_ = UINT32_MAX;
    int shift_ = 0;
    std::atomic<bool> read_ = false;
    Bytes writes_, readers_;
};

/// The shadows of a launch's buffers, which all workers share.
class GlobalShadows {
    struct alignas(64) Stripe {
        std::atomic<bool> held = false;

        void lock();
        void unlock() { held.store(false, std::memory_order_release); }
    };

public:
    /// A worker's sole use of the cells around one offset at a time.
    class Hold {
    public:
        /// With null it holds nothing.
        explicit Hold(GlobalShadows* shadows)
            : stripes_(shadows && shadows->contended() ? shadows->stripes_.data() : nullptr) {}

        void move_to(std::uint32_t offset) {
            if (!stripes_) return;
            // The product spreads rows that lie a power of two apart.
            Stripe& stripe = stripes_[((offset >> 8) * 0x9e3779b9U >> 16) % stripe_count];
            if (lock_.mutex() == &stripe) return;
            lock_ = {};
            lock_ = std::unique_lock(stripe);
        }

    private:
        Stripe* stripes_;
        std::unique_lock<Stripe> lock_;
    };

    /// `capture` tells which buffers are written; the others can have no race.
    GlobalShadows(const Job& job, const Capture& capture, bool contended);

    [[nodiscard]] bool contended() const { return !stripes_.empty(); }
    /// Ready for an access of that size; null for a buffer that nothing writes. Call it with no Hold.
    [[nodiscard]] Shadow* admit(std::uint32_t allocation, std::uint32_t size);

private:
    static constexpr std::uint32_t stripe_count = 1024;

    std::vector<std::unique_ptr<Shadow>> shadows_;  ///< By allocation.
    std::vector<Stripe> stripes_;
};

}  // namespace gridlens::analysis
