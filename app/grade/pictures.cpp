#include "grade/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "core/text.hpp"
#include "data/image.hpp"
#include "render/palette.hpp"

namespace gridlens::grade {
namespace {

using render::Colour;

constexpr Colour nothing_colour = render::rgb(0x2a303a);

/// A line wraps into rows, and a volume's slices stand under each other.
Picture picture_of(std::string title, const Layout& layout, const std::function<Colour(std::uint64_t)>& colour_at) {
    const auto count = static_cast<std::uint32_t>(layout.elements());
    const std::uint32_t width = layout.extent.rank() > 1 ? layout.extent.x
                                : count <= 32            ? count
                                                         : round_up<std::uint32_t>(std::ceil(std::sqrt(count)), 32);
    Buffer picture({Scalar::u8, {width, ceil_div(count, width)}, 4});
    for (std::uint32_t i = 0; i < count; ++i) picture.bytes.span<Colour>()[i] = colour_at(i);
    const TemporaryDirectory folder;
    write_png(folder.path() / "picture.png", picture.view());
    return {std::move(title), base64(read_file(folder.path() / "picture.png"))};
}

Picture values_picture(std::string title, BufferView values, ValueRange range) {
    const Layout& layout = values.layout;
    const double low = range.low < range.high ? range.low : std::min(range.low, 0.0);
    return picture_of(std::move(title), layout, [&](std::uint64_t element) {
        const auto level = [&](std::uint32_t channel) {
            const std::uint64_t offset = layout.offset_of(element, layout.channels < 3 ? 0 : channel);
            const double share = (load_scalar(layout.scalar, &values.bytes[offset]) - low) / (range.high - low);
            return std::isnan(share) ? 0U : static_cast<std::uint32_t>(255 * std::clamp(share, 0.0, 1.0));
        };
        return render::rgb(level(0) << 16 | level(1) << 8 | level(2));
    });
}

const Run* run_to_picture(const std::vector<Check>& checks, const std::vector<std::optional<Run>>& runs,
                          std::size_t& size) {
    constexpr std::uint64_t enough_for_a_pattern = 64;
    const Run* chosen = nullptr;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const bool has_failure = chosen && !checks[size].reasons.empty();
        if (has_failure && chosen->capture().main_buffer()->layout.elements() >= enough_for_a_pattern) break;
        if (!runs[i] || (has_failure && checks[i].reasons.empty())) continue;
        chosen = &*runs[size = i];
    }
    return chosen;
}

}  // namespace

void add_pictures(Mark& mark, const Exercise& exercise, const Answers& answers,
                  const std::vector<std::optional<Run>>& runs) {
    std::size_t size = exercise.sizes.size() - 1;
    const Run* run = run_to_picture(mark.checks, runs, size);
    if (!run || run->analysis->comparisons.empty()) {
        const auto& [name, right] = *answers.results[size].begin();
        const BufferView expected{right.layout, right.values.all()};
        mark.pictured = fmt::format("{} at {}", name, exercise.sizes[size].name);
        mark.pictures = {values_picture("Expected", expected, value_range(expected))};
        return;
    }
    const auto& [name, comparison] = *std::ranges::max_element(run->analysis->comparisons, {},
                                                               [](const auto& each) { return each.second.differing; });
    const Capture& capture = run->capture();
    const CapturedBuffer& buffer = capture.buffer(name);
    const BufferView expected{buffer.layout, comparison.expected.all()};
    const auto differs = [&](std::uint64_t element) {
        return comparison.differs.at(element) != 0 ? render::collision_colour : nothing_colour;
    };
    const auto writer = [&](std::uint64_t element) {
        const Writer by = buffer.writes.written > 0 ? buffer.writers.at(element) : Writer{};
        return by.written() ? render::block_colour(capture.launch.block_idx(by.thread())) : nothing_colour;
    };
    mark.pictured = fmt::format("{} at {}", name, exercise.sizes[size].name);
    mark.pictures = {values_picture("Expected", expected, value_range(expected)),
                     values_picture("Got", {buffer.layout, buffer.after.all()}, value_range(expected))};
    if (comparison.differing > 0)
        mark.pictures.push_back(
            picture_of(fmt::format("Wrong, in red: {}", with_commas(comparison.differing)), buffer.layout, differs));
    mark.pictures.push_back(picture_of("Written by block", buffer.layout, writer));
}

}  // namespace gridlens::grade
