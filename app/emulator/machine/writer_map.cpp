#include "emulator/machine/writer_map.hpp"

#include <algorithm>
#include <thread>

namespace gridlens::emulator {
namespace {

/// A spare bit of Writer: no plain store has hit the cell.
constexpr u32 only_atomics_bit = 1U << 28;
constexpr u32 tile_shift = 8;

u32 after_store(u32 cell, u32 writer) {
    if (cell == 0) return writer;
    const u32 flags = cell & (Writer::several_bit | Writer::collided_bit);
    if ((cell & Writer::thread_mask) == writer) return flags | writer;
    return flags | writer | Writer::several_bit | ((cell & only_atomics_bit) != 0 ? 0 : Writer::collided_bit);
}

u32 after_atomic(u32 cell, u32 writer) {
    if (cell == 0) return writer | only_atomics_bit;
    const u32 before = cell & Writer::thread_mask;
    if (before == writer) return cell;
    if ((cell & only_atomics_bit) != 0 && writer < before) cell ^= before ^ writer;
    return cell | Writer::several_bit;
}

u32 unit_bytes(const Layout& layout) { return size_of(layout.scalar) * (layout.planar ? 1 : layout.channels); }

}  // namespace

/// Holds one tile of cells at a time, so that a warp's neighbouring stores cost one atomic operation between them.
class WriterMap::TileLock {
public:
    explicit TileLock(WriterMap& map) : tiles_(map.tiles_.data()), cells_(map.cells_.span<u32>().data()) {}
    TileLock(const TileLock&) = delete;
    TileLock& operator=(const TileLock&) = delete;
    ~TileLock() { release(); }

    u32* hold(u32 cell) {
        std::atomic<u8>* tile = tiles_ + (cell >> tile_shift);
        if (tile != held_) {
            release();
            u8 state = 0;
            while ((state = tile->exchange(locked, std::memory_order_acquire)) == locked) std::this_thread::yield();
            held_ = tile;
            // Reading a fresh page before writing it would fault twice.
            if (state == untouched) std::atomic_ref(cells_[cell]).store(0, std::memory_order_relaxed);
        }
        return cells_ + cell;
    }

private:
    enum : u8 { untouched, locked, used };

    void release() {
        if (held_ != nullptr) held_->store(used, std::memory_order_release);
    }

    std::atomic<u8>* tiles_;
    u32* cells_;
    std::atomic<u8>* held_ = nullptr;
};

WriterMap::WriterMap(const Layout& layout, u32 smallest_store)
    : layout_(layout),
      cell_shift_(std::countr_zero(unit_bytes(layout) | smallest_store)),
      cells_((layout.bytes() >> cell_shift_) * sizeof(Writer)),
      tiles_((layout.bytes() >> cell_shift_ >> tile_shift) + 1) {}

void WriterMap::note(const Row<u32>& offsets, LaneMask lanes, u32 size, ThreadNumber lane_zero, bool atomic,
                     bool in_runs) {
    TileLock lock(*this);
    const u32 shift = cell_shift_, cells_per_lane = size >> shift, first_writer = lane_zero.value + 1;
    if (atomic) {
        if (!saw_atomic_.load(std::memory_order_relaxed)) saw_atomic_ = true;
        // Most atomics change nothing here, and reading alone keeps the cells in every core's cache.
        const std::span<u32> cells = cells_.span<u32>();
        for_each_lane(cells_per_lane == 1 ? lanes : 0, [&](u32 lane) {
            const u32 cell = std::atomic_ref(cells[offsets[lane] >> shift]).load(std::memory_order_relaxed);
            if (after_atomic(cell, first_writer + lane) == cell) lanes &= ~lane_bit[lane];
        });
    } else if (in_runs && cells_per_lane == 1) {
        for (u32 lane = 0; lane < warp_size; lane += run_lanes) {
            const u32 first = offsets[lane] >> shift;
            if (first >> tile_shift != (first + run_lanes - 1) >> tile_shift) continue;
            u32* cells = lock.hold(first);
            __builtin_prefetch(reinterpret_cast<const std::byte*>(cells) + prefetch_bytes);
            u32 before = 0;
            for (u32 i = 0; i < run_lanes; ++i) before |= cells[i];
            if (before != 0) continue;
            for (u32 i = 0; i < run_lanes; ++i) cells[i] = first_writer + lane + i;
            lanes &= ~(((1U << run_lanes) - 1) << lane);
        }
    }
    for_each_lane(lanes, [&](u32 lane) {
        for (u32 i = 0; i < cells_per_lane; ++i) {
            u32& cell = *lock.hold((offsets[lane] >> shift) + i);
            const u32 after = atomic ? after_atomic(cell, first_writer + lane) : after_store(cell, first_writer + lane);
            std::atomic_ref(cell).store(after, std::memory_order_relaxed);  // Other workers read it without the lock.
        }
    });
}

Bytes WriterMap::finish() {
    const std::span<Writer> cells = cells_.span<Writer>();
    if (saw_atomic_) {
        for (Writer& cell : cells) {
            if ((cell.bits & only_atomics_bit) != 0) cell.bits &= ~only_atomics_bit;
        }
    }
    const u64 elements = layout_.elements();
    if (cells.size() == elements) return std::move(cells_);

    Bytes bytes(elements * sizeof(Writer));
    const u32 cells_per_unit = unit_bytes(layout_) >> cell_shift_;
    for (const Writer* cell = cells.data(); cell != cells.data() + cells.size();) {  // Once for each plane.
        const bool first_plane = cell == cells.data();
        for (Writer& element : bytes.span<Writer>()) {
            Writer writer = first_plane ? Writer{} : element;
            for (u32 i = 0; i < cells_per_unit; ++i) writer = joined(writer, *cell++);
            element = writer;
        }
    }
    return bytes;
}

}  // namespace gridlens::emulator
