#pragma once

#include "emulator/meter/l1_cache.hpp"
#include "emulator/meter/shape.hpp"
#include "model/cost.hpp"

namespace gridlens::emulator {

/// What a Meter has counted of one running block.
struct BlockTally {
    BlockNumber block;
    std::vector<StretchRuns> runs;  ///< As Program::stretches.
    model::BlockWork work;
    std::vector<Footprint::Sample> samples;
};

/// One load, store or atomic of the program, as one worker has seen it.
struct Site {
    /// The region of its last access, if that was a buffer or shared memory. Its bytes are `start` to `end` of that
    /// memory, whose own first byte has the address `base`.
    u64 base = 0;
    u32 start = 0, end = 0;
    GlobalBuffer* buffer = nullptr;
    ptx::Space space = ptx::Space::generic;

    std::array<Shape*, warp_size> last_shape{};  ///< By warp.
    Shape* latest_shape = nullptr;
    model::Traffic traffic;
    u64 misses = 0, l2_sectors = 0;
    u32 allocation = 0;  ///< The last that it reached in global memory.

    u32 shapes_learnt = 0;
    Row<u32> signatures{};
    std::array<std::unique_ptr<Shape>, warp_size> shapes;
};

/// Counts what one worker's blocks do, for the time model. The sums do not depend on which worker ran which block.
class alignas(64) Meter {
public:
    Meter(const Job& job, const Program& program, const model::Timing& timing);

    [[nodiscard]] Site* sites() { return sites_.data(); }
    [[nodiscard]] Site& site(const AccessForm& form) { return sites_[form.number]; }

    /// The site's shape for these lanes, from among its last few or learnt now.
    [[nodiscard]] Shape& shape_of(const AccessForm& form, const Warp& warp, const Row<u32>& offsets, LaneMask lanes,
                                  ptx::Space space) {
        Site& at = site(form);
        const u32 signature = signature_of(offsets, lanes);
        const LaneMask known = lanes_where([&](u32 i) { return at.signatures[i] == signature; });
        Shape* shape = known != 0 ? at.shapes[first_lane(known)].get() : nullptr;
        if (shape == nullptr || shape->lanes != lanes || shape->space != space || !shape->fits(offsets.data()))
            shape = &learn(form, offsets, lanes, space, known);
        return *(at.latest_shape = at.last_shape[warp.index()] = shape);
    }

    /// One load or store in shared memory.
    static void count_shared(BlockTally& tally, Shape& shape) {
        ++shape.repeats;
        tally.work.traffic.shared_passes += shape.passes.cost;
    }

    /// One access, whose first lane is at `origin` in its memory.
    void count(const AccessForm& form, Warp& warp, BlockTally& tally, Site& at, Shape& shape, u32 origin) {
        if (shape.space == ptx::Space::shared && form.kind != Fault::Access::atomic) return count_shared(tally, shape);
        ++shape.repeats;
        if (shape.space == ptx::Space::global && form.kind == Fault::Access::load) {
            load({form, warp, tally, at, shape, origin});
        } else {
            count_further({form, warp, tally, at, shape, origin});
        }
    }

    /// The lanes' words at one local address lie side by side in a line. They stay in L1, but stores go on to L2.
    void count_local(const AccessForm& form, BlockTally& tally, const Row<u32>& offsets, LaneMask lanes) {
        u32 seen = 0;  // Addresses that are 32 words apart are taken for one.
        for (u32 lane = 0; lane < warp_size; ++lane) seen |= (lanes >> lane & 1) << (offsets[lane] / bank_bytes % 32);
        const u32 lines = std::popcount(seen), words = ceil_div(form.size, bank_bytes);
        const u32 writes = form.kind == Fault::Access::load ? 0 : std::max(2 * lines, line_bytes / sector_bytes);
        const model::Traffic traffic{.l1_passes = u64{words} * ceil_div(lines, tags_per_pass),
                                     .l2_writes = u64{words} * writes};
        site(form).traffic.add(traffic);
        tally.work.traffic.add(traffic);
    }

    void end_block(BlockTally& tally);
    [[nodiscard]] u64 sectors_reached() { return footprint_.marks_made(); }

    /// Uses the meters up.
    [[nodiscard]] static model::LaunchWork sum_of(std::span<Meter> meters);

private:
    struct Access {
        const AccessForm& form;
        Warp& warp;
        BlockTally& tally;
        Site& site;
        const Shape& shape;
        u32 origin;
    };
    /// A load that left all its sectors in L1.
    struct Recent {
        u64 who = 0, where = 0;
        u32 sectors = 0, passes = 0;
    };

    static constexpr u32 tags_per_pass = 4;

