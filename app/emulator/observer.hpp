#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/lane_mask.hpp"
#include "core/progress.hpp"
#include "engine/fault.hpp"

namespace gridlens::emulator {

/// Lanes of one warp at one instruction.
struct WarpStep {
    std::uint32_t warp = 0;  ///< Within the block: linear thread / 32.
    LaneMask active = 0;     ///< Never empty.
    int line = 0;            ///< Of the user's code; the caller's within a library function.
    /// Tells instructions apart, and the same instruction reached through different calls. Stable for one module.
    std::uint64_t site = 0;
};

enum class Ordering : std::uint8_t { weak, relaxed, acquire, release, acquire_release };
enum class Scope : std::uint8_t { block, device };
enum class Swap : std::uint8_t { none, exchange, compare };

/// An access to global, constant or shared memory, told before it happens. Lanes that a guard stops are left out.
/// An instruction whose lanes reach several allocations or spaces is told once for each.
struct MemoryAccess {
    WarpStep step;
    Fault::Access kind = Fault::Access::load;
    ptx::Space space = ptx::Space::global;  ///< Never generic.
    std::uint32_t size = 0;                 ///< Bytes a lane; a vector counts whole.
    bool is_volatile = false;
    Ordering ordering = Ordering::weak;  ///< At least relaxed for an atomic; weak for a volatile access.
    Scope scope = Scope::device;         ///< Of an access that is not weak.
    std::uint32_t allocation = 0;        ///< Global and constant: the index in Job::allocations.
    /// The allocation, or the block's shared memory, as it is before the access. Other workers may be writing the
    /// former.
    std::span<const std::byte> memory;
    const std::uint32_t* offsets = nullptr;   ///< Into `memory`, one for each of the 32 lanes; only active ones count.
    const std::byte* operands = nullptr;      ///< For a store or an atomic, `size` bytes for each of the 32 lanes.
    Swap swap = Swap::none;                   ///< Of an atomic. A comparing one's operand is what it compares with.
    bool is_async = false;                    ///< The store of a cp.async, which a GPU may put off until it is awaited.
    bool is_unused = false;                   ///< As in ptx::Instruction.
    const ptx::Variable* variable = nullptr;  ///< The shared array that the code names, where that is certain.
    bool is_gathered = false;                 ///< The hardware chose the addresses, for a texture or a tile.
    std::optional<BlockNumber> owner;         ///< The other block of the cluster whose shared memory it is.

    /// What a lane loads, or is about to overwrite.
    [[nodiscard]] std::span<const std::byte> before(std::uint32_t lane) const {
        return memory.subspan(offsets[lane], size);
    }
    /// What a lane stores, or the operand of its atomic.
    [[nodiscard]] std::span<const std::byte> stored(std::uint32_t lane) const {
        return {operands + std::size_t{lane} * size, size};
    }
};

/// Where in the module a straight run begins.
struct Position {
    std::uint32_t function = 0, statement = 0;  ///< A later instruction's site is greater by as much as its statement.
    std::uint32_t instructions = 0, depth = 0;  ///< The kernel's own depth is 0.
};

/// Of these, only `barrier` (__syncwarp) orders memory.
enum class WarpSync : std::uint8_t { barrier, exchange };

/// Hears what one worker's blocks do, one block after another.
///
/// The warps of a block take turns, each running until it waits, exits or has had its share of time. The exception to
/// "one after another" is the blocks of a cluster or a cooperative grid, which take turns. Any other block that spins
/// on what a later one writes ends in a timeout.
class Observer {
public:
    virtual ~Observer() = default;

    static constexpr std::uint32_t cluster_barrier = 16;  ///< Its number, beside a block's own.

    /// The events that follow are this block's.
    virtual void enter(BlockNumber /*block*/) {}
    /// `shared` is the block's shared memory, valid until block_end.
    virtual void block_begin(BlockNumber /*block*/, std::span<const std::byte> /*shared*/) {}
    /// `finished` is false where a timeout cut the block short.
    virtual void block_end(bool /*finished*/) {}

    /// The lanes begin a straight run of `instructions` on one line, counted as in the PTX. Told before their events.
    virtual void executed(const WarpStep& /*step*/, std::uint32_t /*instructions*/) {}
    virtual void access(const MemoryAccess& /*access*/) {}
    /// In place of that, for one with an `owner`.
    virtual void remote_access(const MemoryAccess& /*access*/) {}
    /// A conditional branch; it diverges where `taken` is neither none nor all of the active lanes. For an indexed
    /// branch, `taken` is the lanes that go where the lowest one goes.
    virtual void branch(const WarpStep& /*step*/, LaneMask /*taken*/) {}

