#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/limits.hpp"
#include "emulator/machine/lanes.hpp"

namespace gridlens::emulator {

struct Printout {
    std::string text;
    u64 calls_dropped = 0;
};

/// The faults and the printf text of one worker.
class Log {
public:
    /// Keeps one fault for each kind and line: the first of the lowest thread.
    void add(Fault fault);
    /// Counts a fault and says so if the one that is kept goes before it, which spares describing it.
    bool count_if_known(FindingKind kind, int line, ThreadNumber thread);

    /// A worker's blocks come in order, so text past the limit here is past it for the launch too.
    [[nodiscard]] bool can_print() const { return text_.size() < limits::printf_bytes; }
    void print(BlockNumber block, std::string_view text);
    void drop_print() { ++calls_dropped_; }

    [[nodiscard]] static std::vector<Fault> faults_of(std::span<const Log> logs);
    /// In block order, cut at the limit.
    [[nodiscard]] static Printout printout_of(std::span<const Log> logs);

private:
    struct Call {
        BlockNumber block;
        u32 size;
    };

    Fault* find(FindingKind kind, int line);

    std::vector<Fault> faults_;
    std::string text_;
    std::vector<Call> calls_;
    u64 calls_dropped_ = 0;
};

}  // namespace gridlens::emulator
