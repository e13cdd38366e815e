#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "capture/records.hpp"
#include "engine/address_space.hpp"

// What the probes and the host exchange through memory. Pointers here are real addresses, not the kernel's.
namespace gridlens::gpu {

/// What a probed thread stores of itself: a ThreadRecord's place and flags. It stores that at the number which its own
/// blockIdx and threadIdx give, so the position holds those.
struct ThreadNote {
    static constexpr std::uint32_t flags = ThreadRecord::working_bit | ThreadRecord::wrote_bit;

    std::uint32_t bits = 0;

    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr ThreadRecord record(Index3 block, std::uint32_t packed_thread) const {
        return {block.x, block.y | block.z << 16, packed_thread | (bits & flags), bits & ~flags};
    }
};

/// Where the allocation in one slot of the address space really lies.
struct Slot {
    std::uint64_t memory = 0;
    std::uint64_t cells = 0;  ///< Its Cells; 0 where the kernel may not write it.
    std::uint64_t size = 0;
    std::uint32_t cell_shift = 0;                          ///< A cell covers 2^cell_shift bytes.
    std::uint32_t read_flags = ThreadRecord::working_bit;  ///< What reading it adds to a thread's record.
};

/// The order of an allocation's Cells. Where a warp stores down a column, each lane's mark would touch a sector of its
/// own, so the cells are kept column after column until the launch is over.
struct CellOrder {
    static constexpr std::uint32_t most_cells = 1U << 30;

    /// Cell c lies at c * rows + wrap * row, modulo 2^32, where row = c * reciprocal >> (32 + shift).
    std::uint32_t rows = 1, wrap = 0, reciprocal = 0, shift = 0;

    /// For two columns or more.
    [[nodiscard]] static constexpr CellOrder by_columns(std::uint32_t columns, std::uint32_t cells) {
        const std::uint32_t height = ceil_div(cells, columns), bits = std::bit_width(columns - 1);
        const auto inverse = ceil_div<std::uint64_t>(std::uint64_t{1} << (31 + bits), columns);
        return {height, 1 - columns * height, static_cast<std::uint32_t>(inverse), bits - 1};
    }
};

/// The allocation that a traced pointer starts in. It is under 4 GiB, so an address's low word is the offset into it.
struct Binding {
    static constexpr std::uint32_t widest = 64;

    std::uint64_t memory = 0, cells = 0;
    std::array<std::uint32_t, 7> counts{};  ///< Of the pieces of 1, 2, 4 and more bytes that it holds.
    std::uint32_t high_word = 0;            ///< Of every address in it.
    CellOrder order;
};

struct TextureHandles {
    std::uint64_t seen = UINT64_MAX, real = 0;
};

/// The probed module's one constant variable.
struct Control {
    static constexpr const char* symbol = "__gridlens_control";

    std::uint64_t threads = 0, warps = 0;  ///< The ThreadNotes and the WarpRecords.
    std::uint64_t status = 0;              ///< A Status, then a FaultRecord for each site.
    std::uint64_t log = 0;                 ///< LogEntry after LogEntry.
    std::uint64_t textures = 0;            ///< A TextureHandles for each number up to `last_texture`, which has none.
    std::uint64_t last_texture = 0;
    std::uint64_t slot_count = 0;  ///< slots[slot_count] is empty and stands for every other address.
    std::uint32_t threads_per_block = 0, warps_per_block = 0;
    std::array<Binding, 32> bindings;
    std::array<Slot, address_space::slots + 1> slots;
};

struct Status {
    std::uint64_t deadline_ns = 0;  ///< By %globaltimer. Zero stops the launch.
    std::uint64_t log_bytes = 0;    ///< Asked for; may exceed the log.
    std::uint64_t calls_dropped = 0;
    std::uint32_t missed = 0;  ///< A quick guard refused an access, so the run is void.
    std::uint32_t faulted = 0;
    std::uint64_t mended = 0;  ///< A lane was missing from its own mask.
};

/// All but `count` hold ~thread << 32 | value and only grow, so the lowest thread's values win without a lock.
struct FaultRecord {
    std::uint64_t count = 0;
    std::uint64_t claim = 0;  ///< No value: who raises it is meeting this site for the first time, and fills the rest.
    std::uint64_t order = 0;  ///< How many faults the thread had before.
    std::uint64_t detail_low = 0, detail_high = 0;  ///< An address or an offset.
};

/// Followed by `size` bytes, padded to 8. The strings that a printf call names are logged before the call.
struct LogEntry {
    static constexpr std::uint32_t capacity = 64U << 20;  ///< Entries start below this.
    static constexpr std::uint32_t largest = 0xfff8;

    enum class Kind : std::uint16_t { call, string };

    std::uint64_t address = 0;  ///< Of the call's format, or of the string.
    std::uint32_t thread = 0;
    std::uint16_t size = 0;
    Kind kind = Kind::call;
};

/// Who wrote a run of bytes that no store splits. A writer raises it to its own mark with one atomic maximum, in which
/// plain stores outrank atomics, and sees from the old value whether a flag is due.
struct Cell {
    static constexpr std::uint32_t several_bit = 1, collided_bit = 2;
    static constexpr int thread_shift = 2;  ///< Of ThreadNumber + 1.
    static constexpr std::uint32_t plain_bit = 1U << 29;

    std::uint32_t bits = 0;

    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr Writer writer() const {
        return {(bits >> thread_shift & Writer::thread_mask) | ((bits & several_bit) != 0 ? Writer::several_bit : 0) |
                ((bits & collided_bit) != 0 ? Writer::collided_bit : 0)};
    }
};

}  // namespace gridlens::gpu
