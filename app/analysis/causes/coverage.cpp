#include "analysis/causes/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <unordered_set>

#include "analysis/causes/index_slips.hpp"
#include "analysis/check.hpp"
#include "analysis/trial.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ptx/usage.hpp"

namespace gridlens::analysis {
namespace {

constexpr std::array sizes{&Dim3::x, &Dim3::y, &Dim3::z};
constexpr std::array coordinates{&Index3::x, &Index3::y, &Index3::z};

/// A block outside the launched grid that wrote an element which the launch did not.
struct Gain {
    Index3 block, thread;
    int line = 0;
    const CapturedBuffer* buffer = nullptr;
    std::uint64_t element = 0;
};

bool is_partly_written(const CapturedBuffer& buffer, const Job& job) {
    return buffer.writes.written > 0 && buffer.writes.written < buffer.layout.elements() &&
           !job.allocation_near(buffer.address)->in_parts;
}

/// Give it a block inside the grid first, to learn what has been read already.
class GainFinder : public emulator::Observer {
public:
    GainFinder(const Capture& capture, const Job& job, bool needs_input)
        : capture_(capture), job_(job), needs_input_(needs_input) {}

    void block_begin(BlockNumber block, std::span<const std::byte> /*shared*/) override {
        block_ = job_.launch.grid.position(block.value);
        const Dim3 grid = capture_.launch.grid;
        inside_ = block_.x < grid.x && block_.y < grid.y && block_.z < grid.z;
        gain_.reset();
        gained_.clear();
        read_more_ = false;
    }

    void access(const MemoryAccess& access) override {
        if (access.space != ptx::Space::global) return;
        const CapturedBuffer* buffer = capture_.find_buffer(job_.allocations[access.allocation].name);
        if (!buffer || access.kind == Fault::Access::atomic) return;
        for_each_lane(access.step.active, [&](std::uint32_t lane) {
            const std::uint64_t element = buffer->layout.element_at(access.offsets[lane]);
            if (access.kind == Fault::Access::load) {
                const std::uint64_t place = std::uint64_t{access.allocation} << 32 | element;
                if (inside_) read_inside_.insert(place);
                read_more_ = read_more_ || !read_inside_.contains(place);
            } else if (is_partly_written(*buffer, job_) && !buffer->writers.all()[element].written() &&
                       gained_.size() <= few) {
                gained_.insert(element);
                if (gain_) return;
                gain_ = {block_, job_.launch.block.position(access.step.warp * warp_size + lane), access.step.line,
                         buffer, element};
            }
        });
    }

    /// A block of a reduction or a scan writes its result or two even where no input is left for it; that is no gain.
    void block_end(bool finished) override {
        if (!finished || !gain_) return;
        const bool data_is_covered = std::ranges::any_of(capture_.buffers, [&](const CapturedBuffer& other) {
            return other.writes.written == other.layout.elements() &&
                   other.writes.written > gain_->buffer->writes.written;
        });
        if (gained_.size() > few || (!data_is_covered && (read_more_ || !needs_input_))) gains_.push_back(*gain_);
    }

    [[nodiscard]] const std::vector<Gain>& gains() const { return gains_; }

private:
    static constexpr std::size_t few = 2;

    const Capture& capture_;
    const Job& job_;
    bool needs_input_, inside_ = false, read_more_ = false;
    Index3 block_;
    std::set<std::uint64_t> gained_;
    std::unordered_set<std::uint64_t> read_inside_;
    std::optional<Gain> gain_;
    std::vector<Gain> gains_;
};

class Trials {
public:
    Trials(const Capture& capture, const Job& job, Progress& progress)
        : capture_(capture), job_(job), usage_(ptx::usage_of(*job.module, job.entry())), progress_(progress) {}

    [[nodiscard]] int axes() const { return usage_.rank; }

    /// Tries a sample of the blocks that one more along the axis would add.
    [[nodiscard]] std::optional<Gain> first_gain(int axis) const {
        Dim3 face = job_.launch.grid;
        const std::uint32_t edge = std::exchange(face.*sizes[axis], 1);
        std::vector<Index3> blocks;
        for (std::uint64_t i = 0; i < face.count(); i += ceil_div<std::uint64_t>(face.count(), 64)) {
            blocks.push_back(face.position(i));
            blocks.back().*coordinates[axis] = edge;
        }
        const auto gains = run(axis, edge + 1, blocks);
        return gains.empty() ? std::nullopt : std::optional(gains.front());
    }