    void settle(const AccessForm& form, Shape& shape);
    /// In the place of the shape with the same signature, which `known` marks, or else of the oldest.
    [[nodiscard]] Shape& learn(const AccessForm& form, const Row<u32>& offsets, LaneMask lanes, ptx::Space space,
                               LaneMask known);
    void count_further(const Access& access);
    void load(const Access& access);
    void follow(const Access& access);
    [[nodiscard]] model::Traffic write(const Access& access);
    [[nodiscard]] u64 queue_atomics(const Access& access);
    /// Sums up the lines of one access that go to L2.
    struct L2Visit {
        u8* marks = nullptr;
        u32 sectors = 0, time = 0;  ///< The second is in sectors too.
    };
    /// `as` is 1 for a read, 16 for a write, and their sum for both.
    void reach_l2(const Access& access, L2Visit& visit, MemoryLine line, u32 sectors, u32 as);
    void wait_for_miss(const Access& access) const;
    void absorb(Meter& other);
    void add_stretches(model::LaunchWork& work) const;
    void add_sites(model::LaunchWork& work);

    const Program& program_;
    const Rates& rates_;
    u32 blocks_at_once_, miss_cycles_;
    std::vector<StretchRuns> runs_;  ///< As Program::stretches.
    std::vector<Site> sites_;        ///< As Program::accesses.
    Cost counts_;
    std::vector<u64> stored_bytes_;  ///< By allocation.
    /// By 512 bytes of memory, which is about what one unit of L2 serves; pieces far apart may share a count.
    std::vector<u64> atomic_turns_;
    std::array<Recent, 4> recent_;  ///< By allocation.
    L1Cache l1_;
    Footprint footprint_;
};

// These are a part of every global load, so they are compiled into its handler.

inline void Meter::reach_l2(const Access& access, L2Visit& visit, MemoryLine line, u32 sectors, u32 as) {
    if (visit.marks == nullptr)
        visit.marks = footprint_.marks_for(line.allocation, access.origin - access.shape.below,
                                           access.origin + access.shape.above);
    visit.marks[line.number] |= sectors * as;
    if (footprint_.follows(line))
        access.tally.samples.push_back({line, static_cast<float>(access.warp.chain.cycles), sectors});
    visit.sectors += std::popcount(sectors);
    visit.time += std::max(std::popcount(sectors), 2);
}

inline void Meter::wait_for_miss(const Access& access) const {
    Warp& warp = access.warp;
    const u64 round = u64{1} << access.form.plan.round;
    if (!access.form.plan.is_awaited || (warp.rounds_waited & round) != 0) return;
    warp.rounds_waited |= round;
    warp.chain.cycles += miss_cycles_;
    ++warp.chain.misses;
    ++access.site.misses;
}

inline void Meter::load(const Access& access) {
    Warp& warp = access.warp;
    const Shape& shape = access.shape;
    const model::AccessPlan& plan = access.form.plan;
    const BlockNumber block = access.tally.block;
    const u32 allocation = access.site.allocation;
    // A warp that walks along rows asks for the same sectors several times running.
    Recent& recent = recent_[allocation % recent_.size()];
    const u64 who = (block.value + u64{1}) << 32 | allocation << 5 | warp.index();
    const u64 where = u64{shape.signature} << 32 | (shape.is_sectorwise ? access.origin / sector_bytes : access.origin);
    L2Visit l2;
    if (recent.where != where || recent.who != who || plan.skips_l1 || rates_.l1_bytes == 0) {
        const u64 ready = warp.chain.cycles + ((warp.rounds_waited >> plan.round & 1) != 0 ? 0 : miss_cycles_);
        u32 lines = 0, sectors = 0;
        bool waits = false;
        shape.for_each_line(access.origin, [&](u32 number, u32 wanted) {
            const MemoryLine line{allocation, number};
            const L1Cache::Answer answer =
                plan.skips_l1 ? L1Cache::Answer{wanted, true} : l1_.fetch(block, warp, line, wanted, ready);
            ++lines;
            sectors += std::popcount(wanted);
            waits |= answer.is_late || answer.missing != 0;
            if (answer.missing != 0) reach_l2(access, l2, line, answer.missing, 1);
        });
        if (waits) wait_for_miss(access);
        recent = {who, where, sectors, ceil_div(lines, tags_per_pass)};
    }
    counts_.l1_bytes += u64{recent.sectors} * sector_bytes;
    // An SM takes in two sectors a cycle, and sends out one.
    const u32 passes = std::max({shape.passes.cost, recent.passes, l2.time / 2});
    access.site.traffic.l1_passes += passes;
    access.tally.work.traffic.l1_passes += passes;
    if (l2.time == 0) return;
    access.site.l2_sectors += l2.sectors;
    access.site.traffic.l2_reads += l2.time;
    access.tally.work.traffic.l2_reads += l2.time;
}

}  // namespace gridlens::emulator
