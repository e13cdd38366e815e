#include "analysis/races/async_copies.hpp"

namespace gridlens::analysis {

void AsyncCopies::begin_block() {
    threads_.clear();
    by_word_.clear();
    under_way_ = 0;
}

const AsyncCopies::Copy* AsyncCopies::into(std::uint32_t offset, std::uint32_t size) const {
    for (std::uint32_t word = offset / 4; word * 4 < offset + size; ++word) {
        if (by_word_[word].size > 0) return &by_word_[word];
    }
    return nullptr;
}

void AsyncCopies::start(const MemoryAccess& access) {
    by_word_.resize(ceil_div<std::size_t>(access.memory.size(), 4));
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        const std::uint32_t number = access.step.warp * warp_size + lane;
        Thread& thread = threads_[number];
        const Copy copy{number, access.offsets[lane], access.size, access.step.line, thread.groups};
        if (into(copy.offset, copy.size))
            return;  // That is a race already, and an endless loop of them must not pile up.
        thread.copies.push_back(copy);
        std::fill_n(&by_word_[copy.offset / 4], copy.size / 4, copy);
        ++under_way_;
    });
}

void AsyncCopies::commit(const WarpStep& step) {
    for_each_lane(step.active, [&](std::uint32_t lane) { ++threads_[step.warp * warp_size + lane].groups; });
}

std::vector<AsyncCopies::Copy> AsyncCopies::await(const WarpStep& step, std::uint32_t groups) {
    std::vector<Copy> arrived;
    for_each_lane(step.active, [&](std::uint32_t lane) {
        auto& [copies, committed] = threads_[step.warp * warp_size + lane];
        for (; !copies.empty() && committed - copies.front().group > groups; copies.pop_front()) {
            const Copy& copy = arrived.emplace_back(copies.front());
            std::fill_n(&by_word_[copy.offset / 4], copy.size / 4, Copy{});
            --under_way_;
        }
    });
    return arrived;
}

}  // namespace gridlens::analysis
