#include <atomic>

#include "emulator/instructions/collectives.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/machine/block.hpp"

namespace gridlens::emulator {
namespace {

/// The operands are the barrier, the threads to wait for and the vote.
template <bool Waits>
const Op* arrive(const Op* op, Warp& warp) {
    const u32 lane = first_lane(warp.active());
    const u32 barrier = warp.row<u32>(op->in[0])[lane] % Block::barriers, threads = warp.row<u32>(op->in[1])[lane];
    if (Observer* observer = warp.block().observer()) {
        observer->barrier_arrive(warp.step(op, warp.active()), barrier, threads);
    }
    warp.block().arrive(warp, barrier, threads, std::popcount(warp.predicate(op->in[2]) & warp.active()));
    return Waits ? warp.wait_at_barrier(op, barrier) : op + 1;
}

enum class Reduction { count, all, any };

const Op* read_votes(const Op* op, Warp& warp) {
    const auto reduction = static_cast<Reduction>(op->immediate);
    if (reduction == Reduction::count) return set_lanes(op, warp, [&](u32 /*lane*/) { return warp.barrier_votes; });
    const bool holds =
        reduction == Reduction::all ? warp.barrier_votes == warp.barrier_voters : warp.barrier_votes != 0;
    warp.set_predicate(op->out[0], holds ? all_lanes : 0);
    return op + 1;
}

void lower_barrier(Lowering& l) {
    if (l.take("cluster")) return lower_cluster_barrier(l);
    l.take("cta");
    l.take("aligned");
    enum class Form { sync, arrive, reduce };
    const auto form = static_cast<Form>(l.choose({"sync", "arrive", "red"}));
    if (l.take("warp")) {
        l.b.effect(meeting(l, WarpSync::barrier, l.in(0, types::b32), {}, [](const Op* op, Warp&) { return op + 1; }));
        return;
    }
    const std::size_t first = form == Form::reduce ? 1 : 0;
    const bool has_count = l.operand_count() > 1 + 2 * first;
    const Reg vote = form == Form::reduce ? l.in(has_count ? 3 : 2, types::pred) : l.b.constant(Width::predicate, 0);
    l.b.effect(
        {.run = form == Form::arrive ? arrive<false> : arrive<true>,
         .in = {l.in(first, types::b32).id, (has_count ? l.in(first + 1, types::b32) : l.b.word(0)).id, vote.id}});
    if (form != Form::reduce) return;
    const auto reduction = static_cast<s64>(l.choose({"popc", "and", "or"}));
    const Width width = static_cast<Reduction>(reduction) == Reduction::count ? Width::word : Width::predicate;
    l.out(l.b.effect({.run = read_votes, .immediate = reduction}, width), l.type());
}

const Op* fence(const Op* op, Warp& warp) {
    const auto scope = static_cast<Scope>(op->immediate);
    if (Observer* observer = warp.block().observer()) observer->fence(warp.step(op, warp.active()), scope);
    if (scope == Scope::device) std::atomic_thread_fence(std::memory_order_seq_cst);
    return op + 1;
}

void lower_fence(Lowering& l) {
    l.take_one({"sc", "acq_rel", "acquire", "release"});
    l.b.effect({.run = fence, .immediate = static_cast<s64>(take_scope(l))});
}

constexpr std::array barriers_table{
    Opcode{"bar", lower_barrier},
    Opcode{"barrier", lower_barrier},
    Opcode{"membar", lower_fence},
    Opcode{"fence", lower_fence},
};

}  // namespace

std::span<const Opcode> barrier_opcodes() { return barriers_table; }

}  // namespace gridlens::emulator