    /// How many blocks the axis needs: up to the first that gains nothing. Empty if there is no such.
    [[nodiscard]] std::optional<std::uint32_t> needed(int axis, const Gain& gain) const {
        const auto most = static_cast<std::uint32_t>(std::min(gain.buffer->layout.elements() + 2, room(axis)));
        std::uint32_t gains = gain.block.*coordinates[axis], fails = most;
        // Ever longer steps at first, since far past a row's end an unguarded thread gains in the next row.
        for (bool doubling = true; gains + 1 < fails; doubling = false) {
            std::vector<Index3> blocks;
            const std::uint32_t step = ceil_div(fails - gains, 16U);
            for (std::uint32_t ahead = doubling ? 1 : step; gains + ahead < fails; ahead += doubling ? ahead : step)
                blocks.emplace_back(gain.block).*coordinates[axis] = gains + ahead;
            const std::vector<Gain> found = run(axis, fails, blocks);
            const auto [first_failing, unused] = std::ranges::mismatch(blocks, found, {}, {}, &Gain::block);
            if (first_failing != blocks.begin()) gains = first_failing[-1].*coordinates[axis];
            if (first_failing != blocks.end()) fails = (*first_failing).*coordinates[axis];
        }
        return fails < most ? std::optional(fails) : std::nullopt;
    }

private:
    [[nodiscard]] std::uint64_t room(int axis) const {
        return limits::threads / (job_.launch.threads() / job_.launch.grid.*sizes[axis]);
    }

    [[nodiscard]] std::vector<Gain> run(int axis, std::uint32_t size, const std::vector<Index3>& blocks) const {
        // Blocks that wait for each other cannot be tried one by one.
        if (blocks.empty() || size > room(axis) || job_.launch.cooperative || job_.launch.has_clusters()) return {};
        Job trial = job_;
        trial.launch.grid.*sizes[axis] = size;
        Index3 last = blocks.front();
        last.*coordinates[axis] = job_.launch.grid.*sizes[axis] - 1;
        std::vector<BlockNumber> numbers{{trial.launch.grid.linear(last)}};
        for (const Index3 block : blocks) numbers.push_back({trial.launch.grid.linear(block)});
        GainFinder finder(capture_, trial,
                          std::ranges::any_of(usage_.pointers, [](const auto& use) { return use.second.loaded; }));
        run_trial(trial, capture_.device, numbers, finder, progress_);
        return finder.gains();
    }

