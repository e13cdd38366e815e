#include "run/awkward_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binding/guesses.hpp"
#include "core/text.hpp"
#include "setup/changes.hpp"

namespace gridlens {
namespace {

/// Smaller where there is room, since what fitted a shared array or a single block then still does.
std::uint32_t awkward_side(std::uint32_t side, std::uint32_t block, std::uint32_t other) {
    if (side == 1) return 1;
    const int step = side > 8 ? -2 : 2;
    std::uint32_t next = (side > 8 ? side - side / 12 - 2 : side + 1) | 1;
    while (next == other || (block > 1 && next % block == 0)) next += step;
    return next;
}

/// The second of the first pair that starts with `value`; else the value itself.
template <typename T>
T translated(T value, std::initializer_list<std::pair<T, T>> pairs) {
    const auto found = std::ranges::find(pairs, value, &std::pair<T, T>::first);
    return found == pairs.end() ? value : found->second;
}

class Resizer {
public:
    Resizer(const Setup& setup, const Outcome& outcome)
        : setup_(setup),
          capture_(*outcome.capture),
          arguments_(capture_.kernel.arguments),
          block_(capture_.launch.block),
          rank_(ptx::usage_of(*outcome.job->module, outcome.job->entry()).rank) {
        std::vector<ptx::Parameter> parameters;
        for (const Argument& argument : arguments_) {
            const bool real = argument.is_real();
            parameters.push_back({.name = argument.name,
                                  .is_pointer = argument.is_buffer || argument.is_variable,
                                  .layout = {real ? Scalar::f32 : Scalar::i32}});
            if (!argument.is_variable && capture_.find_buffer(argument.name)) buffers_.push_back(&argument);
        }
        roles_ = roles_of(parameters, rank_);
    }

    AwkwardSizes resize() {
        if (buffers_.empty() || !(has(Role::width) || has(Role::height) || has(Role::side) || has(Role::count)))
            throw Error("This kernel has no parameter that is named like a size, so it could not know of another.");
        // The largest buffer stands for the data, unless its size is made from other arguments.
        const Argument* data = std::ranges::max(buffers_, {}, [&](const Argument* buffer) {
            return std::pair(!std::holds_alternative<SizeFormula>(buffer_value(setup_, *buffer).size),
                             extent_of(*buffer).count());
        });
        choose_sizes(extent_of(*data));

        Setup next = setup_;
        next.expected.clear();
        for (const Argument* buffer : buffers_) resize_buffer(*buffer, buffer == data, next);
        for (std::size_t i = 0; i < arguments_.size(); ++i) resize_scalar(arguments_[i], roles_[i], next);
        if (capture_.kernel.fitted_to.empty()) next.grid = grid();
        return {next, fmt::format("{} in place of {}{}.", to_string(to_), to_string(from_),
                                  has(Role::side) ? "; still square, since the kernel takes one side" : "")};
    }

private:
    [[nodiscard]] bool has(Role role) const { return std::ranges::count(roles_, role) > 0; }
    [[nodiscard]] Dim3 extent_of(const Argument& buffer) const { return capture_.buffer(buffer.name).layout.extent; }
    [[nodiscard]] std::uint32_t value_of(Role role, std::uint32_t otherwise) const {
        const std::size_t index = std::ranges::find(roles_, role) - roles_.begin();
        const auto value = has(role) ? parse_number<std::uint32_t>(arguments_[index].value) : std::nullopt;
        return value > 0U ? *value : otherwise;
    }
    [[nodiscard]] static std::uint32_t count(Dim3 extent) { return extent.count(); }

    void choose_sizes(Dim3 data) {
        from_ = {value_of(Role::width, data.x), value_of(Role::height, data.y), value_of(Role::depth, data.z)};
        if (const std::uint32_t side = value_of(Role::side, 0)) from_ = {side, side, rank_ == 3 ? side : 1};
        if (from_.y == 1 && !has(Role::height)) from_.y = std::max(count(data) / from_.x, 1U);
        to_.x = awkward_side(from_.x, block_.x, 0);
        to_.y = has(Role::side) ? to_.x : awkward_side(from_.y - from_.y / 8, block_.y, to_.x);
        to_.z = has(Role::side) && rank_ == 3 ? to_.x : awkward_side(from_.z, block_.z, to_.y);
        inner_ = awkward_side(value_of(Role::inner, 1), block_.x, to_.x);
    }

