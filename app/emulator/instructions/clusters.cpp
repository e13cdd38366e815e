#include "emulator/instructions/families.hpp"
#include "emulator/machine/region.hpp"

// The barrier of a cluster, and addresses in the shared memory of its other blocks.
namespace gridlens::emulator {
namespace {

const Op* arrive_in_cluster(const Op* op, Warp& warp) {
    if (Observer* observer = warp.block().observer()) {
        const Launch& launch = warp.block().machine().job.launch;
        observer->barrier_arrive(warp.step(op, warp.active()), Observer::cluster_barrier,
                                 launch.blocks_per_cluster() * launch.threads_per_block());
    }
    warp.at_cluster_barrier |= warp.active();
    warp.block().cluster().is_waited_at = true;
    return op + 1;
}

const Op* wait_for_cluster(const Op* op, Warp& warp) {
    return (warp.at_cluster_barrier & warp.active()) != 0 ? warp.wait_at_barrier(op, Observer::cluster_barrier)
                                                          : op + 1;
}

/// An address in the block's own memory stays as it is.
u32 at_rank(u32 address, u32 rank, u32 own) {
    constexpr u32 last_rank = 126;  // So that a wild one is still told from an overrun.
    return (address & ((1U << Cluster::rank_shift) - 1)) | (rank == own ? 0 : std::min(rank, last_rank) + 1)
                                                               << Cluster::rank_shift;
}

void lower_mapa(Lowering& l) {
    l.take("shared::cluster");
    l.scope.unit.program.reaches_cluster = true;
    const Reg address = l.in(1, l.type());
    const Reg low = l.b.map([](u32 x, u32 rank, u32 own) { return at_rank(x, rank, own); }, l.bits_from(address, 0),
                            l.in(2, types::b32), read_special(l, "%cluster_ctarank"));
    l.out(l.type().is_wide() ? l.pack(low, l.bits_from(address, 32), 32) : low, l.type());
}

void lower_getctarank(Lowering& l) {
    l.take("shared::cluster");
    l.out(l.b.each([](u32 address, u32 own) { return remote_rank(address).value_or(own); },
                   l.bits_from(l.in(1, l.type()), 0), read_special(l, "%cluster_ctarank")),
          types::b32);
}

constexpr std::array clusters_table{Opcode{"mapa", lower_mapa}, Opcode{"getctarank", lower_getctarank}};

}  // namespace

std::span<const Opcode> cluster_opcodes() { return clusters_table; }

void lower_cluster_barrier(Lowering& l) {
    l.take_one({"release", "acquire", "relaxed"});
    l.take("aligned");
    l.b.effect({.run = l.choose({"arrive", "wait"}) == 0 ? arrive_in_cluster : wait_for_cluster});
}

}  // namespace gridlens::emulator
