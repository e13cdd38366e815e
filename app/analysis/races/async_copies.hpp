#pragma once

#include <deque>
#include <vector>

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// A block's asynchronous copies into shared memory that their threads have not yet awaited.
class AsyncCopies {
public:
    struct Copy {
        std::uint32_t thread = 0;  ///< Within the block.
        std::uint32_t offset = 0, size = 0;
        int line = 0;
        std::uint32_t group = 0;
    };

    void begin_block();
    [[nodiscard]] bool any() const { return under_way_ > 0; }
    /// One that is under way to any of these bytes; null if there is none.
    [[nodiscard]] const Copy* into(std::uint32_t offset, std::uint32_t size) const;

    void start(const MemoryAccess& access);
    void commit(const WarpStep& step);
    /// Gives the copies that have arrived.
    [[nodiscard]] std::vector<Copy> await(const WarpStep& step, std::uint32_t groups);

private:
    struct Thread {
        std::deque<Copy> copies;
        std::uint32_t groups = 0;  ///< Committed so far.
    };

    std::map<std::uint32_t, Thread> threads_;
    std::vector<Copy> by_word_;  ///< Of size 0 where none is under way.
    std::size_t under_way_ = 0;
};

}  // namespace gridlens::analysis
