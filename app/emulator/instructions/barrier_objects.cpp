#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/machine/access.hpp"

// mbarrier, which cuda::barrier uses within a block. The object's bytes are opaque; here they hold the arrivals still
// pending in the lower word, and above them the arrivals that a phase expects and the phase's parity. It is worked by
// atomics and acquiring loads, so an Observer sees the order that it gives.
namespace gridlens::emulator {
namespace {

constexpr u64 parity_bit = u64{1} << 63;

u64 after_arrival(u64 state, u64 arrivals, u64 dropped) {
    state -= arrivals + (dropped << 32);
    if (static_cast<u32>(state) != 0) return state;
    return (state ^ parity_bit) | (state & ~parity_bit) >> 32;
}

void lower_mbarrier(Lowering& l) {
    enum class Form { init, inval, arrive, arrive_drop, test_wait, try_wait };
    const auto form = static_cast<Form>(l.choose({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait"}));
    AccessForm access = take_access_form(l, Fault::Access::load, take_space(l));
    access.size = sizeof(u64);
    access.scope = Scope::block;
    if (form == Form::inval) return;
    if (form == Form::init) {
        access.kind = Fault::Access::store;
        Op op = access_op(l, l.operand(0), access);
        make_store(op, l.scope.unit.program, access.size);
        op.in[1] = l.pack(l.in(1, types::b32), l.in(1, types::b32), 32).id;
        l.b.effect(op);
    } else if (form == Form::arrive || form == Form::arrive_drop) {
        l.take("noComplete");
        access.kind = Fault::Access::atomic;
        access.ordering = Ordering::release;
        access.combine = after_arrival;
        Op op = access_op(l, l.operand(1), access);
        op.run = atomic_handler(access.size);
        op.in[1] = l.resize(l.operand_count() > 2 ? l.in(2, types::b32) : l.b.word(1), Width::doubleword).id;
        op.in[2] = form == Form::arrive_drop ? op.in[1] : l.b.constant(Width::doubleword, 0).id;
        l.out(l.b.effect(op, Width::doubleword), types::b64);
    } else {
        access.ordering = Ordering::acquire;
        access.polls = true;
        Op op = access_op(l, l.operand(1), access);
        make_load(op, l.scope.unit.program, access.size, false);
        const Reg parity = l.take("parity") ? l.in(2, types::b32) : l.bits_from(l.in(2, types::b64), 63);
        const Reg now = l.bits_from(l.b.effect(op, Width::doubleword), 63);
        l.out(l.b.test(false, [](u32 x, u32 y) { return ((x ^ y) & 1) != 0; }, now, parity), types::pred);
    }
}

constexpr std::array barrier_objects_table{Opcode{"mbarrier", lower_mbarrier}};

}  // namespace

std::span<const Opcode> barrier_object_opcodes() { return barrier_objects_table; }

}  // namespace gridlens::emulator
