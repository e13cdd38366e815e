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
    warp.block().observer()->access({.step = warp.step(op, part.lanes),
                                     .kind = form.kind,
                                     .space = region.space,
                                     .size = form.size,
                                     .is_volatile = form.is_volatile,
                                     .ordering = form.ordering,
                                     .scope = form.scope,
                                     .allocation = global ? region.buffer->index : 0,
                                     .memory = global ? std::span(region.memory, region.size) : warp.block().shared(),
                                     .offsets = part.offsets.data(),
                                     .operands = writes ? reinterpret_cast<std::byte*>(operands.data()) : nullptr,
                                     .swap = form.swap,
                                     .is_async = form.is_async,
                                     .is_unused = form.is_unused,
                                     .variable = form.variable});
}

/// Guards the active lanes, and calls `transfer` once for each region that any of them reach.
template <typename T, bool Writes, typename Transfer>
const Op* guarded(const Op* op, Warp& warp, Transfer transfer) {
    for (LaneMask left = warp.active(); left != 0;) {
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
        if (region.space == ptx::Space::local) {
            const u32 stride = warp.local_stride();
            for (u32 lane = 0; lane < warp_size; ++lane) part.offsets[lane] += lane * stride;
        } else if (warp.block().observer() != nullptr && region.observed) {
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

void note_writers(const Op* op, const Warp& warp, const Part& part, bool in_runs) {
    GlobalBuffer* buffer = part.region.buffer;
    if (WriterMap* writers = buffer != nullptr ? buffer->writers() : nullptr) {
        writers->note(part.offsets, part.lanes, op->access->size, warp.block().thread(warp, 0),
                      op->access->kind == Fault::Access::atomic, in_runs);
    }
}

template <typename T>
void note_poll(const Op* op, Warp& warp, const Part& part) {
    const u32 lane = first_lane(part.lanes);
    warp.polled(op, std::rotl(u64{warp.row<Held<T>>(op->out[0])[lane]}, 32) ^ part.offsets[lane]);
}

template <typename T>
const Op* load(const Op* op, Warp& warp) {
    using Extended = std::conditional_t<std::is_signed_v<T>, s32, Held<T>>;
    return guarded<std::make_unsigned_t<T>, false>(op, warp, [&](const Part& part) {
        const u32 count = op->access->count;
        const bool in_runs = count == 1 && runs_step_by(part, sizeof(T));
        const bool broadcast = !in_runs && runs_step_by(part, 0);
        for (u32 i = 0; i < count; ++i) {
            Extended* __restrict row = warp.row<Extended>(op->out[i]);
            const std::byte* memory = part.region.memory + i * sizeof(T);
            const auto at = [&](u32 lane) { return reinterpret_cast<const T*>(memory + part.offsets[lane]); };
            if (in_runs) {
                for (u32 lane = 0; lane < warp_size; lane += run_lanes) {
                    const auto run = load_as<std::array<T, run_lanes>>(memory + part.offsets[lane]);
                    for (u32 j = 0; j < run_lanes; ++j) row[lane + j] = Extended{run[j]};
                }
            } else if (broadcast) {
                for (u32 lane = 0; lane < warp_size; lane += run_lanes) std::fill_n(row + lane, run_lanes, *at(lane));
            } else if (part.lanes == all_lanes) {
#pragma GCC unroll 8
                for (u32 lane = 0; lane < warp_size; ++lane) row[lane] = Extended{*at(lane)};
            } else {
                for_each_lane(part.lanes, [&](u32 lane) { row[lane] = Extended{*at(lane)}; });
            }
        }
        if (op->access->polls) note_poll<T>(op, warp, part);
    });
}

template <typename T>
const Op* store(const Op* op, Warp& warp) {
    return guarded<T, true>(op, warp, [&](const Part& part) {
        const u32 count = op->access->count;
        const bool in_runs = count == 1 && runs_step_by(part, sizeof(T));
        for (u32 i = 0; i < count; ++i) {
            const Held<T>* row = warp.row<Held<T>>(op->in[1 + i]);
            std::byte* memory = part.region.memory + i * sizeof(T);
            if (in_runs) {
                for (u32 lane = 0; lane < warp_size; lane += run_lanes) {
                    std::array<T, run_lanes> run;
                    for (u32 j = 0; j < run_lanes; ++j) run[j] = static_cast<T>(row[lane + j]);
                    std::memcpy(memory + part.offsets[lane], run.data(), sizeof run);
                }
            } else {
                for_each_lane(part.lanes,
                              [&](u32 lane) { store_as(memory + part.offsets[lane], static_cast<T>(row[lane])); });
            }
        }
        note_writers(op, warp, part, in_runs);
    });
}

template <typename T>
const Op* atomic(const Op* op, Warp& warp) {
    return guarded<T, true>(op, warp, [&](const Part& part) {
        const Held<T>*operands = warp.row<Held<T>>(op->in[1]), *seconds = warp.row<Held<T>>(op->in[2]);
        const auto combine = op->access->combine;
        const bool contended = part.region.space == ptx::Space::global;
        Row<T> found;
        bool changed = false;
        for (LaneMask left = part.lanes; left != 0;) {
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
        note_writers(op, warp, part, false);
        if (op->access->polls && !changed) note_poll<T>(op, warp, part);
    });
}

}  // namespace

Handler load_handler(u32 element_bytes, bool is_signed) {
    switch (element_bytes) {
        case 1: return is_signed ? vectorised<load<s8>>() : vectorised<load<u8>>();
        case 2: return is_signed ? vectorised<load<s16>>() : vectorised<load<u16>>();
        case 4: return vectorised<load<u32>>();
        default: return vectorised<load<u64>>();
    }
}

Handler store_handler(u32 element_bytes) {
    switch (element_bytes) {
        case 1: return vectorised<store<u8>>();
        case 2: return vectorised<store<u16>>();
        case 4: return vectorised<store<u32>>();
        default: return vectorised<store<u64>>();
    }
}

Handler atomic_handler(u32 bytes) {
    return bytes == 2 ? atomic<u16> : bytes == 4 ? vectorised<atomic<u32>>() : atomic<u64>;
}

}  // namespace gridlens::emulator
