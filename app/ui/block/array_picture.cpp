#include "ui/block/array_picture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <cmath>

#include "core/text.hpp"
#include "ui/block/block_view.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

using analysis::Spot;

ArrayPicture::ArrayPicture(const analysis::BlockTrace& trace, std::uint32_t array)
    : trace_(trace), array_(trace.arrays[array]), index_(array) {
    lay_out();
    read_start();
}

// A shared array has a cell for each number, and a buffer one for each element.
std::uint32_t ArrayPicture::element_of(Spot spot) const {
    const Layout& layout = array_.layout;
    return shared() || layout.channels == 1 ? spot.index
                                            : layout.element_at(std::uint64_t{spot.index} * size_of(layout.scalar));
}

std::uint32_t ArrayPicture::bank_of(Spot spot) const {
    return (array_.offset + spot.index * size_of(array_.layout.scalar)) / bank_bytes % banks;
}

void ArrayPicture::lay_out() {
    constexpr std::uint32_t most_whole = 128 * 128, most_cells = 256 * 256;
    std::vector<std::uint32_t> touched;
    for (const analysis::Change& change : trace_.changes) {
        if (change.spot.array == index_) touched.push_back(element_of(change.spot));
    }
    for (const analysis::FirstRead& read : trace_.first_reads) {
        if (read.spot.array == index_) touched.push_back(element_of(read.spot));
    }
    const Layout& layout = array_.layout;
    const auto count = static_cast<std::uint32_t>(shared() ? layout.scalars() : layout.elements());
    const bool in_rows = shared() ? array_.shape.size() > 1 : layout.extent.rank() > 1;
    const bool whole = shared() || touched.empty() || count <= (in_rows ? most_whole : 2048);
    width_ = !in_rows ? std::min(count, warp_size) : shared() ? array_.shape.back() * layout.channels : layout.extent.x;
    const std::uint32_t reach = whole ? count : std::ranges::max(touched) - std::ranges::min(touched);
    while (!in_rows && reach / width_ > 2 * width_) width_ *= 2;
    height_ = ceil_div(count, width_);

    Index3 first{width_, height_}, last;
    for (const std::uint32_t element : touched) {
        first = {std::min(first.x, element % width_), std::min(first.y, element / width_)};
        last = {std::max(last.x, element % width_), std::max(last.y, element / width_)};
    }
    const Dim3 margin{in_rows ? 2 : width_, in_rows ? 2U : 1U};
    if (!whole) corner_ = {first.x - std::min(first.x, margin.x), first.y - std::min(first.y, margin.y)};
    part_ = whole ? Dim3{width_, height_}
                  : Dim3{std::min(last.x + margin.x + 1, width_) - corner_.x,
                         std::min(last.y + margin.y + 1, height_) - corner_.y};
    const auto cells = [&] { return Dim3{ceil_div(part_.x, stride_.x), ceil_div(part_.y, stride_.y)}; };
    while (cells().count() > most_cells || std::max(cells().x, cells().y) > 2048)
        (cells().x > cells().y ? stride_.x : stride_.y) *= 2;
    grid.columns = cells().x;
    grid.rows = cells().y;
    // A few spare columns are there to shift the banks; more are only unused.
    const bool padded = shared() && in_rows && stride_.x == 1 && !touched.empty() &&
                        (width_ - last.x - 1) * 4 <= width_ && last.x % 4 == 3;
    used_columns_ = padded ? last.x + 1 : grid.columns;
}

void ArrayPicture::read_start() {
    start_.assign(std::size_t{grid.columns} * grid.rows, NAN);
    low_ = FLT_MAX;
    high_ = -FLT_MAX;
    const auto include = [&](float value) {
        if (!std::isfinite(value)) return;
        low_ = std::min(low_, value);
        high_ = std::max(high_, value);
    };
    for (const analysis::Change& change : trace_.changes) {
        if (change.spot.array == index_) include(analysis::Number{array_.layout.scalar, change.bits}.real());
    }
    const bool only_written = low_ <= high_ && std::ranges::none_of(trace_.first_reads, [&](const auto& read) {
                                  return read.spot.array == index_;
                              });
    std::vector<std::byte> row;
    const Layout& layout = array_.layout;
    for (std::uint32_t y = 0; !shared() && y < grid.rows; ++y) {
        const std::uint64_t first = std::uint64_t{corner_.y + y * stride_.y} * width_ + corner_.x;
        const std::uint64_t count =
            std::min<std::uint64_t>(part_.x, layout.elements() - std::min(first, layout.elements()));
        if (count == 0) continue;
        row.resize(layout.offset_of(count - 1) + size_of(layout.scalar));
        trace_.job->allocations[array_.allocation].contents.read(layout.offset_of(first), row);
        for (std::uint32_t x = 0; x * stride_.x < count; ++x) {
            const float value = start_[y * grid.columns + x] =
                load_scalar(layout.scalar, &row[layout.offset_of(x * stride_.x)]);
            if (!only_written) include(value);
        }
    }
}

