#include "binding/size_guesses.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/text.hpp"

namespace gridlens {
namespace {

/// The first positive number that a scalar of this role has.
std::optional<std::uint32_t> given(std::span<const Slot> slots, Role role) {
    for (const Slot& slot : slots) {
        const auto number = slot.role == role && slot.value ? slot.value->whole() : std::nullopt;
        if (number > 0U) return number;
    }
    return std::nullopt;
}

std::uint64_t known_elements(const Slot& slot) { return slot.sized ? slot.buffer->layout.elements() : 0; }

class Guesser {
public:
    Guesser(std::span<Slot> slots, const ptx::Usage& usage, const SizeHints& hints)
        : slots_(slots), usage_(usage), hints_(hints) {
        for (const Slot& slot : slots) {
            if (slot.buffer) buffers_.push_back(&slot);
        }
    }

    void guess() {
        data_ = data_extent();
        for (Slot& slot : slots_) guess_scalar(slot);
        for (Slot& slot : slots_) guess_buffer(slot);
    }

private:
    /// The largest buffer of known size whose name starts so. An input wins a tie.
    [[nodiscard]] const Slot* largest(std::string_view prefix = "") const {
        const auto rank = [&](const Slot& slot) {
            return std::pair(slot.parameter.name.starts_with(prefix) ? known_elements(slot) : 0,
                             is_input(slot.parameter, usage_));
        };
        const auto best = std::ranges::max_element(slots_, {}, rank);
        return best == slots_.end() || rank(*best).first == 0 ? nullptr : &*best;
    }

    /// A sum or a histogram says nothing of the size of the data that goes into it.
    [[nodiscard]] bool is_summary(const Slot& slot, int rank) const {
        const auto use = usage_.pointers.find(slot.parameter.offset);
        const Dim3 extent = slot.buffer->layout.extent;
        const bool small =
            extent.count() == 1 || extent.rank() < rank || (use != usage_.pointers.end() && use->second.updated);
        return small && !is_input(slot.parameter, usage_) && std::ranges::any_of(buffers_, [&](const Slot* other) {
                   return !other->sized && is_input(other->parameter, usage_);
               });
    }

    /// The size of the problem, which the guesses follow.
    [[nodiscard]] Dim3 data_extent() const {
        const auto has = [&](Role role) { return std::ranges::count(slots_, role, &Slot::role) > 0; };
        const int rank = std::max(usage_.rank, has(Role::width) && has(Role::height) ? 2 + has(Role::depth) : 1);
        Dim3 extent = likely_extent(rank, has(Role::side) || has(Role::inner));
        const Dim3 block = hints_.block;
        const bool unbounded = std::ranges::all_of(slots_, [](const Slot& slot) { return slot.role == Role::other; });
        if (hints_.data) {
            extent = *hints_.data;
        } else if (!usage_.tells_blocks_apart) {
            extent = block;
        } else if (unbounded || hints_.grid) {
            // With no size to guard by, a kernel needs exactly an element for each thread.
            const Dim3 grid = hints_.grid.value_or(fitted_grid(extent, block, usage_.rank));
            const auto threads = [](std::uint64_t blocks, std::uint32_t each) {
                return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(blocks * each, 1, UINT32_MAX));
            };
            const Dim3 covered{threads(grid.x, block.x), threads(grid.y, block.y), threads(grid.z, block.z)};
            if (unbounded || covered.rank() == rank) extent = covered;
        }
        const Slot* model = largest();
        if (model && is_summary(*model, rank)) model = nullptr;
        if (model) extent = model->buffer->layout.extent;
        if (has(Role::inner)) extent = product_extent(extent);
        if (const auto side = given(slots_, Role::side)) return {*side, *side, rank == 3 ? *side : 1};
        if (const auto count = given(slots_, Role::count); count && !model && rank == 1) return {*count};
        const auto width = given(slots_, Role::width), height = given(slots_, Role::height);
        if (extent.rank() == 1 && rank > 1 && width && !height) return {*width, std::max(extent.x / *width, 1U)};
        return {width.value_or(extent.x), height.value_or(extent.y), given(slots_, Role::depth).value_or(extent.z)};
    }

    /// The size of the result of a product whose sizes are m, n and k.
    [[nodiscard]] Dim3 product_extent(Dim3 otherwise) const {
        if (buffers_.size() < 2 || !buffers_[0]->sized || !buffers_[1]->sized) return otherwise;
        return {buffers_[1]->buffer->layout.extent.x, buffers_[0]->buffer->layout.extent.y};
    }

