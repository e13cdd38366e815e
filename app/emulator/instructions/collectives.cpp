#include "emulator/instructions/collectives.hpp"

#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/machine/block.hpp"

// The instructions through which the lanes of a warp exchange values.
namespace gridlens::emulator {
namespace {

/// T is the type of the value offered; void for none.
template <typename T>
const Op* offer(const Op* op, Warp& warp) {
    const u32* members = warp.row<u32>(op->in[0]);
    if (Observer* observer = warp.block().observer()) {
        const LaneMask outside = warp.active() & lanes_where([&](u32 lane) { return !has_lane(members[lane], lane); });
        if (outside != 0) observer->outside_mask(warp.step(op, outside), members[first_lane(outside)]);
    }
    const auto take_part = [&](u32 lane) {
        warp.members[lane] = has_lane(members[lane], lane) ? members[lane] : lane_bit[lane];
        if constexpr (!std::is_void_v<T>) warp.offered[lane] = Source<T>(warp, op->in[1])[lane];
    };
    if (warp.resting() == 0) {
        for (u32 lane = 0; lane < warp_size; ++lane) take_part(lane);
    } else {
        for_each_lane(warp.active(), take_part);
    }
    return warp.meet(op);
}

LaneMask partners(const Warp& warp, u32 lane) { return warp.members[lane] & warp.live(); }

enum class Shuffle { up, down, butterfly, index };

template <Shuffle Mode>
const Op* shuffle(const Op* op, Warp& warp) {
    const u32 *distances = warp.row<u32>(op->in[2]), *limits = warp.row<u32>(op->in[3]);
    Row<u32> sources;
    const LaneMask in_range = lanes_where([&](u32 lane) {
        const u32 distance = distances[lane] & 31, segment = limits[lane] >> 8 & 31;
        const auto bound = static_cast<s32>((lane & segment) | (limits[lane] & 31 & ~segment));
        const auto source = static_cast<s32>(Mode == Shuffle::up          ? lane - distance
                                             : Mode == Shuffle::down      ? lane + distance
                                             : Mode == Shuffle::butterfly ? lane ^ distance
                                                                          : (lane & segment) | (distance & ~segment));
        const bool valid = Mode == Shuffle::up ? source >= bound : source <= bound;
        sources[lane] = valid ? source : lane;
        return valid;
    });
    warp.set_predicate(op->out[1], in_range);
    const auto present = [&](u32 lane) { return partners(warp, lane) >> sources[lane] & 1; };
    u32 undefined = 0;
    if (Observer* observer = warp.block().observer()) {
        const LaneMask misled = warp.active() & lanes_where([&](u32 lane) { return present(lane) == 0; });
        if (misled != 0) undefined = observer->absent_value(warp.step(op, misled));
    }
    return set_lanes(op, warp, [&](u32 lane) {
        return (static_cast<u32>(warp.offered[sources[lane]]) & -present(lane)) | (undefined & (present(lane) - 1));
    });
}

/// Sets each active lane's op->out[0] to `result` of its partners, computed once for lanes that have the same ones.
template <typename Result>
const Op* for_each_team(const Op* op, Warp& warp, Result result) {
    u32* row = warp.row<u32>(op->out[0]);
    LaneMask team = 0;
    u32 value = 0;
    for_each_lane(warp.active(), [&](u32 lane) {
        if (partners(warp, lane) != team) value = result(team = partners(warp, lane));
        row[lane] = value;
    });
    return op + 1;
}

LaneMask offering(const Warp& warp, u64 value) {
    return lanes_where([&](u32 lane) { return warp.offered[lane] == value; });
}

enum class Vote { all, any, uniform, ballot };

template <Vote Mode>
const Op* vote(const Op* op, Warp& warp) {
    return for_each_team(op, warp, [&](LaneMask team) -> u32 {
        const LaneMask ayes = team & offering(warp, 1);
        if (Mode == Vote::ballot) return ayes;
        return Mode == Vote::any ? ayes != 0 : ayes == team || (Mode == Vote::uniform && ayes == 0);
    });
}

const Op* match_any(const Op* op, Warp& warp) {
    u32* row = warp.row<u32>(op->out[0]);
    for_each_lane(warp.active(),
                  [&](u32 lane) { row[lane] = partners(warp, lane) & offering(warp, warp.offered[lane]); });
    return op + 1;
}

const Op* match_all(const Op* op, Warp& warp) {
    return for_each_team(op, warp, [&](LaneMask team) {
        return (team & ~offering(warp, warp.offered[first_lane(team)])) == 0 ? team : 0;
    });
}

template <typename T, typename Combine>
const Op* reduce(const Op* op, Warp& warp) {
    return for_each_team(op, warp, [&](LaneMask team) {
        auto total = static_cast<T>(warp.offered[first_lane(team)]);
        for_each_lane(team & (team - 1),
                      [&](u32 lane) { total = Combine{}(total, static_cast<T>(warp.offered[lane])); });
        return static_cast<u32>(total);
    });
}

const Op* active_mask(const Op* op, Warp& warp) {
    return set_lanes(op, warp, [active = warp.active()](u32 /*lane*/) { return active; });
}

/// The last operand of a .sync instruction; an older one is among the lanes that happen to be there.
Reg members_of(Lowering& l) {
    if (l.take("sync")) return l.in(l.operand_count() - 1, types::b32);
    return l.b.effect({.run = active_mask}, Width::word);
}

Reg is_set(Lowering& l, Reg word) {
    return l.b.test(false, [](u32 x) { return x != 0; }, word);
}

/// Writes `d` or `d|p`.
void write_pair(Lowering& l, Reg value, Reg flag) {
    const ptx::Operand& target = l.operand(0);
    const bool is_pair = target.kind == ptx::Operand::Kind::pair;
    l.write(is_pair ? target.items[0] : target, value, types::b32);
    if (is_pair) l.write(target.items[1], flag, types::pred);
}

void lower_shfl(Lowering& l) {
    const std::array modes{vectorised<shuffle<Shuffle::up>>(), vectorised<shuffle<Shuffle::down>>(),
                           vectorised<shuffle<Shuffle::butterfly>>(), vectorised<shuffle<Shuffle::index>>()};
    const Reg value = l.in(1, types::b32);
    Op op = meeting(l, WarpSync::exchange, members_of(l), value, modes[l.choose({"up", "down", "bfly", "idx"})]);
    op.in[2] = l.in(2, types::b32).id;
    op.in[3] = l.in(3, types::b32).id;
    op.out[1] = l.b.fresh(Width::predicate).id;
    write_pair(l, l.b.effect(op, Width::word), {op.out[1]});
}

void lower_vote(Lowering& l) {
    constexpr std::array modes{vote<Vote::all>, vote<Vote::any>, vote<Vote::uniform>, vote<Vote::ballot>};
    const std::size_t mode = l.choose({"all", "any", "uni", "ballot"});
    const Reg value = l.in(1, types::pred);
    const Reg result = l.b.effect(meeting(l, WarpSync::exchange, members_of(l), value, modes[mode]), Width::word);
    l.out(static_cast<Vote>(mode) == Vote::ballot ? result : is_set(l, result), l.type());
}

void lower_match(Lowering& l) {
    const Handler handler = l.choose({"any", "all"}) == 0 ? vectorised<match_any>() : match_all;
    const Reg value = l.in(1, l.type());
    const Reg result = l.b.effect(meeting(l, WarpSync::exchange, members_of(l), value, handler), Width::word);
    write_pair(l, result, is_set(l, result));
}

void lower_redux(Lowering& l) {
    using Least = std::remove_const_t<decltype(std::ranges::min)>;
    using Greatest = std::remove_const_t<decltype(std::ranges::max)>;
    if (l.type().is_real()) Lowering::refuse();
    const bool is_signed = l.type().is_signed();
    const std::array<Handler, 6> handlers{reduce<u32, std::plus<>>,
                                          is_signed ? reduce<s32, Least> : reduce<u32, Least>,
                                          is_signed ? reduce<s32, Greatest> : reduce<u32, Greatest>,
                                          reduce<u32, std::bit_and<>>,
                                          reduce<u32, std::bit_or<>>,
                                          reduce<u32, std::bit_xor<>>};
    const Handler handler = handlers[l.choose({"add", "min", "max", "and", "or", "xor"})];
    const Reg value = l.in(1, types::b32);
    l.out(l.b.effect(meeting(l, WarpSync::exchange, members_of(l), value, handler), Width::word), types::b32);
}

void lower_elect(Lowering& l) {
    const Reg present =
        l.b.effect(meeting(l, WarpSync::exchange, members_of(l), l.b.constant(Width::predicate, 1), vote<Vote::ballot>),
                   Width::word);
    const Reg leader = l.b.each([](u32 lanes) { return first_lane(lanes); }, present);
    write_pair(l, leader, l.negate(is_set(l, l.logic(Lowering::Logic::one, leader, read_special(l, "%laneid")))));
}

constexpr std::array collectives_table{
    Opcode{"shfl", lower_shfl},
    Opcode{"vote", lower_vote},
    Opcode{"match", lower_match},
    Opcode{"redux", lower_redux},
    Opcode{"elect", lower_elect},
    Opcode{"activemask", [](Lowering& l) { l.out(l.b.effect({.run = active_mask}, Width::word), types::b32); }},
};

}  // namespace

std::span<const Opcode> collective_opcodes() { return collectives_table; }

Op meeting(Lowering& l, WarpSync kind, Reg members, Reg value, Handler result) {
    const Handler run = value == Reg{}                         ? vectorised<offer<void>>()
                        : l.b.width(value) == Width::predicate ? vectorised<offer<bool>>()
                        : l.b.width(value) == Width::word      ? vectorised<offer<u32>>()
                                                               : offer<u64>;
    return {.run = run, .in = {members.id, value.id}, .immediate = static_cast<s64>(kind), .inner = result};
}

}  // namespace gridlens::emulator