std::optional<std::uint32_t> ArrayPicture::cell_of(Spot spot) const {
    if (spot.array != index_) return std::nullopt;
    const std::uint32_t element = element_of(spot), x = element % width_ - corner_.x, y = element / width_ - corner_.y;
    return x < part_.x && y < part_.y ? std::optional(y / stride_.y * grid.columns + x / stride_.x) : std::nullopt;
}

std::optional<Spot> ArrayPicture::spot_in(std::uint32_t cell) const {
    const Layout& layout = array_.layout;
    const std::uint64_t element = std::uint64_t{corner_.y + cell / grid.columns * stride_.y} * width_ + corner_.x +
                                  cell % grid.columns * stride_.x;
    if (element >= (shared() ? layout.scalars() : layout.elements())) return std::nullopt;
    return Spot{index_,
                static_cast<std::uint32_t>(shared() ? element : layout.offset_of(element) / size_of(layout.scalar))};
}

std::string ArrayPicture::detail() const {
    const Layout& layout = array_.layout;
    if (shared()) return array_.shape.empty() ? "" : fmt::format("[{}]", fmt::join(array_.shape, "]["));
    if (part_ == Dim3{width_, height_}) return to_string(layout.extent);
    if (layout.extent.rank() == 1)
        return fmt::format("[{}] to [{}]", corner_.y * width_,
                           std::min<std::uint64_t>((corner_.y + part_.y) * width_, layout.elements()) - 1);
    return fmt::format("rows {}–{}, columns {}–{}", corner_.y, corner_.y + part_.y - 1, corner_.x,
                       corner_.x + part_.x - 1);
}

void ArrayPicture::show(std::uint32_t accesses, bool by_bank) {
    accesses_ = accesses;
    by_bank_ = by_bank && shared();
    std::vector<float> values = start_;
    std::vector<State> states(values.size(), shared() ? State::absent : State::untouched);
    for (const analysis::FirstRead& read : trace_.first_reads) {
        if (read.access >= accesses) break;
        if (const auto cell = cell_of(read.spot)) states[*cell] = State::read;
    }
    for (const analysis::Change& change : trace_.changes) {
        if (change.access >= accesses) break;
        const auto cell = cell_of(change.spot);
        if (!cell) continue;
        states[*cell] = State::written;
        if (shared() || array_.layout.channels == 1 || spot_in(*cell) == change.spot)
            values[*cell] = analysis::Number{array_.layout.scalar, change.bits}.real();
    }
    set_cells_ = std::ranges::count(states, State::written);

    colours_.assign(values.size(), 0);
    const Colour dark = mix(theme().canvas, theme().field, 0.7F), light = mix(theme().field, theme().muted, 0.4F);
    for (std::uint32_t cell = 0; cell < values.size(); ++cell) {
        const float value = high_ > low_ && std::isfinite(values[cell])
                                ? std::clamp((values[cell] - low_) / (high_ - low_), 0.F, 1.F)
                                : 0.5F;
        const std::optional<Spot> spot = shared() || cell + grid.columns >= values.size() ? spot_in(cell) : Spot{};
        colours_[cell] = !spot                                  ? theme().canvas
                         : by_bank_                             ? distinct_colour(bank_of(*spot))
                         : cell % grid.columns >= used_columns_ ? theme().border
                         : states[cell] == State::absent        ? 0
                         : states[cell] == State::untouched ? mix(dark, light, value)
                                                            : shade_of(shared()                      ? shared_colour
                                                                       : states[cell] == State::read ? read_colour
                                                                                                     : written_colour,
                                                                       value);
    }
    texture_.assign({static_cast<int>(grid.columns), static_cast<int>(grid.rows)}, colours_.data());
    reading_.assign(values.size(), false);
    writing_ = reading_;
}

void ArrayPicture::touch(Spot spot, bool writes) {
    if (const auto cell = cell_of(spot)) (writes ? writing_ : reading_)[*cell] = true;
}

void ArrayPicture::draw(const Pen& pen, Rect view) const {
    const Rect seen{ImMax(grid.rect.min, view.min), ImMin(grid.rect.max, view.max)};
    if (seen.width() <= 0 || seen.height() <= 0) return;
    if (shared() && set_cells_ < colours_.size()) pen.hatch(seen, with_alpha(theme().muted, 0.35F), false);
    pen.image(grid.rect, texture_);
    pen.outline(grid.rect.inset(-1), theme().border);
    grid.draw_lines(pen, view);
    grid.outline(pen, reading_, reading_colour);
    grid.outline(pen, writing_, writing_colour);
    if (grid.cell_size().x < px(by_bank_ ? 13 : 20) || grid.cell_size().y < px(12) || stride_ != Dim3{}) return;
    grid.for_each_visible(view, [&](std::uint32_t cell) {
        const std::optional<Spot> spot = spot_in(cell);
        if (!spot) return;
        if (const auto number =
                by_bank_ ? analysis::Number{Scalar::u32, bank_of(*spot)} : number_at(trace_, *spot, accesses_))
            draw_number(pen, grid.rect_of(cell), *number, colours_[cell]);
    });
}

}  // namespace gridlens::ui