    const Capture& capture_;
    const Job& job_;
    ptx::Usage usage_;
    Progress& progress_;
};

/// The smallest grid that holds every block with a working thread.
Dim3 working_grid(const Capture& capture) {
    if (capture.counts.idle_blocks == 0) return capture.launch.grid;
    Dim3 grid;
    const auto blocks = capture.blocks.all();
    for (std::uint32_t i = 0; i < blocks.size(); ++i) {
        if (blocks[i].working_threads == 0) continue;
        const Index3 at = capture.launch.grid.position(i);
        grid = {std::max(grid.x, at.x + 1), std::max(grid.y, at.y + 1), std::max(grid.z, at.z + 1)};
    }
    return grid;
}

std::string_view likely_cause(const Launch& launch, Dim3 needed) {
    const Dim3 grid = launch.grid;
    if (needed.y > 1 && grid.y == 1 && launch.block.y == 1) {
        return "The launch is 1D but the kernel is 2D, so its y is always 0: give both the block and the grid a y, as "
               "dim3 values.";
    }
    if (needed.z > 1 && grid.z == 1 && launch.block.z == 1)
        return "The launch is 2D but the kernel is 3D: give the grid a z as well.";
    const bool crossed = (needed.x > grid.x && needed.y < grid.y) || (needed.y > grid.y && needed.x < grid.x);
    if (crossed)
        return "The grid's x and y look swapped: x runs along a row, so it comes from the width, and y from the "
               "height.";
    if (needed.x <= grid.x + 1 && needed.y <= grid.y + 1 && needed.z <= grid.z + 1) {
        return "The grid looks rounded down: round it up with (n + block - 1) / block, and guard the threads past the "
               "edge.";
    }
    return "The grid is too small: size it from the data, as (n + block - 1) / block, or use a grid-stride loop.";
}

Finding uncovered(const Gain& gain, std::string_view why) {
    const CapturedBuffer& buffer = *gain.buffer;
    const std::uint64_t unwritten = buffer.layout.elements() - buffer.writes.written;
    return {.kind = FindingKind::uncovered,
            .line = gain.line,
            .count = unwritten,
            .block = gain.block,
            .thread = gain.thread,
            .buffer = buffer.name,
            .element = gain.element,
            .message = fmt::format("{} of the {} of {} are never written. One is {}{}", with_commas(unwritten),
                                   counted(buffer.layout.elements(), "element"), buffer.name,
                                   element_words(buffer.name, buffer.layout, gain.element), why)};
}

Finding uncovered_by_grid(const Launch& launch, const Gain& gain, std::optional<Dim3> needed) {
    const std::string outside = fmt::format(", which belongs to block {}, outside the grid of {}",
                                            to_string(gain.block), to_string(launch.grid));
    if (!needed) return uncovered(gain, outside + ". Check the index, and the size of the grid.");
    return uncovered(gain, fmt::format("{}; a grid of {} would reach it and the rest. {}", outside, to_string(*needed),
                                       likely_cause(launch, *needed)));
}

Finding uncovered_by_index(const CapturedBuffer& buffer, const IndexSlip& slip) {
    const std::span<const Writer> writers = buffer.writers.all();
    const std::uint64_t element = std::ranges::find_if_not(writers, &Writer::written) - writers.begin();
    return uncovered({.line = slip.line, .buffer = &buffer, .element = element}, ". " + slip.advice);
}

Finding surplus(const Job& job, Dim3 working) {
    const Launch& launch = job.launch;
    Finding finding = finding_at(FindingKind::surplus_blocks, job.entry().line, launch,
                                 {launch.threads() - launch.threads_per_block()});
    finding.count = launch.blocks() - working.count();
    finding.message = fmt::format(
        "{} of the {}, such as block {}, lie past the data and do nothing; a grid of {} is enough. Size "
        "the grid from the number of elements, not of bytes, as (n + block - 1) / block.",
        with_commas(finding.count), counted(launch.blocks(), "block"), to_string(finding.block), to_string(working));
    return finding;
}

}  // namespace

std::vector<Finding> check_coverage(const Capture& capture, const Job& job, Progress& progress) {
    if (capture.counts.working_threads == 0) return {};
    Dim3 needed = working_grid(capture);
    bool bounded = true;
    std::optional<Gain> first;
    if (std::ranges::any_of(capture.buffers,
                            [&](const CapturedBuffer& each) { return is_partly_written(each, job); })) {
        const Trials trials(capture, job, progress);
        for (int axis = 0; axis < trials.axes(); ++axis) {
            const auto gain = trials.first_gain(axis);
            if (!gain) continue;
            const std::optional<std::uint32_t> size = trials.needed(axis, *gain);
            bounded &= size.has_value();
            needed.*sizes[axis] = size.value_or(0);
            if (!first) first = gain;
        }
    }
    for (const CapturedBuffer& buffer : capture.buffers) {
        const bool wrongly_covered =
            is_partly_written(buffer, job) && (buffer.writes.collided > 0 || (first && first->buffer == &buffer));
        if (const auto slip = wrongly_covered ? find_index_slip(capture, job, buffer, progress) : std::nullopt)
            return {uncovered_by_index(buffer, *slip)};
    }
    if (first) return {uncovered_by_grid(capture.launch, *first, bounded ? std::optional(needed) : std::nullopt)};
    // Threads whose every access was out of bounds look idle, and have their own finding.
    if (needed != capture.launch.grid && capture.faults.empty()) return {surplus(job, needed)};
    return {};
}

}  // namespace gridlens::analysis