    /// Lanes reach a block barrier. `threads` is how many it waits for; 0 for all that have not exited.
    virtual void barrier_arrive(const WarpStep& /*step*/, std::uint32_t /*barrier*/, std::uint32_t /*threads*/) {}
    /// All lanes that arrived at that barrier, from whichever instruction, go on.
    virtual void barrier_release(std::uint32_t /*barrier*/) {}
    /// Told once the lanes named in a .sync instruction have all met: `step.active` is those that have not exited.
    virtual void warp_sync(const WarpStep& /*step*/, WarpSync /*kind*/, LaneMask /*members*/) {}
    /// Lanes call a .sync instruction whose mask leaves them out. Each goes on alone.
    virtual void outside_mask(const WarpStep& /*step*/, LaneMask /*members*/) {}
    /// Lanes shuffle from lanes that take no part. A GPU gives them anything; here they get the answer.
    virtual std::uint32_t absent_value(const WarpStep& /*step*/) { return 0; }
    /// Lanes close a group of asynchronous copies, or wait until at most their last `groups` are under way.
    virtual void copies_committed(const WarpStep& /*step*/) {}
    virtual void copies_awaited(const WarpStep& /*step*/, std::uint32_t /*groups*/) {}
    /// A function calls itself, and the stack then has this many bytes.
    virtual void recursed(const WarpStep& /*step*/, std::uint32_t /*stack_bytes*/) {}
    virtual void fence(const WarpStep& /*step*/, Scope /*scope*/) {}
    /// Lanes end, by returning from the kernel or by a failed assertion.
    virtual void exited(const WarpStep& /*step*/) {}

    // Only with ObserveOptions::inside_threads:

    /// Follows each `executed`.
    virtual void reached(const WarpStep& /*step*/, const Position& /*position*/) {}
    /// Lanes have used their own memory, each at its offset.
    virtual void local_access(const WarpStep& /*step*/, Fault::Access /*kind*/, std::uint32_t /*size*/,
                              const std::uint32_t* /*offsets*/) {}
    /// One of a function's locals has new values, in the low bytes of a number for each of the 32 lanes.
    virtual void assigned(const WarpStep& /*step*/, std::uint32_t /*function*/, std::uint32_t /*local*/,
                          const std::uint64_t* /*values*/) {}
};

struct SharedVariable {
    std::string name;  ///< In the PTX.
    std::uint32_t offset = 0, size = 0;
    bool is_dynamic = false;        ///< All extern arrays start at the same offset and span the dynamic part.
    std::optional<Layout> element;  ///< These two as in ptx::Variable.
    std::vector<std::uint32_t> shape;
};

/// A block's shared memory, packed as the hardware's is, so that (offset / 4) % 32 is the bank.
struct SharedLayout {
    std::vector<SharedVariable> variables;  ///< By offset.
    std::uint32_t bytes = 0;                ///< Static and dynamic.
};

[[nodiscard]] SharedLayout shared_layout(const Job& job);

struct ObserveOptions {
    std::uint32_t workers = 0;        ///< 0 for one on each core. Never more than there are blocks.
    std::vector<BlockNumber> blocks;  ///< Started in this order; empty for all. Those that they need run unobserved.
    std::chrono::duration<double> budget = std::chrono::hours(24);  ///< After it, no further block starts.
    std::uint32_t seed = 0;
    bool inside_threads = false;                ///< Also tell of what only a thread itself can see.
    const std::atomic<bool>* enough = nullptr;  ///< Once it is set, the blocks that are running are cut short.
};

struct ObservedRun {
    std::uint64_t blocks_done = 0;
    std::vector<Fault> faults;  ///< One for each kind and line.
    std::string printf_text;
};

/// Runs blocks on a copy of the job's memory. `observer_for` is called on this thread, once for each worker, before
/// any starts; the caller owns the observers, and each is then called from one thread only. Throws as Engine::run does.
ObservedRun run_observed(const Job& job, const Device& device, const ObserveOptions& options,
                         const std::function<Observer&(std::uint32_t worker)>& observer_for, Progress& progress);

}  // namespace gridlens::emulator
