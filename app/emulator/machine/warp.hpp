#pragma once

#include <vector>

#include "core/bytes.hpp"
#include "emulator/machine/lane_loops.hpp"
#include "emulator/machine/program.hpp"

namespace gridlens::emulator {

class Block;
struct Site;

/// One call of a routine by some lanes.
struct Frame {
    const Routine* routine = nullptr;
    u32 parent = 0, depth = 0;
    const Op* call = nullptr;
    LaneMask lanes = 0;  ///< Those that have not yet returned.
    int line = 0;        ///< The nearest call in the user's code.
    u64 path = 0;        ///< A hash of the calls that led here.
    u32 local_base = 0, local_top = 0;
    u32 stack_bytes = 0;           ///< On a GPU, with those of its callers.
    std::vector<std::byte> saved;  ///< In a recursive call, the registers of the call before.
};

/// How often a stretch has run, and the lanes of all those runs.
struct StretchRuns {
    u64 warps = 0, lanes = 0;
};

/// 32 threads, their registers and their places in the program.
///
/// Lanes at the same op of the same call form a group, and one group runs at a time: the deepest call first, then the
/// lowest op. The decoder orders the ops so that this joins divergent lanes where their paths meet. A group that
/// spins on memory stands aside, so lanes that wait for each other make progress.
class Warp {
public:
    enum class Turn { exited, waiting, paused, spinning };

    Warp(Block& block, const Program& program, u32 index);

    /// Readies the lanes for a new block.
    void start(LaneMask lanes);
    /// Runs until every lane has exited or waits, or the warp has had its share of time.
    Turn run();
    void pass_barrier(u32 barrier);
    /// The line that the warp is stuck at, and its lanes there. Lanes that can still run go before those that wait.
    [[nodiscard]] std::pair<int, LaneMask> stuck_at() const;
    [[nodiscard]] bool can_run() const;
    [[nodiscard]] std::span<const std::byte> registers() const { return file_.span(); }

    // For handlers: registers and memory.
    template <typename T>
    [[nodiscard]] T* row(u32 offset) const {
        return static_cast<T*>(__builtin_assume_aligned(registers_ + offset, 32));
    }
    [[nodiscard]] LaneMask predicate(u32 offset) const { return load_as<LaneMask>(registers_ + offset); }
    void set_predicate(u32 offset, LaneMask value) {
        store_as(registers_ + offset, (predicate(offset) & resting_) | (value & ~resting_));
    }
    /// Lane i's local memory starts local_stride() × i bytes in.
    [[nodiscard]] std::byte* local_memory() { return local_.data(); }
    [[nodiscard]] u32 local_stride() const { return local_stride_; }

    // For handlers: who is running.
    [[nodiscard]] Block& block() const { return *block_; }
    [[nodiscard]] const Program& program() const { return *program_; }
    [[nodiscard]] u32 index() const { return index_; }
    [[nodiscard]] LaneMask active() const { return active_; }
    [[nodiscard]] LaneMask live() const { return live_; }
    /// Live lanes that are not active, whose registers must be kept.
    [[nodiscard]] LaneMask resting() const { return resting_; }
    [[nodiscard]] const Frame& frame() const { return frames_[frame_]; }
    [[nodiscard]] const Frame& caller_of(const Frame& callee) const { return frames_[callee.parent]; }
    [[nodiscard]] int line_of(const Op* op) const { return op->line != 0 ? op->line : frame().line; }
    [[nodiscard]] WarpStep step(const Op* op, LaneMask lanes) const {
        return {index_, lanes, line_of(op), frame().path + op->site};
    }

    // For handlers: control. Each gives the op that the handler returns.
    const Op* jump(const Op* from, const Op* to) {
        if (to <= from && --budget_ <= 0) pause(from);
        return to;
    }
    /// Sends some of the active lanes elsewhere.
    void send(const Op* from, const Op* to, LaneMask lanes);
    /// Null where the stack has no room for the call.
    const Op* call(const Op* op, const Routine& routine);
    const Op* return_from_call();
    /// Adds bytes to the current frame, until its call returns. Gives their offset; empty where there is no room.
    std::optional<u32> grow_frame(u64 bytes, u32 align);
    const Op* exit(const Op* op);
    const Op* wait_at_barrier(const Op* op, u32 barrier);
    /// Runs op->inner once each lane that `members` names has reached a .sync instruction too.
    const Op* meet(const Op* op);
    /// Notes what a polling access saw. Seeing the same again means that the lanes wait for another thread.
    void polled(const Op* op, u64 seen);

    // For the time model, since the block started.
    model::Chain chain;
    StretchRuns* runs = nullptr;  ///< Its block's.
    Site* sites = nullptr;        ///< Its worker's.
    u64 rounds_waited = 0;        ///< A bit for each round of loads in this stretch that has missed L1.
    u32 stretches_run = 0;
    u16 lines_fetched = 0;

    LaneMask working = 0, wrote = 0;
    Row<LaneMask> members;                      ///< The mask of each lane's latest .sync instruction.
    Row<u64> offered;                           ///< And the value that it brought.
    u32 barrier_votes = 0, barrier_voters = 0;  ///< Of the barrier last passed.
    LaneMask at_cluster_barrier = 0;            ///< They have arrived, and the others of the cluster have not all.
    std::vector<Row<u32>> staged;               ///< For an instruction with more operands than an op has.

private:
    enum class Wait : u8 { nothing, next_turn, barrier, members };

    struct Group {
        const Op* op;
        LaneMask lanes;
        u32 frame;
        int line;  ///< Where it last stopped.
        Wait wait;
        u8 barrier;
    };

    void set_active(LaneMask lanes) {
        active_ = lanes;
        resting_ = live_ & ~lanes;
    }
    void park(const Op* op, LaneMask lanes, int line, Wait wait = Wait::nothing, u32 barrier = 0);
    /// Activates the next group and gives its op; null if none can run.
    const Op* pick();
    void count(Op::Beginning stretch);
    void pause(const Op* from);
    void finish_meetings();
    void tell_meeting(const Op* op, LaneMask lanes) const;
    void reserve_local(u32 bytes);

    std::byte* registers_;
    LaneMask active_ = 0, resting_ = 0, live_ = 0;
    s32 budget_ = 0;            ///< Backward branches and calls left in this turn.
    const Op* stop_ = nullptr;  ///< The running group stops here or beyond: a parked one is there.
    const Op* end_;             ///< What a handler returns once it has parked or ended its group.
    u32 frame_ = 0, index_;
    Block* block_;
    const Program* program_;

    u32 parked_count_ = 0;
    LaneMask meeting_ = 0;
    const Op* paused_at_ = nullptr;
    bool spinning_ = false;  ///< A poll saw nothing new: the next group to branch back stands aside.
    u32 patience_ = 0;
    bool polled_ = false;
    std::array<Group, warp_size> parked_;
    std::array<u64, 8> polls_{};

    std::vector<Frame> frames_;
    std::vector<u32> free_frames_;
    Bytes file_, local_;
    u32 local_stride_ = 0;
};

}  // namespace gridlens::emulator
