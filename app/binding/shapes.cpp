#include "binding/shapes.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "binding/size_guesses.hpp"
#include "emulator/observer.hpp"
#include "ptx/usage.hpp"

namespace gridlens {
namespace {

/// Finds, for each allocation and axis, the commonest distance between the first accesses of neighbouring threads.
class Strides : public emulator::Observer {
public:
    explicit Strides(Dim3 block) : block_(block) {}

    void access(const emulator::MemoryAccess& access) override {
        if (access.space != ptx::Space::global) return;
        auto& firsts = firsts_[access.allocation];
        firsts.resize(block_.count());
        for_each_lane(access.step.active, [&](std::uint32_t lane) {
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

/// Takes the extent if it accounts for every element, with the channels that the buffer has, or as RGB or RGBA.
bool shape_as(Layout& layout, Dim3 extent) {
    for (const std::uint32_t channels : {1U, 3U, 4U}) {
        if (extent.rank() == 1 || extent.count() * channels != layout.elements() ||
            (channels > 1 && layout.channels > 1))
            continue;
        layout = {layout.scalar, extent, layout.channels * channels};
        return true;
    }
    return false;
}

/// For sizes whose names say nothing: the first pair that accounts for the buffer, with the fewest channels.
void shape_by_any_pair(Layout& layout, const std::vector<std::uint32_t>& sizes, bool may_be_square) {
    std::vector<Dim3> extents;
    for (std::size_t a = 0; a < sizes.size(); ++a) {
        for (std::size_t b = may_be_square ? a : a + 1; b < sizes.size(); ++b) extents.push_back({sizes[a], sizes[b]});
    }
    std::ranges::stable_sort(extents, std::greater(), &Dim3::count);
    for (const Dim3 extent : extents) {
        if (shape_as(layout, extent)) return;
    }
}

/// The sizes that a launch by hand with the same scalars would give the buffers.
std::vector<Slot> guessed_slots(const Job& job, const std::vector<ptx::Parameter>& parameters,
                                const ptx::Usage& usage) {
    std::vector<Slot> slots = slots_of(parameters, usage);
    for (std::size_t i = 0; i < slots.size(); ++i) {
        if (parameters[i].is_pointer) {
            slots[i].buffer.emplace(BufferValue{}, parameters[i].layout);
        } else {
            slots[i].value = job.kernel.arguments[i].value;
        }
    }
    guess_missing(slots, usage, {job.launch.block, job.launch.grid});
    return slots;
}

/// The integer arguments that could be lengths, widths first.
std::vector<std::uint32_t> sizes_in(std::span<const Slot> slots) {
    std::vector<std::uint32_t> sizes;
    for (const Slot& slot : slots) {
        const auto size = slot.value && !is_real(slot.parameter.layout.scalar) ? slot.value->whole() : std::nullopt;
        if (size > 1U) sizes.insert(slot.role == Role::width ? sizes.begin() : sizes.end(), *size);
    }
    return sizes;
}

}  // namespace

void guess_shapes(Job& job, const std::vector<ptx::Parameter>& parameters, const ptx::Usage& usage,
                  const Device& device, Progress& progress) {
    const Launch& launch = job.launch;
    const bool has_rows = usage.rank > 1;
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
    const std::vector<Slot> slots = guessed_slots(job, parameters, usage);
    std::vector<std::uint32_t> sizes = sizes_in(slots);
    if (has_rows) sizes.insert(sizes.end(), {launch.grid.x * launch.block.x, launch.grid.y * launch.block.y});
    for (std::uint32_t i = 0; i < job.allocations.size(); ++i) {
        Allocation& allocation = job.allocations[i];
        Layout& layout = allocation.layout;
        if (allocation.internal) continue;
        if (allocation.symbol.empty() && layout.extent.rank() == 1 && !shape_by_strides(layout, strides.of(i))) {
            const auto slot =
                std::ranges::find(slots, allocation.name, [](const Slot& each) { return each.parameter.name; });
            const bool guessed = slot != slots.end() && slot->buffer && shape_as(layout, slot->buffer->layout.extent);
            if (!guessed) shape_by_any_pair(layout, sizes, has_rows);
        }
        allocation.range = value_range({layout, allocation.contents.all()});
    }
}

void describe_buffers(Job& job, const std::vector<ptx::Parameter>& parameters) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Allocation* allocation =
            parameters[i].is_pointer
                ? job.allocation_near(load_as<std::uint64_t>(&job.parameters[parameters[i].offset]))
                : nullptr;
        if (allocation)
            job.kernel.arguments[i].value = BufferValue::of(allocation->layout, parameters[i].layout).text();
    }
}

}  // namespace gridlens