    [[nodiscard]] Dim3 new_extent(const Argument& buffer) const {
        if (has(Role::inner) && buffers_.size() > 2 && &buffer == buffers_[0]) return {inner_, to_.y};
        if (has(Role::inner) && buffers_.size() > 2 && &buffer == buffers_[1]) return {to_.x, inner_};
        return translated<Dim3>(
            extent_of(buffer),
            {{from_, to_}, {{from_.y, from_.x, from_.z}, {to_.y, to_.x, to_.z}}, {{count(from_)}, {count(to_)}}});
    }

    void resize_buffer(const Argument& buffer, bool is_data, Setup& next) const {
        BufferValue value = buffer_value(setup_, buffer);
        const bool follows = std::holds_alternative<SizeFormula>(value.size) || (!value.extent() && !value.file());
        const Dim3 extent = new_extent(buffer);
        if ((follows && !is_data && !has(Role::inner)) || extent == extent_of(buffer)) return;
        value.size = extent;
        // A file or a list has only the size that it has.
        if (value.file() || std::holds_alternative<Numbers>(value.contents))
            value.contents = extent.rank() > 1 ? Fill::picture : Fill::random;
        next.arguments[buffer.name] = value;
    }

    void resize_scalar(const Argument& scalar, Role role, Setup& next) const {
        const auto old = parse_number<std::uint32_t>(scalar.value);
        if (!old) return;
        // A guess follows the data by itself, unless a flat buffer hides its shape.
        const bool flat =
            std::ranges::all_of(buffers_, [&](const Argument* each) { return extent_of(*each).rank() == 1; });
        if (!stated_value(setup_, scalar.name) && !(flat && from_.rank() > 1)) return;
        const std::map<Role, std::uint32_t> values{
            {Role::width, to_.x},
            {Role::height, to_.y},
            {Role::depth, to_.z},
            {Role::side, to_.x},
            {Role::inner, inner_},
            {Role::pitch, *old / from_.x * to_.x},
            {Role::count, *old % count(from_) == 0 ? *old / count(from_) * count(to_) : std::min(*old, count(to_))}};
        if (values.contains(role)) next.arguments[scalar.name] = std::to_string(values.at(role));
    }

    /// By the formula that the old grid seems to come from, right or wrong. One that fits none, as under a grid-stride
    /// loop, stays.
    [[nodiscard]] Dim3 grid() const {
        using Pair = std::pair<std::uint32_t, std::uint32_t>;
        const auto along = [](std::uint32_t blocks, std::uint32_t block, Pair own, Pair other) {
            const auto up = [&](Pair side) { return Pair(ceil_div(side.first, block), ceil_div(side.second, block)); };
            const Pair down(own.first / block, std::max(own.second / block, 1U));
            return translated(blocks, {up(own), down, up(other)});
        };
        const Dim3 old = capture_.launch.grid;
        const Pair x(from_.x, to_.x), y(from_.y, to_.y), z(from_.z, to_.z), all(count(from_), count(to_));
        if (rank_ > 1)
            return {along(old.x, block_.x, x, y), along(old.y, block_.y, y, x), along(old.z, block_.z, z, z)};
        const bool block_per_row = from_.y > 1 && old.x == from_.y && !has(Role::count);
        return {block_per_row ? to_.y : along(old.x, block_.x, all, y), old.y, old.z};
    }

    const Setup& setup_;
    const Capture& capture_;
    const std::vector<Argument>& arguments_;
    Dim3 block_;
    int rank_;
    std::vector<Role> roles_;  ///< By argument.
    std::vector<const Argument*> buffers_;
    Dim3 from_, to_;
    std::uint32_t inner_ = 1;
};

}  // namespace

AwkwardSizes with_awkward_sizes(const Setup& setup, const Outcome& outcome) {
    if (!outcome.job) throw Error("A saved capture cannot run again.");
    if (setup.recorded) throw Error("This launch has its program's own data; change the sizes in the program.");
    return Resizer(setup, outcome).resize();
}

}  // namespace gridlens
