#include "analysis/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "analysis/check.hpp"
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

class GainFinder : public emulator::Observer {
public:
    GainFinder(const Capture& capture, const Job& job, bool needs_input)
        : capture_(capture), job_(job), needs_input_(needs_input) {}

    void block_begin(BlockNumber block, std::span<const std::byte> /*shared*/) override {
        block_ = job_.launch.grid.position(block.value);
        gain_.reset();
        stores_ = 0;
        loaded_ = false;
    }

    void access(const MemoryAccess& access) override {
        if (access.space != ptx::Space::global) return;
        loaded_ |= access.kind == Fault::Access::load;
        const CapturedBuffer* buffer = capture_.find_buffer(job_.allocations[access.allocation].name);
        if (access.kind != Fault::Access::store || !buffer || buffer->writes.written == 0) return;
        for_each_lane(access.step.active, [&](std::uint32_t lane) {
            const std::uint64_t element = buffer->layout.element_at(access.offsets[lane]);
            ++stores_;
            if (gain_ || buffer->writes.written == buffer->layout.elements() ||
                buffer->writers.all()[element].written())
                return;
            gain_ = {block_, job_.launch.block.position(access.step.warp * warp_size + lane), access.step.line, buffer,
                     element};
        });
    }

    /// A block of a reduction writes its one result even where no input is left for it; that is no gain.
    void block_end(bool finished) override {
        if (finished && gain_ && (loaded_ || !needs_input_ || stores_ > 1)) gains_.push_back(*gain_);
    }

    [[nodiscard]] const std::vector<Gain>& gains() const { return gains_; }

private:
    const Capture& capture_;
    const Job& job_;
    bool needs_input_, loaded_ = false;
    Index3 block_;
    std::uint64_t stores_ = 0;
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

    /// How many blocks the axis needs: goes on from a gain for as long as each next block gains too.
    [[nodiscard]] std::uint32_t needed(int axis, const Gain& gain) const {
        const Dim3 extent = gain.buffer->layout.extent;
        const std::uint64_t longest =
            usage_.rank > 1 && extent.rank() > 1 ? std::max({extent.x, extent.y, extent.z}) : extent.count();
        std::uint32_t size = gain.block.*coordinates[axis] + 1;
        const auto most = static_cast<std::uint32_t>(
            std::min(ceil_div<std::uint64_t>(longest, job_.launch.block.*sizes[axis]), room(axis)));
        std::vector<Index3> blocks;
        for (Index3 block = gain.block; ++(block.*coordinates[axis]) < most;) blocks.push_back(block);
        for (const Gain& next : run(axis, most, blocks)) size += next.block.*coordinates[axis] == size;
        return size;
    }

private:
    [[nodiscard]] std::uint64_t room(int axis) const {
        return limits::threads / (job_.launch.threads() / job_.launch.grid.*sizes[axis]);
    }

    [[nodiscard]] std::vector<Gain> run(int axis, std::uint32_t size, const std::vector<Index3>& blocks) const {
        if (blocks.empty() || size > room(axis)) return {};
        Job trial = job_;
        trial.launch.grid.*sizes[axis] = size;
        trial.time_limit_s = std::min(trial.time_limit_s, 1.0);
        emulator::ObserveOptions options{.workers = 1, .budget = std::chrono::seconds(2)};
        for (const Index3 block : blocks) options.blocks.push_back({trial.launch.grid.linear(block)});
        GainFinder finder(capture_, trial,
                          std::ranges::any_of(usage_.pointers, [](const auto& use) { return use.second.loaded; }));
        emulator::run_observed(
            trial, capture_.device, options, [&](std::uint32_t) -> emulator::Observer& { return finder; }, progress_);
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

Finding uncovered(const Launch& launch, const Gain& gain, Dim3 needed) {
    const CapturedBuffer& buffer = *gain.buffer;
    const std::uint64_t unwritten = buffer.layout.elements() - buffer.writes.written;
    return {.kind = FindingKind::uncovered,
            .line = gain.line,
            .count = unwritten,
            .block = gain.block,
            .thread = gain.thread,
            .buffer = buffer.name,
            .element = gain.element,
            .message = fmt::format(
                "{} of the {} of {} are never written. One is {}, which belongs to block {}, outside the grid of {}; "
                "a grid of {} would reach it and the rest. {}",
                with_commas(unwritten), counted(buffer.layout.elements(), "element"), buffer.name,
                element_words(buffer.name, buffer.layout, gain.element), to_string(gain.block), to_string(launch.grid),
                to_string(needed), likely_cause(launch, needed))};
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
    std::optional<Gain> first;
    if (std::ranges::any_of(capture.buffers, [](const CapturedBuffer& b) {
            return b.writes.written > 0 && b.writes.written < b.layout.elements();
        })) {
        const Trials trials(capture, job, progress);
        for (int axis = 0; axis < trials.axes(); ++axis) {
            const auto gain = trials.first_gain(axis);
            if (!gain) continue;
            needed.*sizes[axis] = trials.needed(axis, *gain);
            if (!first) first = gain;
        }
    }
    if (first) return {uncovered(capture.launch, *first, needed)};
    // Threads whose every access was out of bounds look idle, and have their own finding.
    if (needed != capture.launch.grid && capture.faults.empty()) return {surplus(job, needed)};
    return {};
}

}  // namespace gridlens::analysis
