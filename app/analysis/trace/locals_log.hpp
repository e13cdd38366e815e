#pragma once

#include <map>

#include "analysis/trace/value_flow.hpp"

namespace gridlens::analysis {

/// Writes down in a trace what becomes of the source's variables, each at the trace's last step.
class LocalsLog {
public:
    explicit LocalsLog(BlockTrace& trace);

    /// Unsets those that the lanes have left the scope of.
    void reached(const emulator::WarpStep& step, const emulator::Position& position);
    void assigned(const emulator::WarpStep& step, std::uint32_t function, std::uint32_t local,
                  const std::uint64_t* values, const ValueFlow::Row& sources);

    [[nodiscard]] std::size_t bytes() const { return count_ * sizeof(Assignment); }

private:
    struct Entered {
        std::uint32_t first = 0;                       ///< Of its locals in the trace.
        std::array<std::uint32_t, warp_size> depth{};  ///< Of each warp's last call of it.
    };

    Entered& enter(std::uint32_t function);

    BlockTrace& trace_;
    std::map<std::uint32_t, Entered> functions_;
    std::size_t count_ = 0;
};

}  // namespace gridlens::analysis