    void guess_scalar(Slot& slot) const {
        if (slot.value || slot.buffer) return;
        // The field of a struct follows the struct's own buffer.
        const std::string& name = slot.parameter.name;
        const Slot* sibling =
            name.find('.') == std::string::npos ? nullptr : largest(name.substr(0, name.rfind('.') + 1));
        const Dim3 extent = sibling ? sibling->buffer->layout.extent : data_;
        const Slot* first = sibling ? sibling : buffers_.empty() ? nullptr : buffers_[0];
        const Layout layout = first ? first->buffer->layout : Layout{};
        std::uint64_t value = 0;
        switch (slot.role) {
            case Role::width: value = extent.x; break;
            case Role::height: value = extent.y; break;
            case Role::depth: value = extent.z; break;
            case Role::side:
                value = extent.rank() == 1 ? std::pow(extent.x + 0.5, 1.0 / usage_.rank) : std::min(extent.x, extent.y);
                break;
            case Role::count: value = extent.count(); break;
            case Role::channels: value = layout.channels; break;
            case Role::pitch: value = layout.offset_of(extent.x); break;
            case Role::inner: value = first && first->sized ? layout.extent.x : extent.x; break;
            case Role::other: slot.value = likely_value(slot.parameter); return;
        }
        slot.value = std::to_string(value);
    }

    void guess_buffer(Slot& slot) const {
        if (!slot.buffer || slot.sized || std::holds_alternative<SizeFormula>(slot.buffer->value.size)) return;
        BufferSpec& spec = *slot.buffer;
        spec.layout.extent = data_;
        if (const auto inner = given(slots_, Role::inner); inner && buffers_.size() > 2) {
            if (&slot == buffers_[0]) spec.layout.extent.x = *inner;
            if (&slot == buffers_[1]) spec.layout.extent.y = *inner;
        }
        if (slot.guessed && is_input(slot.parameter, usage_)) spec.value.contents = fill_for(slot);
        slot.sized = true;
    }

    /// Two inputs that were the same would let a kernel pass that mixes them up. Integers may be indices, so they stay
    /// below their number where they can.
    [[nodiscard]] Fill fill_for(const Slot& slot) const {
        const Layout& layout = slot.buffer->layout;
        const bool repeats = std::any_of(buffers_.begin(), std::ranges::find(buffers_, &slot), [&](const Slot* other) {
            return other->guessed && is_input(other->parameter, usage_) &&
                   is_real(other->buffer->layout.scalar) == is_real(layout.scalar);
        });
        if (data_.rank() > 1) return repeats ? Fill::random : Fill::picture;
        return repeats ? Fill::shuffled : Fill::iota;
    }

    std::span<Slot> slots_;
    const ptx::Usage& usage_;
    const SizeHints& hints_;
    std::vector<const Slot*> buffers_;
    Dim3 data_;
};

}  // namespace

std::vector<Slot> slots_of(const std::vector<ptx::Parameter>& parameters, const ptx::Usage& usage) {
    const std::vector<Role> roles = roles_of(parameters, usage.rank);
    std::vector<Slot> slots;
    slots.reserve(parameters.size());
    for (std::size_t i = 0; i < parameters.size(); ++i) slots.push_back({parameters[i], roles[i]});
    return slots;
}

void guess_missing(std::span<Slot> slots, const ptx::Usage& usage, const SizeHints& hints) {
    Guesser(slots, usage, hints).guess();
}

std::uint32_t likely_channels(const ptx::Parameter& pointer, std::span<const Slot> slots, const ptx::Usage& usage,
                              const std::string& kernel_name) {
    if (const auto named = channels_by_name(pointer)) return *named;
    if (const auto used = channels_as_used(pointer, usage, kernel_name)) return *used;
    // colorToGrey(unsigned char* out, unsigned char* in, …) may name its input's channels only in its own name.
    if (converts_to_grey(kernel_name) && pointer.layout.bytes() == 1) return is_input(pointer, usage) ? 3 : 1;
    const bool has_parameter = std::ranges::count(slots, Role::channels, &Slot::role) > 0;
    return has_parameter && pointer.layout.channels == 1 ? std::clamp(given(slots, Role::channels).value_or(3), 1U, 64U)
                                                         : pointer.layout.channels;
}

std::uint32_t likely_shared_element(std::span<const Slot> slots) {
    std::uint64_t bytes = 4;
    for (const Slot& slot : slots) {
        if (slot.buffer) bytes = std::max(bytes, slot.buffer->layout.offset_of(1));
    }
    return std::min<std::uint64_t>(bytes, 32);
}

const Slot* largest_buffer(std::span<const Slot> slots) {
    const auto best = std::ranges::max_element(slots, {}, known_elements);
    return best == slots.end() || known_elements(*best) == 0 ? nullptr : &*best;
}

}  // namespace gridlens
