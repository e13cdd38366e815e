#pragma once

#include <vector>

#include "emulator/machine/lanes.hpp"
#include "engine/job.hpp"
#include "model/access_cost.hpp"

namespace gridlens::emulator {

/// A line of 128 bytes: its allocation's place in the job, or one past them for the heap, and its number in that.
struct MemoryLine {
    u32 allocation, number;

    [[nodiscard]] u64 key() const { return u64{allocation} << 25 | number; }
};

/// Which sectors have reached L2, and from that what DRAM had to move.
class Footprint {
public:
    /// One use of a line that is being followed through L2.
    struct Sample {
        MemoryLine line;
        float when;  ///< In waves of blocks; until its block has ended, in cycles.
        u32 sectors;
    };
    struct DramBytes {
        double read = 0, written = 0;
        double stalled = 0;  ///< The time that is lost besides, as the bytes that it could have moved.
    };

    Footprint(const Job& job, const Device& device);

    /// A byte for each of the allocation's lines, of which those with these offsets may be marked: the sectors that
    /// were read in its low half, and those that were written in its high half.
    [[nodiscard]] u8* marks_for(u32 allocation, u32 lowest, u32 highest) {
        Marks& marks = marks_[allocation];
        if (marks.lines.size() == 0) marks.lines = Bytes(marks.size);
        if (lowest / line_bytes < marks.first) marks.first = lowest / line_bytes;
        if (highest / line_bytes > marks.last) marks.last = highest / line_bytes;
        return marks.lines.span<u8>().data();
    }
    /// One line in so many is followed, and only where the data may not fit in L2.
    [[nodiscard]] bool follows(MemoryLine line) const {
        return may_overflow_ && mixed(line.key()) % lines_per_sample == 0;
    }
    void add(const Sample& sample) { samples_.push_back(sample); }
    void absorb(Footprint& other);
    [[nodiscard]] u64 marks_made();

    /// By allocation. `stored_bytes` are those that threads wrote to each.
    [[nodiscard]] std::vector<DramBytes> dram_bytes(std::span<const u64> stored_bytes);

private:
    static constexpr u32 lines_per_sample = 128;

    struct Marks {
        u32 size = 0, first = UINT32_MAX, last = 0;
        Bytes lines;

        /// The eights of lines that hold all the marks.
        [[nodiscard]] std::span<u64> touched();
    };

    [[nodiscard]] static u32 mixed(u64 key) { return key * 0x9e37'79b9'7f4a'7c15 >> 57; }
    void add_refetches(std::vector<DramBytes>& bytes);

    std::vector<Marks> marks_;
    std::vector<Sample> samples_;
    std::size_t samples_in_l2_;
    bool may_overflow_;
};

}  // namespace gridlens::emulator
