#include "runtime/shapes.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "data/shape_text.hpp"
#include "emulator/observer.hpp"
#include "ptx/usage.hpp"

namespace gridlens::runtime {
namespace {

/// Finds, for each allocation and axis, the commonest distance between the first accesses of neighbouring threads.
class Strides : public emulator::Observer {
public:
    explicit Strides(Dim3 block) : block_(block) {}

    void access(const emulator::MemoryAccess& access) override {
        if (access.space != ptx::Space::global) return;
        auto& firsts = firsts_[access.allocation];
        firsts.resize(block_.count());
        emulator::for_each_lane(access.step.active, [&](std::uint32_t lane) {
            auto& first = firsts[access.step.warp * warp_size + lane];
            if (!first) first = access.offsets[lane];
        });
    }

    /// In bytes, the smallest first; axes along which the address does not change are left out.
    [[nodiscard]] std::vector<std::uint32_t> of(std::uint32_t allocation) {
        const auto& firsts = firsts_[allocation];
        std::vector<std::uint32_t> strides;
        for (const auto& [step, length] :
             {std::pair(1U, block_.x), {block_.x, block_.y}, {block_.x * block_.y, block_.z}}) {
            std::map<std::uint32_t, int> votes;
            for (std::size_t thread = 0; thread + step < firsts.size(); ++thread) {
                const auto here = firsts[thread], next = firsts[thread + step];
                if (here && next && thread / step % length + 1 < length)
                    ++votes[std::max(*here, *next) - std::min(*here, *next)];
            }
            const auto most = std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second);
            if (most != votes.end() && most->first > 0) strides.push_back(most->first);
        }
        std::ranges::sort(strides);
        return strides;
    }

private:
    Dim3 block_;
    std::map<std::uint32_t, std::vector<std::optional<std::uint32_t>>> firsts_;
};

bool shape_by_strides(Layout& layout, std::vector<std::uint32_t> strides) {
    Layout shaped = layout;
    const std::uint64_t scalar = size_of(layout.scalar);
    if (strides.size() > 1 && layout.channels == 1 && (strides[0] == 3 * scalar || (strides[0] == 4 && scalar == 1)))
        shaped.channels = strides[0] / scalar;
    const std::uint64_t element = shaped.offset_of(1);
    std::erase_if(strides, [&](std::uint32_t stride) { return stride <= 4 * element; });
    if (strides.empty() || strides[0] % element != 0 || strides.back() % strides[0] != 0 ||
        layout.bytes() % strides.back() != 0)
        return false;
    const auto rest = static_cast<std::uint32_t>(layout.bytes() / strides.back());
    const auto width = static_cast<std::uint32_t>(strides[0] / element);
    shaped.extent = strides.back() == strides[0] ? Dim3{width, rest} : Dim3{width, strides.back() / strides[0], rest};
    layout = shaped;
    return true;
}

void shape_by_arguments(Layout& layout, const std::vector<std::uint32_t>& sizes, bool may_be_square) {
    for (const std::uint32_t channels : {1U, 3U, 4U}) {
        for (std::size_t a = 0; a < sizes.size(); ++a) {
            for (std::size_t b = may_be_square ? a : a + 1; b < sizes.size(); ++b) {
                const Dim3 extent{sizes[a], sizes[b]};
                if (extent.count() * channels != layout.elements() || (channels > 1 && layout.channels > 1)) continue;
                layout = {layout.scalar, extent, layout.channels * channels};
                return;
            }
        }
    }
}

/// The integer arguments that could be lengths, those named as widths first.
std::vector<std::uint32_t> sizes_in(const Job& job, const std::vector<ptx::Parameter>& parameters) {
    std::vector<std::uint32_t> sizes;
    for (const ptx::Parameter& parameter : parameters) {
        if (parameter.is_pointer || is_real(parameter.layout.scalar)) continue;
        const double value = load_scalar(parameter.layout.scalar, &job.parameters[parameter.offset]);
        const bool is_width =
            parameter.name.find("idth") != std::string::npos || parameter.name.find("ols") != std::string::npos;
        if (value > 1 && value < INT32_MAX)
            sizes.insert(is_width ? sizes.begin() : sizes.end(), static_cast<std::uint32_t>(value));
    }
    return sizes;
}

}  // namespace

void guess_shapes(Job& job, const std::vector<ptx::Parameter>& parameters, const Device& device, Progress& progress) {
    const Launch& launch = job.launch;
    const bool has_rows = ptx::usage_of(*job.module, job.entry()).rank > 1;
    Strides strides(launch.block);
    if (has_rows) {
        Job trial = job;
        trial.time_limit_s = 0.2;
        // A block near the middle, away from the special cases of the border.
        const BlockNumber middle{
            launch.grid.linear({(launch.grid.x - 1) / 2, (launch.grid.y - 1) / 2, (launch.grid.z - 1) / 2})};
        try {
            emulator::run_observed(
                trial, device, {.workers = 1, .blocks = {middle}},
                [&](std::uint32_t) -> emulator::Observer& { return strides; }, progress);
        } catch (const Error&) {
            strides = Strides(launch.block);  // Only the GPU can run this kernel.
        }
    }
    std::vector<std::uint32_t> sizes = sizes_in(job, parameters);
    if (has_rows) sizes.insert(sizes.end(), {launch.grid.x * launch.block.x, launch.grid.y * launch.block.y});
    for (std::uint32_t i = 0; i < job.allocations.size(); ++i) {
        Allocation& allocation = job.allocations[i];
        Layout& layout = allocation.layout;
        if (allocation.internal) continue;
        if (allocation.symbol.empty() && layout.extent.rank() == 1 && !shape_by_strides(layout, strides.of(i)))
            shape_by_arguments(layout, sizes, has_rows);
        allocation.range = value_range({layout, allocation.contents.all()});
    }
}

void describe_buffers(Job& job, const std::vector<ptx::Parameter>& parameters) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Allocation* allocation =
            parameters[i].is_pointer
                ? job.allocation_near(load_as<std::uint64_t>(&job.parameters[parameters[i].offset]))
                : nullptr;
        if (allocation) job.kernel.arguments[i].value = shape_text(allocation->layout, parameters[i].layout);
    }
}

}  // namespace gridlens::runtime
