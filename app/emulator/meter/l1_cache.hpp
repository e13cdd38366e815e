#pragma once

#include "emulator/machine/warp.hpp"
#include "emulator/meter/footprint.hpp"

namespace gridlens::emulator {

/// What a block has in L1. Its warps share what they fetch, and other blocks give it nothing. Warps run one after
/// another here and side by side on a GPU, so a line is lost only to a warp that comes back to it after fetching more
/// than its own part of the cache.
class L1Cache {
public:
    struct Answer {
        u32 missing;   ///< Sectors.
        bool is_late;  ///< Another warp has asked for the line, and it is still on its way.
    };

    explicit L1Cache(u32 lines_per_warp) : lines_per_warp_(lines_per_warp) {}

    /// Whatever is missing will be there at cycle `ready`.
    [[nodiscard]] Answer fetch(BlockNumber block, Warp& warp, MemoryLine line, u32 sectors, u64 ready) {
        if (entries_.size() == 0) entries_ = Bytes((places + probes) * sizeof(Entry));
        const u64 tag = line.key() << block_bits | (block.value + 1);
        Entry* const home = entries_.span<Entry>().data() + place_of(line);
        Entry* entry = home;
        while (entry->tag != tag && (entry->tag ^ tag) << (64 - block_bits) == 0) {
            if (++entry < home + probes) continue;
            entry = home;
            break;
        }
        const bool is_own = entry->warp == warp.index();
        const bool is_lost = is_own && static_cast<u16>(warp.lines_fetched - entry->fetched_then) >= lines_per_warp_;
        if (entry->tag != tag || is_lost || lines_per_warp_ == 0) {
            *entry = {tag, 0, ++warp.lines_fetched, static_cast<u8>(warp.index()), 0};
        } else if (is_own) {
            entry->fetched_then = warp.lines_fetched;
        }
        const u32 missing = sectors & ~entry->sectors;
        entry->sectors |= sectors;
        if (missing != 0) entry->ready = static_cast<u32>(ready);
        return {missing, static_cast<s32>(entry->ready - static_cast<u32>(warp.chain.cycles)) > 0};
    }

private:
    static constexpr u32 block_bits = 27, place_bits = 12, places = 1 << place_bits, probes = 8;

    /// One of another block counts as free.
    struct Entry {
        u64 tag;
        u32 ready;
        u16 fetched_then;
        u8 warp, sectors;
    };

    /// Each allocation has its lines at even steps from a start of its own, whatever their stride.
    [[nodiscard]] static u32 place_of(MemoryLine line) {
        return (line.number + line.allocation * 0x3c6e'f372) * 0x9e37'79b9 >> (32 - place_bits);
    }

    u32 lines_per_warp_;
    Bytes entries_;
};

}  // namespace gridlens::emulator
