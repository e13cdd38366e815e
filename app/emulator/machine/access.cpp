#include "emulator/machine/access.hpp"

#include <atomic>
#include <cstring>

#include "emulator/machine/insides.hpp"
#include "emulator/machine/region.hpp"
#include "emulator/machine/simd.hpp"

namespace gridlens::emulator {
namespace {

/// How a register holds a T.
template <typename T>
using Held = std::conditional_t<sizeof(T) == 8, u64, u32>;

/// The lanes of one access that pass the guard in the same region.
struct Part {
    explicit Part(const Region& within) : region(within) {}

    Row<u32> offsets;
    const Region& region;
    LaneMask lanes = 0;
};

u64 address_of(const Op* op, const Warp& warp, u32 lane) {
    if (op->access->short_address) return static_cast<u32>(warp.row<u32>(op->in[0])[lane] + op->immediate);
    return warp.row<u64>(op->in[0])[lane] + op->immediate;
}

/// Fills in the offsets, and gives the lanes whose access is aligned and inside the region.
LaneMask locate(const Op* op, const Warp& warp, Part& part) {
    const u32 size = op->access->size, start = part.region.start;
    if (part.region.size < size) return 0;
    const u32 last = part.region.size - size;
    const u64 shift = op->immediate - part.region.address;
    u32* __restrict offsets = part.offsets.data();
    const auto fits = [&](u32 lane, u32 offset, u32 high) {
        offsets[lane] = offset + start;
        return (((offset + start) & (size - 1)) | high | (std::min(offset, last) ^ offset)) == 0;
    };
    if (op->access->short_address) {
        const u32* addresses = warp.row<u32>(op->in[0]);
        return lanes_where([&](u32 lane) { return fits(lane, addresses[lane] + static_cast<u32>(shift), 0); });
    }
    const u64* addresses = warp.row<u64>(op->in[0]);
    return lanes_where([&](u32 lane) { return fits(lane, addresses[lane] + shift, (addresses[lane] + shift) >> 32); });
}

[[gnu::noinline]] void skip(const Op* op, Warp& warp, u32 lane) {
    const AccessForm& form = *op->access;
    report_bad_access(op, warp, lane, address_of(op, warp, lane));
    warp.working |= lane_bit[lane];  // It is not idle, though its work came to nothing.
    for (u32 i = 0; form.kind != Fault::Access::store && i < form.count; ++i) {
        if (form.size == 8 * form.count) {
            warp.row<u64>(op->out[i])[lane] = 0;
        } else {
            warp.row<u32>(op->out[i])[lane] = 0;
        }
    }
}

template <typename T>
[[gnu::noinline]] void tell(const Op* op, Warp& warp, const Part& part) {
    const AccessForm& form = *op->access;
    const Region& region = part.region;
    std::array<T, warp_size * 4> operands;
    const bool writes = form.kind != Fault::Access::load;
    for (u32 i = 0; writes && i < form.count; ++i) {
        const Held<T>* values = warp.row<Held<T>>(op->in[1 + i]);
        for (u32 lane = 0; lane < warp_size; ++lane) operands[lane * form.count + i] = static_cast<T>(values[lane]);
    }
    const bool global = region.buffer != nullptr;
    const MemoryAccess access{.step = warp.step(op, part.lanes),
                              .kind = form.kind,
                              .space = region.space,
                              .size = form.size,
                              .is_volatile = form.is_volatile,
                              .ordering = form.ordering,
                              .scope = form.scope,
                              .allocation = global ? region.buffer->index : 0,
                              .memory = global ? std::span(region.memory, region.size)
                                               : (region.owner != nullptr ? *region.owner : warp.block()).shared(),
                              .offsets = part.offsets.data(),
                              .operands = writes ? reinterpret_cast<std::byte*>(operands.data()) : nullptr,
                              .swap = form.swap,
                              .is_async = form.is_async,
                              .is_unused = form.is_unused,
                              .variable = form.variable,
                              .is_gathered = form.is_gathered,
                              .owner = region.owner != nullptr ? std::optional(region.owner->number()) : std::nullopt};
    Observer& observer = *warp.block().observer();
    access.owner ? observer.remote_access(access) : observer.access(access);
}

/// Counts the access, and keeps its region and shape for the quick handlers.
void measure(Meter& meter, const Op* op, Warp& warp, const Part& part) {
    const Region& region = part.region;
    if (region.space == ptx::Space::local)
        return meter.count_local(*op->access, warp.block().tally, part.offsets, part.lanes);
    Site& site = meter.site(*op->access);
    site.base = region.address - region.start;
    site.start = region.start;
    site.end = region.observed && region.size <= INT32_MAX ? region.start + region.size : 0;
    site.buffer = region.buffer;
    site.space = region.space;
    if (region.space == ptx::Space::global)
        site.allocation =
            region.buffer != nullptr ? region.buffer->index : warp.block().machine().job.allocations.size();
    Shape& shape = meter.shape_of(*op->access, warp, part.offsets, part.lanes, region.space);
    meter.count(*op->access, warp, warp.block().tally, site, shape, part.offsets[shape.first]);
}

/// Guards the active lanes, and calls `transfer` once for each region that any of them reach.
template <typename T, bool Writes, typename Transfer>
const Op* guarded(const Op* op, Warp& warp, Transfer transfer, LaneMask among = all_lanes) {
    for (LaneMask left = warp.active() & among; left != 0;) {
        const u32 first = first_lane(left);
        Region region = region_of(*op->access, warp, address_of(op, warp, first));
        Part part(region);
        part.lanes = left & locate(op, warp, part);
        const bool passes = has_lane(part.lanes, first);
        if (!passes) part.lanes = lane_bit[first];
        left &= ~part.lanes;

        if (!passes) {
            skip(op, warp, first);
            continue;
        }
        const bool is_work =
            region.space == ptx::Space::shared ||
            (region.space == ptx::Space::global && (region.buffer == nullptr || !region.buffer->allocation.internal));
        if (is_work) warp.working |= part.lanes;
        if (Writes && region.space == ptx::Space::global) {
            warp.wrote |= part.lanes;
            if (region.buffer != nullptr) {
                region.buffer->make_writable();
                region.memory = region.buffer->data();
            }
        }
        if (region.buffer != nullptr && part.lanes == all_lanes) {
            for (u32 lane = 0; lane < warp_size; lane += run_lanes) {
                __builtin_prefetch(region.memory + part.offsets[lane] + prefetch_bytes);
            }
        }
        if (Meter* meter = warp.block().meter()) measure(*meter, op, warp, part);
        if (region.space == ptx::Space::local) {
            const u32 stride = warp.local_stride();
            for (u32 lane = 0; lane < warp_size; ++lane) part.offsets[lane] += lane * stride;
        } else if (warp.block().observer() != nullptr && (region.observed || region.owner != nullptr)) {
            tell<T>(op, warp, part);
        }
        transfer(part);
        if (region.space == ptx::Space::local && warp.program().tells_insides)
            tell_local_access(op, warp, part.lanes, part.offsets);
    }
    return op + 1;
}

/// Whether all lanes take part and, within each run, lie `step` bytes apart.
bool runs_step_by(const Part& part, u32 step) {
    using Run [[gnu::vector_size(run_lanes * sizeof(u32))]] = u32;
    if (part.lanes != all_lanes || part.offsets[1] - part.offsets[0] != step) return false;
    const Run steps = Run{0, 1, 2, 3, 4, 5, 6, 7} * step;
    Run differences{};
    for (u32 lane = 0; lane < warp_size; lane += run_lanes) {
        Run offsets;
        std::memcpy(&offsets, &part.offsets[lane], sizeof offsets);
        differences |= (offsets - steps) ^ part.offsets[lane];
    }
    const auto words = std::bit_cast<std::array<u64, 4>>(differences);
    return (words[0] | words[1] | words[2] | words[3]) == 0;
}

void note_writers(const Op* op, const Warp& warp, GlobalBuffer* buffer, const Row<u32>& offsets, LaneMask lanes,
                  bool in_runs) {
    if (WriterMap* writers = buffer != nullptr ? buffer->writers() : nullptr) {
        writers->note(offsets, lanes, op->access->size, warp.block().thread(warp, 0),
                      op->access->kind == Fault::Access::atomic, in_runs);
    }
}

template <typename T>
void note_poll(const Op* op, Warp& warp, const Part& part) {
    const u32 lane = first_lane(part.lanes);
    warp.polled(op, std::rotl(u64{warp.row<Held<T>>(op->out[0])[lane]}, 32) ^ part.offsets[lane]);
}

using Runs = Shape::Runs;

/// A lane's bytes are at `memory` plus its offset, which may be negative as a 32-bit number.
template <typename T, typename Offset>
void read_lanes(const Op* op, Warp& warp, const std::byte* memory, const Row<u32>& offsets, LaneMask lanes, Runs runs) {
    using Extended = std::conditional_t<std::is_signed_v<T>, s32, Held<T>>;
    using Run [[gnu::vector_size(run_lanes * sizeof(Extended)), gnu::aligned(32)]] = Extended;
    const u32 count = op->access->count;
    for (u32 i = 0; i < count; ++i, memory += sizeof(T)) {
        Extended* __restrict row = warp.row<Extended>(op->out[i]);
        const auto at = [&](u32 lane) { return memory + static_cast<Offset>(offsets[lane]); };
        if (runs == Runs::consecutive && count == 1) {
#pragma GCC unroll 4
            for (u32 lane = 0; lane < warp_size; lane += run_lanes) {
                if constexpr (sizeof(T) == sizeof(Extended)) {
                    Run run;
                    std::memcpy(&run, at(lane), sizeof run);
                    *reinterpret_cast<Run*>(row + lane) = run;
                } else {
                    const auto run = load_as<std::array<T, run_lanes>>(at(lane));
                    for (u32 j = 0; j < run_lanes; ++j) row[lane + j] = Extended{run[j]};
                }
            }
        } else if (runs == Runs::same) {
#pragma GCC unroll 4
            for (u32 lane = 0; lane < warp_size; lane += run_lanes)
                *reinterpret_cast<Run*>(row + lane) = Run{} + Extended{load_as<T>(at(lane))};
        } else if (lanes == all_lanes) {
#pragma GCC unroll 8
            for (u32 lane = 0; lane < warp_size; ++lane) row[lane] = Extended{load_as<T>(at(lane))};
        } else {
            for_each_lane(lanes, [&](u32 lane) { row[lane] = Extended{load_as<T>(at(lane))}; });
        }
    }
}

template <typename T>
void write_lanes(const Op* op, Warp& warp, std::byte* memory, const Row<u32>& offsets, LaneMask lanes, bool in_runs) {
    for (u32 i = 0; i < op->access->count; ++i, memory += sizeof(T)) {
        const Held<T>* row = warp.row<Held<T>>(op->in[1 + i]);
        if (in_runs) {
            for (u32 lane = 0; lane < warp_size; lane += run_lanes) {
                std::array<T, run_lanes> run;
                for (u32 j = 0; j < run_lanes; ++j) run[j] = static_cast<T>(row[lane + j]);
                std::memcpy(memory + offsets[lane], run.data(), sizeof run);
            }
        } else {
            for_each_lane(lanes, [&](u32 lane) { store_as(memory + offsets[lane], static_cast<T>(row[lane])); });
        }
    }
}

template <typename T>
const Op* load(const Op* op, Warp& warp) {
    return guarded<std::make_unsigned_t<T>, false>(op, warp, [&](const Part& part) {
        const Runs runs = runs_step_by(part, sizeof(T)) ? Runs::consecutive
                          : runs_step_by(part, 0)       ? Runs::same
                                                        : Runs::scattered;
        read_lanes<T, u32>(op, warp, part.region.memory, part.offsets, part.lanes, runs);
        if (op->access->polls) note_poll<T>(op, warp, part);
    });
}

template <typename T>
const Op* store(const Op* op, Warp& warp) {
    return guarded<T, true>(op, warp, [&](const Part& part) {
        const bool in_runs = op->access->count == 1 && runs_step_by(part, sizeof(T));
        write_lanes<T>(op, warp, part.region.memory, part.offsets, part.lanes, in_runs);
        note_writers(op, warp, part.region.buffer, part.offsets, part.lanes, in_runs);
    });
}

/// What a warp has learnt of a load from shared memory whose addresses are the same in every block.
struct Settled {
    Shape* shape;
    u32 generation, origin;
};

/// An access with the shape that this warp had here last, or another just now, in the same region, needs a guard for
/// its two ends only. Its site's number is in op->taken, and the handler for any other access in op->inner.
template <typename T, bool Writes, bool Settles = false>
const Op* quick(const Op* op, Warp& warp) {
    const AccessForm& form = *op->access;
    Block& block = warp.block();
    Site& site = warp.sites[op->taken];
    Shape* shape = site.last_shape[warp.index()];
    if (shape == nullptr || shape->lanes != warp.active()) shape = site.latest_shape;
    if (shape == nullptr || shape->lanes != warp.active() || shape->space != site.space) return op->inner(op, warp);
    const u64 origin = address_of(op, warp, shape->first) - site.base;
    const bool is_inside = origin < site.end && origin >= u64{site.start} + shape->below &&
                           origin + shape->above + form.size <= site.end && (origin & (form.size - 1)) == 0;
    if (!is_inside ||
        !(form.short_address ? shape->fits(warp.row<u32>(op->in[0])) : shape->fits(warp.row<u64>(op->in[0]))))
        return op->inner(op, warp);

    GlobalBuffer* buffer = site.buffer;
    std::byte* memory = buffer != nullptr ? buffer->data() : block.shared().data();
    if (buffer == nullptr || (site.space == ptx::Space::global && !buffer->allocation.internal))
        warp.working |= shape->lanes;
    if (buffer != nullptr && shape->runs != Runs::same) {
        for (u32 lane = 0; lane < warp_size; lane += run_lanes)
            __builtin_prefetch(memory + static_cast<u32>(origin + shape->steps[lane]) + prefetch_bytes);
    }
    if constexpr (Writes) {
        Row<u32> offsets;
        for_all_lanes([&](u32 lane) { offsets[lane] = origin + shape->steps[lane]; });
        const bool in_runs = form.count == 1 && shape->runs == Runs::consecutive;
        write_lanes<T>(op, warp, memory, offsets, shape->lanes, in_runs);
        if (buffer != nullptr) warp.wrote |= shape->lanes;
        note_writers(op, warp, buffer, offsets, shape->lanes, in_runs);
    } else {
        read_lanes<T, s32>(op, warp, memory + origin, shape->steps, shape->lanes, shape->runs);
    }
    block.meter()->count(form, warp, block.tally, site, *shape, origin);
    if (Settles && !warp.program().reaches_cluster)
        store_as(warp.row<std::byte>(op->in[1]), Settled{shape, shape->generation, static_cast<u32>(origin)});
    return op + 1;
}

/// Such a load has passed its guard for good, while the same lanes make it. op->in[1] is the warp's Settled.
template <typename T>
const Op* settled(const Op* op, Warp& warp) {
    const auto [shape, generation, origin] = load_as<Settled>(warp.row<std::byte>(op->in[1]));
    if (shape == nullptr || shape->generation != generation || shape->lanes != warp.active()) [[unlikely]]
        return vectorised<quick<T, false, true>>()(op, warp);
    Block& block = warp.block();
    warp.working |= shape->lanes;
    Meter::count_shared(block.tally, *shape);
    read_lanes<T, s32>(op, warp, block.shared().data() + origin, shape->steps, shape->lanes, shape->runs);
    return op + 1;
}

template <typename T, bool Writes>
void set_handlers(Op& op, bool is_metered) {
    if constexpr (Writes) {
        op.run = vectorised<store<T>>();
    } else {
        op.run = vectorised<load<T>>();
    }
    if (!is_metered || op.access->polls || op.access->space == ptx::Space::local) return;
    op.inner = std::exchange(op.run, vectorised<quick<T, Writes>>());
    op.taken = static_cast<s32>(op.access->number);
    if constexpr (!Writes) {
        if (op.in[1] != 0) op.run = vectorised<settled<T>>();
    }
}

template <typename T>
const Op* atomic(const Op* op, Warp& warp) {
    return guarded<T, true>(op, warp, [&](const Part& part) {
        const Held<T>*operands = warp.row<Held<T>>(op->in[1]), *seconds = warp.row<Held<T>>(op->in[2]);
        const auto combine = [form = op->access](u64 old, u64 operand, u64 second) {
            return form->combine == nullptr ? old + operand : form->combine(old, operand, second);
        };
        const bool contended = part.region.space == ptx::Space::global;
        Row<T> found;
        bool changed = false;
        const bool is_plain = !contended && !op->access->polls;
        for_each_lane(is_plain ? part.lanes : 0, [&](u32 lane) {
            T& cell = *reinterpret_cast<T*>(part.region.memory + part.offsets[lane]);
            found[lane] = std::exchange(cell, static_cast<T>(combine(cell, operands[lane], seconds[lane])));
        });
        for (LaneMask left = is_plain ? 0 : part.lanes; left != 0;) {
            // Neighbouring lanes with one address, as at a counter, share one exchange.
            const u32 offset = part.offsets[first_lane(left)];
            T& cell = *reinterpret_cast<T*>(part.region.memory + offset);
            T before = std::atomic_ref(cell).load(), after = 0;
            LaneMask rest = 0;
            do {
                after = before;
                for (rest = left; rest != 0 && part.offsets[first_lane(rest)] == offset; rest &= rest - 1) {
                    const u32 lane = first_lane(rest);
                    found[lane] = after;
                    after = static_cast<T>(combine(after, operands[lane], seconds[lane]));
                }
            } while (contended && after != before && !std::atomic_ref(cell).compare_exchange_weak(before, after));
            if (!contended) cell = after;
            changed |= after != before;
            left = rest;
        }
        Held<T>* results = warp.row<Held<T>>(op->out[0]);
        for_each_lane(part.lanes, [&](u32 lane) { results[lane] = found[lane]; });
        note_writers(op, warp, part.region.buffer, part.offsets, part.lanes, false);
        if (op->access->polls && !changed) note_poll<T>(op, warp, part);
    });
}

}  // namespace

void make_load(Op& op, const Program& program, u32 element_bytes, bool is_signed) {
    const bool metered = program.is_metered;
    switch (element_bytes) {
        case 1: return (is_signed ? set_handlers<s8, false> : set_handlers<u8, false>)(op, metered);
        case 2: return (is_signed ? set_handlers<s16, false> : set_handlers<u16, false>)(op, metered);
        case 4: return set_handlers<u32, false>(op, metered);
        default: return set_handlers<u64, false>(op, metered);
    }
}

void make_store(Op& op, const Program& program, u32 element_bytes) {
    switch (element_bytes) {
        case 1: return set_handlers<u8, true>(op, program.is_metered);
        case 2: return set_handlers<u16, true>(op, program.is_metered);
        case 4: return set_handlers<u32, true>(op, program.is_metered);
        default: return set_handlers<u64, true>(op, program.is_metered);
    }
}

void gather(const Op& instruction, Warp& warp, const AccessForm& form, LaneMask lanes, const Row<u64>& addresses,
            std::span<Texel, warp_size> texels) {
    std::ranges::copy(addresses, warp.row<u64>(0));  // The spare row.
    const Op op{.access = &form, .line = instruction.line, .site = instruction.site};
    const auto copy = [&](const Part& part) {
        for_each_lane(part.lanes, [&](u32 lane) {
            std::memcpy(texels[lane].data(), part.region.memory + part.offsets[lane], form.size);
        });
    };
    guarded<u8, false>(&op, warp, copy, lanes);
}

Handler atomic_handler(u32 bytes) {
    return bytes == 2 ? atomic<u16> : bytes == 4 ? vectorised<atomic<u32>>() : atomic<u64>;
}

}  // namespace gridlens::emulator
