#include <fmt/format.h>

#include "emulator/instructions/families.hpp"
#include "emulator/machine/block.hpp"

namespace gridlens::emulator {
namespace {

const Op* linear_thread(const Op* op, Warp& warp) {
    return set_lanes(op, warp, [first = warp.index() * warp_size](u32 lane) { return first + lane; });
}

template <typename Read>
const Op* broadcast(const Op* op, Warp& warp) {
    return set_lanes(op, warp, [value = Read{}(warp)](u32 /*lane*/) { return value; });
}

/// A value that is the same across a warp, but not from one block or moment to the next.
template <typename Read>
Reg uniform(Builder& b, Read /*read*/) {
    return b.effect({.run = vectorised<broadcast<Read>>()}, width_of<std::invoke_result_t<Read, Warp&>>);
}

u32 along(Dim3 extent, std::size_t axis) { return std::array{extent.x, extent.y, extent.z}[axis]; }

std::optional<Reg> geometry(Lowering& l, std::string_view name, std::size_t axis) {
    Builder& b = l.b;
    const Launch& launch = l.scope.unit.job.launch;
    if (name == "%tid") {
        const u32 step = std::array{1U, launch.block.x, launch.block.x * launch.block.y}[axis];
        return b.each([](u32 thread, u32 stride, u32 extent) { return thread / stride % extent; },
                      b.compute(linear_thread, Width::word, {}), b.word(step), b.word(along(launch.block, axis)));
    }
    if (name == "%ntid") return b.word(along(launch.block, axis));
    if (name == "%nctaid") return b.word(along(launch.grid, axis));
    if (name == "%nclusterid") return b.word(along(launch.clusters(), axis));
    if (name == "%cluster_nctaid") return b.word(along(launch.cluster, axis));
    if (name == "%clusterid" || name == "%cluster_ctaid") {
        const Reg block = *geometry(l, "%ctaid", axis), size = b.word(along(launch.cluster, axis));
        return name == "%clusterid" ? b.each([](u32 x, u32 y) { return x / y; }, block, size)
                                    : b.each([](u32 x, u32 y) { return x % y; }, block, size);
    }
    if (name != "%ctaid") return std::nullopt;
    if (along(launch.grid, axis) == 1) return b.word(0);
    if (axis == 0) return uniform(b, [](const Warp& warp) { return warp.block().index().x; });
    if (axis == 1) return uniform(b, [](const Warp& warp) { return warp.block().index().y; });
    return uniform(b, [](const Warp& warp) { return warp.block().index().z; });
}

std::optional<Reg> lane_register(Builder& b, std::string_view name) {
    const Reg lane = b.each([](u32 thread) { return thread % warp_size; }, b.compute(linear_thread, Width::word, {}));
    if (name == "%laneid") return lane;
    // Which of the lanes below, at and above its own a mask has.
    constexpr std::array<std::pair<std::string_view, u32>, 5> masks{
        {{"%lanemask_lt", 1}, {"%lanemask_eq", 2}, {"%lanemask_le", 3}, {"%lanemask_gt", 4}, {"%lanemask_ge", 6}}};
    for (const auto& [mask_name, parts] : masks) {
        if (name != mask_name) continue;
        const auto mask = [](u32 own, u32 which) {
            const u32 at = 1U << own, below = at - 1;
            return ((which & 1) != 0 ? below : 0) | ((which & 2) != 0 ? at : 0) |
                   ((which & 4) != 0 ? ~(at | below) : 0);
        };
        return b.each(mask, lane, b.word(parts));
    }
    return std::nullopt;
}

/// The registers that depend on where and when the block runs.
std::optional<Reg> placement_register(Lowering& l, std::string_view name) {
    Builder& b = l.b;
    if (name == "%smid") return uniform(b, [](const Warp& warp) { return warp.block().placement().sm.value; });
    if (name == "%warpid") {
        return uniform(b, [](const Warp& warp) {
            return warp.block().placement().slot * static_cast<u32>(warp.block().warps().size()) + warp.index();
        });
    }
    Reg time;
    if (name.starts_with("%clock")) {
        time = uniform(b, [](const Warp& warp) {
            return warp.block().machine().timing.cycles_lasting(warp.block().placement().start_ns) + warp.chain.cycles;
        });
    } else if (name.starts_with("%globaltimer")) {
        time = uniform(b, [](const Warp& warp) {
            return warp.block().placement().start_ns + 1 +
                   static_cast<u64>(warp.block().machine().timing.ns_of(warp.chain.cycles));
        });
    } else {
        return std::nullopt;
    }
    return name.ends_with("_hi") ? l.bits_from(time, 32) : time;
}

std::optional<u32> constant_register(Unit& unit, std::string_view name) {
    if (name == "%nsmid") return unit.device.sms;
    if (name == "%nwarpid") return unit.device.warps_per_sm;
    if (name == "%dynamic_smem_size") return unit.job.launch.shared_bytes;
    if (name == "%total_smem_size" || name == "%aggr_smem_size") return unit.program.shared.bytes;
    if (name == "%gridid") return 1;
    if (name == "%cluster_nctarank") return unit.job.launch.blocks_per_cluster();
    if (name == "%envreg1") return unit.job.grid_counter() >> 32;
    if (name == "%envreg2") return static_cast<u32>(unit.job.grid_counter());
    if (name.starts_with("%envreg") || name.starts_with("%pm")) return 0;
    if (!name.starts_with("%reserved_smem_offset_")) return std::nullopt;
    // Cooperative groups keep their scratch space here.
    unit.program.uses_reserved_shared = true;
    return name.ends_with("_end") || name.ends_with("_cap") ? Block::reserved_shared_bytes : 64;
}

}  // namespace

Reg read_special(Lowering& l, const std::string& name) {
    std::optional<Reg> value;
    if (const std::size_t dot = name.find('.'); dot != std::string::npos) {
        const std::size_t axis = std::string_view("xyz").find(name.back());
        if (axis != std::string_view::npos) value = geometry(l, std::string_view(name).substr(0, dot), axis);
    } else if (name.starts_with("%lane")) {
        value = lane_register(l.b, name);
    } else if (name == "%is_explicit_cluster") {
        value = l.b.constant(Width::predicate, l.scope.unit.job.launch.has_clusters() ? 1 : 0);
    } else if (name == "%cluster_ctarank") {
        value = uniform(
            l.b, [](const Warp& warp) { return warp.block().machine().job.launch.rank_of(warp.block().number()); });
    } else if (const std::optional<u32> constant = constant_register(l.scope.unit, name)) {
        value = l.b.word(*constant);
    } else {
        value = placement_register(l, name);
        l.scope.unit.program.reads_placement = true;
    }
    if (!value) throw Error(fmt::format("it lacks the register {}", name));
    return *value;
}

}  // namespace gridlens::emulator
