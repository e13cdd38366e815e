#pragma once

#include "emulator/machine/cluster.hpp"

namespace gridlens::emulator {

/// Where the other spaces lie among generic addresses. Each window is the middle of 2^40 bytes of its own, so an
/// overrun in either direction is still blamed on its space.
namespace window {

inline constexpr u32 bits = 40;
inline constexpr u64 shared = 0x1080'0000'0000, local = 0x1180'0000'0000, param = 0x1280'0000'0000,
                     heap = address_space::heap;

[[nodiscard]] constexpr bool holds(u64 window, u64 address) { return address >> bits == window >> bits; }

}  // namespace window

/// The local address of a thread's first byte; not 0, so that a small negative index does not wrap.
inline constexpr u32 first_local_address = 4096;

/// The bytes that an access may touch: one buffer, one variable, or all of a space.
struct Region {
    ptx::Space space = ptx::Space::global;
    u64 address = 0;              ///< Of its first byte, as the instruction sees it.
    u32 size = 0;                 ///< 0 where the address is nowhere.
    u32 start = 0;                ///< Of its first byte in `memory`.
    std::byte* memory = nullptr;  ///< For the local space, lane 0's.
    GlobalBuffer* buffer = nullptr;
    bool observed = false;   ///< A buffer, or the user's shared memory.
    Block* owner = nullptr;  ///< Of shared memory that is another block's.
};

/// Of the kernel's parameters or the heap.
[[nodiscard]] Region rare_region(const Warp& warp, u64 address);

/// The rank that a shared address names, if it is in another block.
[[nodiscard]] inline std::optional<u32> remote_rank(u64 address) {
    const u32 rank = (static_cast<u32>(address) >> Cluster::rank_shift) - 1;
    return rank < 127 ? std::optional(rank) : std::nullopt;
}

/// It is empty where the cluster has no such block, or that has ended. `origin` is the address of a block's own.
[[nodiscard]] Region remote_region(const Block& block, u32 rank, u64 origin);

/// The region that an access at `address` is checked against.
[[nodiscard]] inline Region region_of(const AccessForm& form, Warp& warp, u64 address) {
    using ptx::Space;
    Block& block = warp.block();
    Space space = form.variable != nullptr ? form.variable_space : form.space;
    if (space != Space::shared && space != Space::local) {
        if (GlobalBuffer* buffer = block.machine().memory.near(address)) {
            const Allocation& allocation = buffer->allocation;
            const bool forbidden = allocation.constant && form.kind != Fault::Access::load;
            return {allocation.constant ? Space::constant : Space::global,
                    allocation.address,
                    forbidden ? 0 : buffer->size,
                    0,
                    buffer->data(),
                    buffer,
                    true};
        }
        const bool is_shared = window::holds(window::shared, address);
        if (space != Space::generic || !(is_shared || window::holds(window::local, address))) {
            Region region = rare_region(warp, address);
            if (region.space == Space::param && form.kind != Fault::Access::load) region.size = 0;
            return region;
        }
        space = is_shared ? Space::shared : Space::local;
    }

    if (space == Space::local) {
        const u64 origin = (form.short_address ? 0 : window::local) + first_local_address;
        const Frame& frame = warp.frame();
        if (form.kind == Fault::Access::atomic) return {space, origin};  // The hardware has none on local memory.
        if (form.variable == nullptr) return {space, origin, frame.local_top, 0, warp.local_memory()};
        const u32 start = frame.local_base + form.variable_offset;
        return {space, origin + start, form.variable_size, start, warp.local_memory()};
    }
    constexpr u32 reserved = Block::reserved_shared_bytes;
    const u64 origin = (form.short_address ? 0 : window::shared) + reserved;
    const std::span<std::byte> shared = block.shared();
    if (form.variable != nullptr) {
        return {space, origin + form.variable_offset, form.variable_size, form.variable_offset, shared.data(), nullptr,
                true};
    }
    if (const auto rank = warp.program().reaches_cluster ? remote_rank(address) : std::nullopt)
        return remote_region(block, *rank, origin);
    if (warp.program().uses_reserved_shared && address - (origin - reserved) < reserved) {
        return {space, origin - reserved, reserved, 0, shared.data() - reserved};
    }
    return {space, origin, static_cast<u32>(shared.size()), 0, shared.data(), nullptr, true};
}

/// From a lane's generic address to the end of its region; empty if the address is in none.
[[nodiscard]] std::span<const std::byte> bytes_at(Warp& warp, u32 lane, u64 address);

/// Records that a lane's access is outside its region or misaligned.
void report_bad_access(const Op* op, Warp& warp, u32 lane, u64 address);

}  // namespace gridlens::emulator
