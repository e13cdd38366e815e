#include "emulator/machine/region.hpp"

namespace gridlens::emulator {
namespace {

/// The last shared variable that starts at or before the offset, else the first; null if there is none.
const SharedVariable* nearest_variable(const SharedLayout& layout, s64 offset) {
    const SharedVariable* nearest = nullptr;
    for (const SharedVariable& variable : layout.variables) {
        if (nearest == nullptr || variable.offset <= offset) nearest = &variable;
    }
    return nearest;
}

}  // namespace

Region rare_region(const Warp& warp, u64 address) {
    Machine& machine = warp.block().machine();
    if (window::holds(window::param, address)) {
        const std::vector<std::byte>& bytes = machine.job.parameters;
        return {ptx::Space::param, window::param, static_cast<u32>(bytes.size()), 0,
                const_cast<std::byte*>(bytes.data())};
    }
    if (window::holds(window::heap, address)) {
        const Heap::Piece piece = machine.heap.piece_at(address - window::heap);
        if (piece.size > 0) {
            return {ptx::Space::global, window::heap + piece.offset, piece.size, piece.offset, machine.heap.data()};
        }
    }
    return {};
}

Region remote_region(const Block& block, u32 rank, u64 origin) {
    Region region{ptx::Space::shared, origin + (u64{rank + 1} << Cluster::rank_shift)};
    if (rank >= block.cluster().blocks().size()) return region;
    region.owner = block.cluster().blocks()[rank].get();
    region.memory = region.owner->shared().data();
    region.size = region.owner->is_over() ? 0 : region.owner->shared().size();
    return region;
}

std::span<const std::byte> bytes_at(Warp& warp, u32 lane, u64 address) {
    const Region region = region_of({}, warp, address);
    const u64 offset = address - region.address;
    if (offset >= region.size) return {};
    const u32 own = region.space == ptx::Space::local ? lane * warp.local_stride() : 0;
    return {region.memory + own + region.start + offset, region.size - static_cast<u32>(offset)};
}

void report_bad_access(const Op* op, Warp& warp, u32 lane, u64 address) {
    const AccessForm& form = *op->access;
    const Region region = region_of(form, warp, address);
    s64 offset = static_cast<s64>(address - region.address);
    if (form.short_address) offset = static_cast<s32>(offset);
    const bool inside = offset >= 0 && offset <= s64{region.size} - form.size;
    const FindingKind kind = inside ? FindingKind::misaligned : FindingKind::out_of_bounds;

    Block& block = warp.block();
    if (block.log().count_if_known(kind, warp.line_of(op), block.thread(warp, lane))) return;
    Fault fault{.kind = kind,
                .line = warp.line_of(op),
                .thread = block.thread(warp, lane),
                .access = form.kind,
                .space = region.space == ptx::Space::param ? ptx::Space::constant : region.space,
                .size = form.size,
                .address = address};
    if (region.space == ptx::Space::shared || region.space == ptx::Space::local) {
        fault.variable_size = region.size;
        if (form.variable != nullptr) {
            fault.variable = form.variable->name;
        } else if (const SharedVariable* nearest = nearest_variable(warp.program().shared, offset);
                   nearest != nullptr && (region.observed || region.owner != nullptr)) {
            fault.variable = nearest->name;
            fault.variable_size = nearest->size;
            offset -= nearest->offset;
        }
        fault.address = offset;
    }
    if (const auto rank = remote_rank(address);
        rank && region.space == ptx::Space::shared && region.size == 0 && warp.program().reaches_cluster) {
        fault.lack = region.owner == nullptr ? Fault::Lack::block : Fault::Lack::running_block;
        fault.address = *rank;
    }
    block.log().add(std::move(fault));
}

}  // namespace gridlens::emulator
