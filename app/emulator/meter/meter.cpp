#include "emulator/meter/meter.hpp"

#include <algorithm>

#include "emulator/machine/simd.hpp"

namespace gridlens::emulator {
namespace {

using ptx::Space;

constexpr u32 atomic_places = 4096, atomic_place_bytes = 512;

u32 lines_per_warp(const Job& job, const model::Timing& timing) {
    const Device& device = timing.device();
    const u32 blocks = timing.resident_blocks();
    // From 7.0 on, shared memory is a part of L1.
    const double shared = device.major < 7 ? 0 : job.kernel.resources.shared_bytes + job.launch.shared_bytes;
    const double bytes = std::max(device.rates.l1_bytes - shared * blocks, device.rates.l1_bytes / 16);
    return std::min(ceil_div(static_cast<u32>(bytes) / line_bytes, blocks * job.launch.warps_per_block()), 1U << 15);
}

}  // namespace

Meter::Meter(const Job& job, const Program& program, const model::Timing& timing)
    : program_(program),
      rates_(timing.device().rates),
      blocks_at_once_(timing.device().sms * timing.resident_blocks()),
      miss_cycles_(std::max<u64>(timing.cycles_lasting(rates_.l2_latency_ns), model::l1_latency) - model::l1_latency),
      runs_(program.stretches.size()),
      sites_(program.accesses.size()),
      stored_bytes_(job.allocations.size() + 1),
      l1_(lines_per_warp(job, timing)),
      footprint_(job, timing.device()) {}

void Meter::settle(const AccessForm& form, Shape& shape) {
    const u64 repeats = std::exchange(shape.repeats, 0), lanes = repeats * std::popcount(shape.lanes);
    if (form.kind == Fault::Access::atomic) counts_.atomics += lanes;
    if (shape.space == Space::global) counts_.asked_bytes += lanes * form.size;
    if (shape.space != Space::shared) return;
    if (form.kind == Fault::Access::atomic) counts_.shared_atomics += lanes;
    counts_.shared_bytes += lanes * form.size;
    counts_.shared_conflicts += repeats * (shape.passes.cost - shape.passes.fewest);
    site(form).traffic.shared_passes += repeats * shape.passes.cost;
}

Shape& Meter::learn(const AccessForm& form, const Row<u32>& offsets, LaneMask lanes, Space space, LaneMask known) {
    Site& at = site(form);
    const u32 place = known != 0 ? first_lane(known) : at.shapes_learnt++ % warp_size;
    if (!at.shapes[place]) at.shapes[place] = std::make_unique<Shape>();
    Shape& shape = *at.shapes[place];
    settle(form, shape);
    widely([&] {
        shape.learn(form, offsets, lanes, space);
        at.signatures[place] = shape.signature = signature_of(offsets, lanes);
    });
    return shape;
}

void Meter::count_further(const Access& access) {
    widely([&] { follow(access); });
}

[[gnu::always_inline]] inline void Meter::follow(const Access& access) {
    const AccessForm& form = access.form;
    const Shape& shape = access.shape;
    const Space space = shape.space;
    model::Traffic traffic;
    if (space == Space::global) {
        traffic = write(access);
    } else if (space == Space::shared) {
        constexpr u32 retry_cycles = 60;
        access.tally.work.traffic.shared_passes += shape.passes.cost;
        if (form.plan.is_real) access.warp.chain.cycles += u64{retry_cycles} * shape.most_at_one;
    } else if (shape.places > 1) {
        traffic.l1_passes = shape.places;  // Constant memory serves one address at a time.
    }
    access.site.traffic.add(traffic);
    access.tally.work.traffic.add(traffic);
}

[[gnu::always_inline]] inline model::Traffic Meter::write(const Access& access) {
    const bool is_atomic = access.form.kind == Fault::Access::atomic;
    const u32 allocation = access.site.allocation;
    L2Visit l2;
    access.shape.for_each_line(access.origin, [&](u32 number, u32 sectors) {
        reach_l2(access, l2, {allocation, number}, sectors, is_atomic ? 17 : 16);
    });
    access.site.l2_sectors += l2.sectors;
    counts_.l1_bytes += u64{l2.sectors} * sector_bytes;
    stored_bytes_[allocation] += u64{access.form.size} * std::popcount(access.shape.lanes);
    if (is_atomic) wait_for_miss(access);
    return {.l1_passes = l2.time, .l2_writes = l2.time, .atomic_turns = is_atomic ? queue_atomics(access) : 0};
}

/// L2 updates the words of a sector together, and lanes with the same word in turn.
[[gnu::always_inline]] inline u64 Meter::queue_atomics(const Access& access) {
    const model::AccessPlan& plan = access.form.plan;
    LaneMask lanes = access.shape.lanes;
    if (plan.is_pooled) lanes = lane_bit[first_lane(lanes)];
    LaneWords offsets;
    for (u32 lane = 0; lane < warp_size; ++lane) offsets[lane] = access.origin + access.shape.steps[lane];
    LaneWords turns = repeats_below(offsets, lanes);
    for (u32 lane = 0; lane < warp_size; ++lane)
        turns[lane] = offsets[lane] / sector_bytes * warp_size + turns[lane] % warp_size;
    const LaneWords sharing = repeats_below(turns, lanes);
    lanes &= lanes_where([&](u32 lane) { return sharing[lane] == 0; });

    // The adder for floats takes longer, but works on several sectors at once.
    const int sectors = std::popcount(lanes & lanes_where([&](u32 lane) { return turns[lane] % warp_size == 0; }));
    const double slower = plan.is_real ? rates_.float_atomic_ns / rates_.atomic_ns / sectors : 1;
    const auto each = static_cast<u64>(std::lround(model::turns_per_atomic * std::max(slower, 1.0)));
    atomic_turns_.resize(atomic_places);
    for_each_lane(lanes, [&](u32 lane) {
        atomic_turns_[(offsets[lane] / atomic_place_bytes + access.site.allocation * 97) % atomic_places] += each;
    });
    return each * std::popcount(lanes);
}

void Meter::end_block(BlockTally& tally) {
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        runs_[i].warps += tally.runs[i].warps;
        runs_[i].lanes += tally.runs[i].lanes;
    }
    const u32 wave = tally.block.value / blocks_at_once_;
    for (Footprint::Sample& sample : tally.samples) {
        sample.when = static_cast<float>(wave) + sample.when / static_cast<float>(tally.work.chain.cycles + 1);
        footprint_.add(sample);
    }
}

}  // namespace gridlens::emulator
