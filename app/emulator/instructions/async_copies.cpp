#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/machine/access.hpp"
#include "emulator/machine/block.hpp"

// An asynchronous copy from global to shared memory is made at once. Only an Observer hears of the waits.
namespace gridlens::emulator {
namespace {

using Kind = ptx::Operand::Kind;

void load_whole(Lowering& l, const AccessForm& form, std::span<const Reg> words) {
    Op load = access_op(l, l.operand(1), form);
    make_load(load, l.scope.unit.program, 4, false);
    for (u32 i = 0; i < form.count; ++i) load.out[i] = l.b.fresh(Width::word).id;
    l.b.effect(load);
    for (u32 i = 0; i < form.count; ++i) l.b.assign(words[i], {load.out[i]});
}

/// Loads only the first `wanted` bytes; the others are zeros.
void load_part(Lowering& l, const AccessForm& form, std::span<const Reg> words, Reg wanted) {
    const u32 whole = l.b.new_block(), done = l.b.new_block();
    const auto leave_if_wanted = [&](u32 bytes, u32 target) {
        branch_if(l,
                  l.b.test(false, [](u32 x, u32 y) { return x == y; }, wanted, l.b.word(bytes)), false, target, false);
    };
    leave_if_wanted(form.size, whole);
    for (const Reg word : words) l.b.assign(word, l.b.word(0));
    for (u32 byte = 0; byte < form.size; ++byte) {
        leave_if_wanted(byte, done);
        Op load = access_op(l, l.operand(1), {.space = form.space, .size = 1}, byte);
        make_load(load, l.scope.unit.program, 1, false);
        l.b.assign(words[byte / 4], l.pack(words[byte / 4], l.b.effect(load, Width::word), byte % 4 * 8));
    }
    l.b.jump(done);
    l.b.begin(whole);
    load_whole(l, form, words);
    l.b.begin(done);
}

const Op* tell_committed(const Op* op, Warp& warp) {
    if (Observer* observer = warp.block().observer()) observer->copies_committed(warp.step(op, warp.active()));
    return op + 1;
}

const Op* tell_awaited(const Op* op, Warp& warp) {
    if (Observer* observer = warp.block().observer())
        observer->copies_awaited(warp.step(op, warp.active()), op->immediate);
    return op + 1;
}

void lower_cp(Lowering& l) {
    if (!l.take("async")) Lowering::refuse();
    if (l.take("wait_group")) return l.b.effect({.run = tell_awaited, .immediate = l.operand(0).value});
    if (l.take_one({"commit_group", "wait_all"})) {
        l.b.effect({.run = tell_committed});
        if (l.instruction.has("wait_all")) l.b.effect({.run = tell_awaited});
        return;
    }
    l.choose({"shared", "shared::cta"});
    l.choose({"global"});
    AccessForm form = take_access_form(l, Fault::Access::load, ptx::Space::global);
    form.size = l.operand(2).value;
    form.count = form.size / 4;
    if (l.operand(2).kind != Kind::integer || (form.size != 4 && form.size != 8 && form.size != 16)) Lowering::refuse();

    std::vector<Reg> words(form.count);
    for (Reg& word : words) word = l.b.fresh(Width::word, RegInfo::Life::variable);
    if (l.operand_count() == (l.instruction.has("L2::cache_hint") ? 4 : 3)) {
        load_whole(l, form, words);
    } else if (l.operand(3).kind == Kind::reg && l.scope.width_of_register(l.operand(3).name) == Width::predicate) {
        load_part(l, form, words, l.select(l.b.word(0), l.b.word(form.size), l.in(3, types::pred)));
    } else {
        load_part(l, form, words, l.in(3, types::b32));
    }

    form.kind = Fault::Access::store;
    form.space = ptx::Space::shared;
    form.is_async = true;
    Op store = access_op(l, l.operand(0), form);
    make_store(store, l.scope.unit.program, 4);
    for (u32 i = 0; i < form.count; ++i) store.in[1 + i] = words[i].id;
    l.b.effect(store);
}

constexpr std::array async_copies_table{Opcode{"cp", lower_cp}};

}  // namespace

std::span<const Opcode> async_copy_opcodes() { return async_copies_table; }

}  // namespace gridlens::emulator
