#pragma once

#include <span>

#include "emulator/decode/lowering.hpp"

// Each family of instructions has a file, which holds both how they are decoded and what they compute.
namespace gridlens::emulator {

struct Opcode {
    std::string_view name;
    void (*lower)(Lowering& l);
};

// Where an opcode is in both of the first two, its type decides.
[[nodiscard]] std::span<const Opcode> integer_opcodes();
[[nodiscard]] std::span<const Opcode> real_opcodes();
[[nodiscard]] std::span<const Opcode> bit_opcodes();
[[nodiscard]] std::span<const Opcode> comparison_opcodes();
[[nodiscard]] std::span<const Opcode> conversion_opcodes();
[[nodiscard]] std::span<const Opcode> move_opcodes();
[[nodiscard]] std::span<const Opcode> memory_opcodes();
[[nodiscard]] std::span<const Opcode> atomic_opcodes();
[[nodiscard]] std::span<const Opcode> async_copy_opcodes();
[[nodiscard]] std::span<const Opcode> control_opcodes();
[[nodiscard]] std::span<const Opcode> call_opcodes();
[[nodiscard]] std::span<const Opcode> barrier_opcodes();
[[nodiscard]] std::span<const Opcode> barrier_object_opcodes();
[[nodiscard]] std::span<const Opcode> collective_opcodes();
[[nodiscard]] std::span<const Opcode> cluster_opcodes();
[[nodiscard]] std::span<const Opcode> tile_opcodes();
[[nodiscard]] std::span<const Opcode> texture_opcodes();

void lower_cluster_barrier(Lowering& l);

[[nodiscard]] Reg read_special(Lowering& l, const std::string& name);

/// Ends the block: lanes where the condition holds go to `target`, the others on. An Observer hears of a `visible` one.
void branch_if(Lowering& l, Reg condition, bool negated, u32 target, bool visible);
void end_kernel(Lowering& l);
/// Goes on at op->taken.
const Op* jump_handler(const Op* op, Warp& warp);

/// Takes a function's arguments from its caller.
void enter_function(Lowering& l);
/// Returns from a function or ends a kernel.
void leave_function(Lowering& l);

/// The handler of vprintf, __assertfail, malloc or free, and the words that it takes and gives; null for another name.
struct SystemCall {
    Handler handler = nullptr;
    std::size_t words = 0;
};
[[nodiscard]] SystemCall system_call(std::string_view name);
/// Records a trap in each active lane, and ends them.
const Op* trap_handler(const Op* op, Warp& warp);

/// Calls `function` with a u32 or a u64.
template <typename Function>
[[nodiscard]] Reg by_width(Type type, Function function) {
    return type.is_wide() ? function(u64{}) : function(u32{});
}

/// Calls `function` with a u32, s32, u64 or s64.
template <typename Function>
[[nodiscard]] Reg by_integer_type(Type type, Function function) {
    if (!type.is_signed()) return by_width(type, function);
    return type.is_wide() ? function(s64{}) : function(s32{});
}

}  // namespace gridlens::emulator
