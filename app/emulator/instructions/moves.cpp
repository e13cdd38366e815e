#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/machine/region.hpp"

namespace gridlens::emulator {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;

/// The type of each item of a vector that makes up one `whole`.
Type item_type(const ptx::Operand& vector, Type whole) {
    const std::size_t count = vector.items.size();
    if ((count != 2 && count != 4) || whole.bits < 8 * count) Lowering::refuse();
    return types::b32.with_bits(whole.bits / count);
}

void lower_mov(Lowering& l) {
    const Type type = l.type();
    const ptx::Operand &target = l.operand(0), &source = l.operand(1);
    if (source.kind == Kind::vector) {
        const Type item = item_type(source, type);
        const auto pair = [&](std::size_t first) {
            const Reg low = l.bits(source.items[first], item);
            return l.pack(low, l.bits(source.items[first + 1], item), item.bits);
        };
        const Reg low = pair(0);
        l.out(source.items.size() == 2 ? low : l.pack(low, pair(2), 2 * item.bits), type);
    } else if (target.kind == Kind::vector) {
        const Type item = item_type(target, type);
        const Reg whole = l.bits(source, type);
        for (u32 i = 0; i < target.items.size(); ++i) l.write(target.items[i], l.bits_from(whole, i * item.bits), item);
    } else {
        l.out(l.bits(source, type), type);
    }
}

/// Global, constant and kernel-parameter addresses are generic as they are.
u64 window_of(Space space) {
    return space == Space::shared ? window::shared : space == Space::local ? window::local : 0;
}

void lower_cvta(Lowering& l) {
    const Space space = take_space(l);
    if (space == Space::generic || !l.type().is_wide()) Lowering::refuse();
    // A device function's parameter whose address is taken lies in its frame.
    const u64 start = window_of(space == Space::param && !l.scope.function.is_entry ? Space::local : space);
    const u64 shift = l.take("to") ? -start : start;
    const Reg address = l.in(1, types::b64);
    l.out(shift == 0 ? address : l.add(address, l.b.constant(Width::doubleword, shift)), types::b64);
}

const Op* is_in_space(const Op* op, Warp& warp) {
    const u64* addresses = warp.row<u64>(op->in[0]);
    const GlobalMemory& memory = warp.block().machine().memory;
    const auto space_of = [&](u64 address) {
        if (window::holds(window::shared, address)) return Space::shared;
        if (window::holds(window::local, address)) return Space::local;
        if (window::holds(window::param, address)) return Space::param;
        const GlobalBuffer* buffer = memory.near(address);
        return buffer != nullptr && buffer->allocation.constant ? Space::constant : Space::global;
    };
    const auto asked = static_cast<Space>(op->immediate);
    warp.set_predicate(op->out[0], lanes_where([&](u32 lane) { return space_of(addresses[lane]) == asked; }));
    return op + 1;
}

void lower_isspacep(Lowering& l) {
    const Space space = take_space(l);
    const Reg address = l.in(1, types::b64);
    Reg inside = l.b.compute(is_in_space, Width::predicate, {address}, static_cast<s64>(space));
    if (space == Space::shared && !l.instruction.has("shared::cluster"))
        inside =
            l.logic(Lowering::Logic::both, inside, l.b.test(false, [](u64 x) { return !remote_rank(x); }, address));
    l.out(inside, types::pred);
}

/// A cache policy changes no result.
void lower_createpolicy(Lowering& l) {
    for (const std::string& modifier : l.instruction.modifiers) l.take(modifier);
    l.out(l.b.constant(Width::doubleword, 0), types::b64);
}

constexpr std::array moves_table{
    Opcode{"mov", lower_mov},
    Opcode{"cvta", lower_cvta},
    Opcode{"isspacep", lower_isspacep},
    Opcode{"createpolicy", lower_createpolicy},
};

}  // namespace

std::span<const Opcode> move_opcodes() { return moves_table; }

}  // namespace gridlens::emulator
