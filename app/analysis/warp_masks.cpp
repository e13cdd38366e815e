#include "analysis/warp_masks.hpp"

#include <fmt/format.h>

#include "analysis/trial.hpp"
#include "engine/wording.hpp"

namespace gridlens::analysis {
namespace {

/// What a block writes to global memory, when the shuffles of one line get a certain value from absent lanes.
class Effects final : public emulator::Observer {
public:
    struct Write {
        std::uint32_t allocation = 0, offset = 0;
        std::size_t value = 0;

        bool operator==(const Write&) const = default;
    };

    Effects(int line, std::uint32_t value) : line_(line), value_(value) {}

    std::uint32_t absent_value(const WarpStep& step) override { return step.line == line_ ? value_ : 0; }
    void access(const MemoryAccess& access) override {
        if (access.kind == Fault::Access::load || access.space == ptx::Space::shared || writes.size() > 1U << 20)
            return;
        for_each_lane(access.step.active, [&](std::uint32_t lane) {
            const std::string_view bytes(reinterpret_cast<const char*>(access.stored(lane).data()), access.size);
            writes.push_back({access.allocation, access.offsets[lane], std::hash<std::string_view>()(bytes)});
        });
    }

    std::vector<Write> writes;

private:
    int line_;
    std::uint32_t value_;
};

/// Where the value shows: at no place if only in what is printed or in a fault. Empty if it does not.
std::optional<Place> use_of_absent(const Job& job, const Device& device, const Places& places, int line,
                                   BlockNumber block, Progress& progress) {
    Effects plain(line, 0);
    const emulator::ObservedRun before = run_trial(job, device, {block}, plain, progress);
    if (before.blocks_done == 0) return std::nullopt;
    // As integers and as floats, the first is very large and the second very small, so a maximum or a minimum shows
    // one.
    for (const std::uint32_t value : {0x7e7e7e7fU, 0xfe7e7e7eU}) {
        Effects changed(line, value);
        const emulator::ObservedRun after = run_trial(job, device, {block}, changed, progress);
        const auto [own, other] = std::ranges::mismatch(plain.writes, changed.writes);
        if (own != plain.writes.end() || other != changed.writes.end()) {
            const Effects::Write& write = own != plain.writes.end() ? *own : *other;
            return places.at(ptx::Space::global, write.allocation, write.offset, 1);
        }
        if (after.printf_text != before.printf_text || after.faults.size() != before.faults.size()) return Place{};
    }
    return std::nullopt;
}

}  // namespace

void WarpMasks::outside_mask(const WarpStep& step, LaneMask members) {
    const auto describe = [&] {
        const ThreadNumber thread = first_of(step.warp, step.active);
        Finding finding = finding_at(FindingKind::bad_mask, step.line, job().launch, thread);
        finding.message = fmt::format(
            "{} is lane {} of its warp, but calls a _sync intrinsic with the mask {:#010x}, which leaves that lane "
            "out. What happens then is undefined. Name every lane that makes the call, as 0xffffffff does for a whole "
            "warp, or let only the lanes of the mask make it.",
            thread_words(job().launch, thread, true), std::countr_zero(step.active), members);
        return finding;
    };
    log({FindingKind::bad_mask, step.line}, describe, std::popcount(step.active));
}

void WarpMasks::Absence::add(const Absence& more) {
    *this = count == 0 ? more : Absence{std::min(first, more.first), std::max(last, more.last), count + more.count};
}

std::uint32_t WarpMasks::absent_value(const WarpStep& step) {
    const ThreadNumber thread = first_of(step.warp, step.active);
    absences_[step.line].add({thread, thread, static_cast<std::uint64_t>(std::popcount(step.active))});
    return 0;
}

void WarpMasks::absorb(const WarpMasks& other) {
    Check::absorb(other);
    for (const auto& [line, absence] : other.absences_) absences_[line].add(absence);
}

void WarpMasks::try_absent_lanes(const Device& device, const Places& places, Analysis& analysis,
                                 Progress& progress) const {
    const Launch& launch = job().launch;
    for (const auto& [line, absence] : absences_) {
        const auto explains = [&](const Finding& each) {
            return each.kind == FindingKind::bad_mask && each.line == line;
        };
        if (std::ranges::any_of(analysis.findings, explains)) continue;
        for (const ThreadNumber thread : std::set{absence.first, absence.last}) {
            const auto place = use_of_absent(job(), device, places, line, launch.block_of(thread), progress);
            if (!place) continue;
            Finding finding = places.finding(
                FindingKind::absent_lane, line, thread, *place,
                fmt::format("shuffles from a lane that takes no part, having exited, never started or been left out of "
                            "the mask. A GPU gives any value then, and such a value changes {}. Keep the whole warp in "
                            "the shuffle, with a neutral value such as 0 past the edge of the data, or use the result "
                            "only where its lane took part.",
                            place->words.empty() ? "what the block does" : place->words));
            if (place->words.empty()) finding.element.reset();
            finding.count = absence.count;
            analysis.findings.push_back(std::move(finding));
            break;
        }
    }
}

}  // namespace gridlens::analysis
