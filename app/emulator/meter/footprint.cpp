#include "emulator/meter/footprint.hpp"

#include <algorithm>
#include <list>
#include <unordered_map>

#include "model/access_cost.hpp"

namespace gridlens::emulator {
namespace {

/// DRAM is read two sectors at a time.
constexpr u32 burst_bytes = 2 * sector_bytes;
constexpr u64 read_bits = 0x0f0f'0f0f'0f0f'0f0f;

/// A bit for each burst with any of these sectors.
u64 bursts_of(u64 sectors) { return (sectors | sectors >> 1) & 0x5555'5555'5555'5555; }

}  // namespace

Footprint::Footprint(const Job& job, const Device& device)
    : samples_in_l2_(static_cast<std::size_t>(device.rates.l2_bytes) / line_bytes / lines_per_sample) {
    const auto add_marks = [&](u64 bytes) {
        marks_.push_back({static_cast<u32>(round_up<u64>(bytes / line_bytes + 1, sizeof(u64)))});
    };
    u64 all_bytes = 0;
    for (const Allocation& allocation : job.allocations) {
        add_marks(allocation.layout.bytes());
        all_bytes += allocation.layout.bytes();
    }
    add_marks(job.heap.capacity);
    may_overflow_ = static_cast<double>(all_bytes) > device.rates.l2_bytes;
}

std::span<u64> Footprint::Marks::touched() {
    if (first > last) return {};
    return lines.span<u64>().subspan(first / 8, last / 8 - first / 8 + 1);
}

u64 Footprint::marks_made() {
    u64 made = 0;
    for (Marks& marks : marks_) {
        for (const u64 lines : marks.touched()) made += std::popcount(lines);
    }
    return made;
}

void Footprint::absorb(Footprint& other) {
    samples_.insert(samples_.end(), other.samples_.begin(), other.samples_.end());
    for (std::size_t i = 0; i < marks_.size(); ++i) {
        Marks &own = marks_[i], more = std::move(other.marks_[i]);
        if (own.lines.size() == 0) std::swap(own, more);
        std::size_t at = more.first / 8;
        for (const u64 eight : more.touched()) own.lines.span<u64>()[at++] |= eight;
        own.first = std::min(own.first, more.first);
        own.last = std::max(own.last, more.last);
    }
}

std::vector<Footprint::DramBytes> Footprint::dram_bytes(std::span<const u64> stored_bytes) {
    std::vector<DramBytes> bytes;
    for (std::size_t i = 0; i < marks_.size(); ++i) {
        double read = 0, written = 0, unread = 0, stalled = 0;
        for (const u64 eight : marks_[i].touched()) {
            const u64 fetched = bursts_of(eight & read_bits), dirty = eight >> 4 & read_bits;
            read += std::popcount(fetched) * burst_bytes;
            if (dirty == 0) continue;
            const u64 bursts = bursts_of(dirty), lines = (bursts | bursts >> 2) & 0x0101'0101'0101'0101;
            written += std::popcount(dirty) * sector_bytes;
            unread += std::popcount(bursts & ~fetched) * burst_bytes;
            stalled += (2 * std::popcount(lines) - std::popcount(bursts)) * burst_bytes +
                       (2 * std::popcount(bursts) - std::popcount(dirty)) * sector_bytes;
        }
        // The rest of a sector that is written in part must be read first. That takes as long as for its whole line.
        const double gaps =
            written > 0 ? std::clamp(2 - 2 * static_cast<double>(stored_bytes[i]) / written, 0.0, 1.0) : 0;
        bytes.push_back({read + gaps * unread, written, gaps * stalled});
    }
    add_refetches(bytes);
    return bytes;
}

/// Plays the samples through a cache of their share of L2, which drops the line unused for longest.
void Footprint::add_refetches(std::vector<DramBytes>& bytes) {
    std::ranges::sort(samples_, {}, [](const Sample& s) { return std::tuple(s.when, s.line.key(), s.sectors); });
    struct Fate {
        std::optional<std::list<u64>::iterator> place;
        u64 seen = 0, held = 0;  ///< Bursts.
    };
    std::unordered_map<u64, Fate> fates;
    std::list<u64> recent;
    for (const Sample& sample : samples_) {
        Fate& fate = fates[sample.line.key()];
        const u64 wanted = bursts_of(sample.sectors);
        bytes[sample.line.allocation].read +=
            std::popcount(wanted & fate.seen & ~fate.held) * burst_bytes * lines_per_sample;
        fate.seen |= wanted;
        fate.held |= wanted;
        if (fate.place) recent.erase(*fate.place);
        fate.place = recent.insert(recent.begin(), sample.line.key());
        if (recent.size() <= samples_in_l2_) continue;
        Fate& dropped = fates[recent.back()];
        dropped = {.seen = dropped.seen};
        recent.pop_back();
    }
}

}  // namespace gridlens::emulator
