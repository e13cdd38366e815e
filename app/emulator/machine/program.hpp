#pragma once

#include <deque>
#include <vector>

#include "emulator/machine/lanes.hpp"
#include "model/stretches.hpp"

namespace gridlens::emulator {

class Warp;
struct Op;

/// Executes one op for the warp's active lanes and gives the next.
using Handler = const Op* (*)(const Op* op, Warp& warp);

/// What a register holds for each lane. Values of 8 and 16 bits lie in a word whose upper bits mean nothing.
enum class Width : u8 { predicate, word, doubleword };

[[nodiscard]] constexpr u32 row_bytes(Width width) {
    return width == Width::predicate ? sizeof(LaneMask) : width == Width::word ? sizeof(Row<u32>) : sizeof(Row<u64>);
}

/// All that is known about a load, store or atomic before it runs.
struct AccessForm {
    Fault::Access kind = Fault::Access::load;
    ptx::Space space = ptx::Space::generic;
    u32 size = 0;                ///< Bytes a lane.
    u32 count = 1;               ///< Elements of a vector.
    bool short_address = false;  ///< The address is a word: explicitly shared or local.
    bool is_volatile = false;
    bool polls = false;  ///< A loop around it may be waiting for another thread.
    Ordering ordering = Ordering::weak;
    Scope scope = Scope::device;
    Swap swap = Swap::none;
    bool is_async = false, is_unused = false, is_gathered = false;

    /// The shared or local variable that bounds the access, if its address can come from only one.
    const ptx::Variable* variable = nullptr;
    ptx::Space variable_space = ptx::Space::generic;
    u32 variable_offset = 0, variable_size = 0;  ///< In the block's shared memory, or in the function's frame.

    /// What an atomic leaves in memory; null for the commonest, the sum of two integers.
    u64 (*combine)(u64 old, u64 operand, u64 second) = nullptr;

    u32 number = 0;  ///< In Program::accesses.
    int line = 0;
    model::AccessPlan plan;
};

/// One step of the decoded program. Most PTX instructions become one op, some none and some several.
struct Op {
    Handler run = nullptr;
    /// The stretch that begins here, if any.
    struct Beginning {
        u32 number = 0;                              ///< In Program::stretches, plus 1.
        u32 cycles : 30 = 0, runs_together : 2 = 0;  ///< The second is less 1.
    } stretch;
    /// Byte offsets into the warp's registers; while the program is built, the numbers of virtual registers.
    std::array<u32, 5> in{};
    std::array<u32, 4> out{};
    s64 immediate = 0;
    s32 taken = 0, other = 0;  ///< A branch's targets, relative to it. Other ops may keep a number in the first.
    const AccessForm* access = nullptr;
    Handler inner = nullptr;  ///< The work of an op whose `run` only prepares for it.
    int line = 0;
    u32 site = 0;  ///< Of its instruction within the function.
};

inline constexpr u32 most_local_bytes = 512 << 10;  ///< The hardware's limit for a thread.

/// A decoded PTX function.
struct Routine {
    u32 entry = 0;  ///< In Program::ops; 0 where the kernel cannot reach the function.
    u32 local_bytes = 0, local_align = 16;
    u32 stack_bytes = 0;  ///< Of its frame on a GPU, which also saves registers there.
    /// Its registers lie together, by Width: kind w spans from rows[w] for row_count[w] rows.
    std::array<u32, 3> rows{}, row_count{};

    struct FrameLocal {
        u32 local, offset, size;
    };
    std::vector<FrameLocal> frame_locals;  ///< Only in a program that tells its insides.
};

/// A product of the tensor cores.
struct TileProduct {
    struct Matrix {
        std::vector<u16> cells;                 ///< Row by row, for each element of each lane.
        u32 first_word = 0, element_bytes = 0;  ///< Of a lane's, in Warp::staged.
        f64 (*value_of)(u64 bits) = nullptr;
    };
    u32 m = 0, n = 0, k = 0;
    std::array<Matrix, 4> matrices;  ///< D, A, B and C.
    u64 (*bits_of)(f64 sum) = nullptr;
};

/// A kernel decoded for one launch: its parameters, sizes and variables' addresses are constants in it.
struct Program {
    /// The first bytes of a warp's registers are a spare row, for results on their way to some of the lanes.
    static constexpr u32 spare_bytes = sizeof(Row<u64>);

    std::vector<Op> ops;
    /// Computes the registers that are the same for a warp in every block. Runs once for each warp of a worker.
    std::vector<Op> preamble;
    std::vector<Routine> routines;  ///< As Module::functions.
    u32 kernel = 0;                 ///< Among the routines.
    u32 register_bytes = 0;
    u32 stack_limit = UINT32_MAX;  ///< For a recursion.
    std::deque<AccessForm> accesses;
    std::vector<model::Stretch> stretches;      ///< Empty where nothing needs to know the time.
    std::vector<std::vector<s32>> jump_tables;  ///< Targets relative to their op.
    std::vector<TileProduct> products;
    std::vector<u32> argument_rows;  ///< Words that carry arguments into a call and results out of it.

    SharedLayout shared;
    u32 smallest_store = 16;       ///< In bytes, of the stores and atomics that may reach global memory.
    bool reads_placement = false;  ///< It reads %smid, %warpid or a clock.
    bool polls = false;            ///< Some access does.
    bool uses_reserved_shared = false;
    bool reaches_cluster = false;  ///< It makes addresses in other blocks' shared memory.
    bool tells_insides = false;
    bool is_metered = false;  ///< Each block has a Meter.

    const AccessForm& add(AccessForm form) {
        form.number = accesses.size();
        return accesses.emplace_back(form);
    }
};

}  // namespace gridlens::emulator
