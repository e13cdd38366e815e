#include <algorithm>
#include <cmath>

#include "emulator/meter/meter.hpp"

// From the meters of a launch's workers to its LaunchWork.
namespace gridlens::emulator {

model::LaunchWork Meter::sum_of(std::span<Meter> meters) {
    for (Meter& meter : meters) {
        for (const AccessForm& form : meter.program_.accesses) {
            for (const std::unique_ptr<Shape>& shape : meter.site(form).shapes) {
                if (shape) meter.settle(form, *shape);
            }
        }
    }
    Meter& all = meters.front();
    for (Meter& other : meters.subspan(1)) all.absorb(other);
    model::LaunchWork work{all.counts_};
    all.add_stretches(work);
    all.add_sites(work);
    if (!all.atomic_turns_.empty()) work.busiest_atomic_turns = std::ranges::max(all.atomic_turns_);
    return work;
}

void Meter::absorb(Meter& other) {
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        runs_[i].warps += other.runs_[i].warps;
        runs_[i].lanes += other.runs_[i].lanes;
    }
    for (std::size_t i = 0; i < sites_.size(); ++i) {
        Site& site = sites_[i];
        const Site& more = other.sites_[i];
        site.allocation = std::max(site.allocation, more.allocation);
        site.traffic.add(more.traffic);
        site.misses += more.misses;
        site.l2_sectors += more.l2_sectors;
    }
    for (const auto count : {&Cost::asked_bytes, &Cost::l1_bytes, &Cost::shared_bytes, &Cost::shared_conflicts,
                             &Cost::atomics, &Cost::shared_atomics}) {
        counts_.*count += other.counts_.*count;
    }
    for (const auto counts : {&Meter::stored_bytes_, &Meter::atomic_turns_}) {
        std::vector<u64>&own = this->*counts, &more = other.*counts;
        own.resize(std::max(own.size(), more.size()));
        std::ranges::transform(more, own, own.begin(), std::plus());
    }
    footprint_.absorb(other.footprint_);
}

void Meter::add_stretches(model::LaunchWork& work) const {
    double issued = 0, lanes = 0;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        const model::Stretch& stretch = program_.stretches[i];
        const auto warps = static_cast<double>(runs_[i].warps);
        work.counts.flops += runs_[i].lanes * stretch.flops;
        work.counts.double_flops += runs_[i].lanes * stretch.double_flops;
        work.counts.tensor_flops += runs_[i].lanes * stretch.tensor_flops;
        issued += warps * stretch.pipes.issued;
        lanes += static_cast<double>(runs_[i].lanes) * stretch.pipes.issued;
        for (const auto& [number, line] : stretch.lines) {
            work.lines[number].pipes.add(line.pipes, warps);
            work.lines[number].cycles += line.cycles * warps;
        }
    }
    work.counts.warp_instructions = std::llround(issued);
    work.counts.active_lanes = issued > 0 ? lanes / issued : 0;
}

void Meter::add_sites(model::LaunchWork& work) {
    const std::vector<Footprint::DramBytes> dram = footprint_.dram_bytes(stored_bytes_);
    std::vector<u64> sectors(dram.size());
    for (const Site& site : sites_) sectors[site.allocation] += site.l2_sectors;
    for (const AccessForm& form : program_.accesses) {
        const Site& site = sites_[form.number];
        model::LineWork& line = work.lines[form.line];
        line.traffic.add(site.traffic);
        line.misses += static_cast<double>(site.misses);
        if (form.kind == Fault::Access::atomic)
            line.shared_atomic_passes += static_cast<double>(site.traffic.shared_passes);
        work.counts.shared_passes += site.traffic.shared_passes;
        if (site.l2_sectors == 0) continue;
        const Footprint::DramBytes& bytes = dram[site.allocation];
        line.dram_bytes += rates_.l2_bytes == 0 ? static_cast<double>(site.l2_sectors * sector_bytes)
                                                : (bytes.read + bytes.written + bytes.stalled) * site.l2_sectors /
                                                      sectors[site.allocation];
        work.counts.l2_bytes += site.l2_sectors * sector_bytes;
        if (form.kind != Fault::Access::store)
            work.l2_read_bytes += static_cast<double>(site.l2_sectors * sector_bytes);
    }
    for (const Footprint::DramBytes& bytes : dram) {
        work.counts.dram_bytes += std::llround(bytes.read + bytes.written);
        work.dram_read_bytes += bytes.read;
    }
    if (rates_.l2_bytes == 0) work.counts.dram_bytes = work.counts.l2_bytes;
}

}  // namespace gridlens::emulator
