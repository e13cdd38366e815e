#include "analysis/footprint.hpp"

#include <array>
#include <atomic>

#include "emulator/observer.hpp"

namespace gridlens::analysis {
namespace {

/// A bit for each byte and each kind of access. All workers share it.
class TouchedBytes final : public emulator::Observer {
public:
    explicit TouchedBytes(const Job& job) {
        for (const Allocation& allocation : job.allocations) {
            for (Bytes& bits : bits_.emplace_back())
                bits = Bytes(round_up<std::uint64_t>(allocation.layout.bytes(), 64) / 8);
        }
    }

    void access(const emulator::MemoryAccess& access) override {
        if (access.space == ptx::Space::shared) return;
        const std::span words =
            bits_[access.allocation].at(static_cast<std::size_t>(access.kind)).span<std::uint64_t>();
        std::uint32_t word = 0;
        std::uint64_t bits = 0;
        const auto flush = [&] {
            const std::atomic_ref cell(words[word]);
            if ((bits & ~cell.load(std::memory_order_relaxed)) != 0) cell.fetch_or(bits, std::memory_order_relaxed);
            bits = 0;
        };
        for_each_lane(access.step.active, [&](std::uint32_t lane) {
            if (access.offsets[lane] / 64 != word) flush();
            word = access.offsets[lane] / 64;
            bits |= ((std::uint64_t{1} << access.size) - 1) << access.offsets[lane] % 64;
        });
        flush();
    }

    [[nodiscard]] ByteRanges ranges(std::size_t allocation, Fault::Access kind) const {
        ByteRanges found;
        std::uint64_t first = 0;
        for (const std::uint64_t word : bits_[allocation].at(static_cast<std::size_t>(kind)).span<std::uint64_t>()) {
            for (int bit = std::countr_zero(word); bit < 64;) {
                const int end = bit + std::countr_one(word >> bit);
                append(found, {first + bit, first + end});
                bit = end < 64 ? end + std::countr_zero(word >> end) : end;
            }
            first += 64;
        }
        return found;
    }

private:
    std::vector<std::array<Bytes, 3>> bits_;
};

}  // namespace

std::optional<std::vector<Footprint>> footprints_of(const Job& job, const Device& device,
                                                    std::chrono::duration<double> budget, Progress& progress) try {
    TouchedBytes touched(job);
    const emulator::ObservedRun run = emulator::run_observed(
        job, device, {.budget = budget}, [&](std::uint32_t) -> emulator::Observer& { return touched; }, progress);
    if (run.blocks_done < job.launch.blocks()) return std::nullopt;
    std::vector<Footprint> footprints(job.allocations.size());
    for (std::size_t i = 0; i < footprints.size(); ++i) {
        footprints[i] = {touched.ranges(i, Fault::Access::load),
                         without(touched.ranges(i, Fault::Access::atomic), touched.ranges(i, Fault::Access::store))};
    }
    return footprints;
} catch (const Error&) {
    return std::nullopt;
}

ByteRanges written_bytes(const CapturedBuffer& buffer) {
    const Layout& layout = buffer.layout;
    if (buffer.writes.written == 0) return {};
    if (buffer.writes.written == layout.elements()) return {{0, layout.bytes()}};
    const std::span<const Writer> writers = buffer.writers.all();
    ByteRanges written;
    for (std::uint32_t plane = 0; plane < (layout.planar ? layout.channels : 1); ++plane) {
        for (auto first = writers.begin(), end = first; end != writers.end();) {
            first = std::find_if(end, writers.end(), std::mem_fn(&Writer::written));
            end = std::find_if_not(first, writers.end(), std::mem_fn(&Writer::written));
            append(written,
                   {layout.offset_of(first - writers.begin(), plane), layout.offset_of(end - writers.begin(), plane)});
        }
    }
    return written;
}

}  // namespace gridlens::analysis
