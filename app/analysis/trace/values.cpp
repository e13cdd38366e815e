#include "analysis/trace/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <ranges>

#include "core/text.hpp"

namespace gridlens::analysis {
namespace {

/// The lengths of its brackets, from left to right.
std::vector<std::uint32_t> brackets_of(const TracedArray& array) {
    const Dim3 extent = array.layout.extent;
    const std::vector<std::uint32_t> axes{extent.z, extent.y, extent.x};
    std::vector<std::uint32_t> lengths =
        array.shared ? array.shape : std::vector(axes.end() - extent.rank(), axes.end());
    if (array.layout.channels > 1)
        lengths.insert(array.layout.planar ? lengths.begin() : lengths.end(), array.layout.channels);
    return lengths;
}

}  // namespace

std::string Number::brief(int digits) const {
    if (!is_real(scalar) || (std::abs(real()) < 1e7 && real() == std::floor(real())))
        return is_real(scalar) ? fmt::format("{:.0f}", real()) : exact();
    return fmt::format("{:.{}g}", real(), digits);
}

const Change* last_change(const BlockTrace& trace, Spot spot, std::uint32_t accesses) {
    const auto key = [&](std::uint32_t index) {
        return std::pair(trace.changes[index].spot, trace.changes[index].access);
    };
    const auto after = std::ranges::lower_bound(trace.changes_by_spot, std::pair(spot, accesses), {}, key);
    const Change* change = after == trace.changes_by_spot.begin() ? nullptr : &trace.changes[after[-1]];
    return change && change->spot == spot ? change : nullptr;
}

std::optional<Number> number_at(const BlockTrace& trace, Spot spot, std::uint32_t accesses) {
    const TracedArray& array = trace.arrays[spot.array];
    Number number{array.layout.scalar};
    if (const Change* change = last_change(trace, spot, accesses)) return Number{number.scalar, change->bits};
    if (array.shared) return std::nullopt;
    const std::size_t size = size_of(number.scalar);
    trace.job->allocations[array.allocation].contents.read(
        spot.index * size, std::as_writable_bytes(std::span(&number.bits, 1)).first(size));
    return number;
}

std::string spot_text(const BlockTrace& trace, Spot spot) {
    const std::vector<std::uint32_t> lengths = brackets_of(trace.arrays[spot.array]);
    std::string subscripts;
    for (const std::uint32_t length : std::views::reverse(lengths)) {
        subscripts.insert(0, fmt::format("[{}]", spot.index % length));
        spot.index /= length;
    }
    return trace.arrays[spot.array].name + subscripts;
}

std::string spot_words(const BlockTrace& trace, Spot spot) {
    const TracedArray& array = trace.arrays[spot.array];
    const Layout& layout = array.layout;
    if (array.shared || layout.extent.rank() == 1) return spot_text(trace, spot);
    const Index3 at = layout.extent.position(layout.element_at(std::uint64_t{spot.index} * size_of(layout.scalar)));
    const auto channel = layout.planar ? spot.index / layout.elements() : spot.index % layout.channels;
    return fmt::format("{}[{}row {}, column {}{}]", array.name,
                       layout.extent.z > 1 ? fmt::format("slice {}, ", at.z) : "", at.y, at.x,
                       layout.channels > 1 ? fmt::format(", channel {}", channel) : "");
}

Spot parse_spot(const BlockTrace& trace, std::string_view text) {
    std::vector<std::string_view> parts = split(text, "[] ");
    std::erase(parts, "");
    const auto array = std::ranges::find(trace.arrays, parts.empty() ? "" : parts[0], &TracedArray::name);
    if (array == trace.arrays.end()) {
        throw Error(fmt::format("'{}' is in none of the block's arrays: {}", text,
                                fmt::join(trace.arrays | std::views::transform(&TracedArray::name), ", ")));
    }
    Spot spot{static_cast<std::uint32_t>(array - trace.arrays.begin())};
    const auto scalars = static_cast<std::uint32_t>(array->layout.scalars());
    const std::vector<std::uint32_t> lengths = parts.size() == 2 ? std::vector{scalars} : brackets_of(*array);
    for (std::size_t i = 0; i < lengths.size() || i + 1 < parts.size(); ++i) {
        const auto index =
            parts.size() == lengths.size() + 1 ? parse_number<std::uint32_t>(parts[i + 1]) : std::nullopt;
        if (!index || *index >= lengths[i])
            throw Error(
                fmt::format("there is no {}; the last is {}", text, spot_text(trace, {spot.array, scalars - 1})));
        spot.index = spot.index * lengths[i] + *index;
    }
    return spot;
}

std::optional<Spot> spot_of(const BlockTrace& trace, const Finding& finding) {
    const auto array = std::ranges::find(trace.arrays, finding.buffer, &TracedArray::name);
    if (array == trace.arrays.end() || !finding.element ||
        static_cast<std::uint64_t>(*finding.element) >= array->layout.elements())
        return std::nullopt;
    return Spot{static_cast<std::uint32_t>(array - trace.arrays.begin()),
                static_cast<std::uint32_t>(array->layout.offset_of(*finding.element) / size_of(array->layout.scalar))};
}

std::vector<std::string> variable_names(const BlockTrace& trace) {
    std::vector<std::string> names;
    for (const TracedLocal& local : trace.locals) {
        if (std::ranges::count(names, local.name) == 0) names.push_back(local.name);
    }
    return names;
}

VariableLanes::VariableLanes(const BlockTrace& trace, std::string_view name, std::uint32_t warp, std::size_t step)
    : trace_(trace) {
    for (const TracedLocal& local : std::views::reverse(trace.locals)) {
        if (local.name != name) continue;
        const std::vector<Assignment>& all = local.by_warp[warp];
        const auto end = std::ranges::upper_bound(all, step, {}, &Assignment::step);
        if (end != all.begin()) held_.push_back({&local, {all.begin(), end}});
    }
}

const VariableLanes::Held* VariableLanes::held_by(std::uint32_t lane) const {
    const auto held =
        std::ranges::find_if(held_, [&](const Held& each) { return (each.history.back().set >> lane & 1) != 0; });
    return held == held_.end() ? nullptr : &*held;
}

std::optional<Number> VariableLanes::number(std::uint32_t lane) const {
    const Held* held = held_by(lane);
    if (!held) return std::nullopt;
    Number number{held->local->scalar};
    const std::size_t size = size_of(number.scalar);
    std::memcpy(&number.bits, &trace_.values[held->history.back().values + lane * size], size);
    return number;
}

std::string VariableLanes::words(std::uint32_t lane, int digits) const {
    const std::optional<Number> value = number(lane);
    if (!value || !held_by(lane)->local->is_pointer) return value ? value->brief(digits) : "";
    const Allocation* buffer = trace_.job->allocation_near(value->bits);
    if (!buffer) return value->bits == 0 ? "null" : fmt::format("{:#x}", value->bits);
    return fmt::format("&{}[{}]", buffer->name,
                       static_cast<std::int64_t>(value->bits - buffer->address) / size_of(buffer->layout.scalar));
}

std::optional<std::size_t> VariableLanes::step_set(std::uint32_t lane) const {
    const Held* held = held_by(lane);
    for (const Assignment& each : std::views::reverse(held ? held->history : std::span<const Assignment>())) {
        if ((each.assigned >> lane & 1) != 0) return each.step;
    }
    return std::nullopt;
}

}  // namespace gridlens::analysis
