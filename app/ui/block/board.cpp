#include "ui/block/board.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "analysis/check.hpp"
#include "core/text.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/pointer.hpp"

namespace gridlens::ui {
namespace {

constexpr float title_height = 22, box_gap = 18, largest_cell = 44;

/// With square cells, unless that would make it a hair's breadth.
ImVec2 box_size(const CellGrid& grid, ImVec2 room) {
    const float cell = std::min({room.x / grid.columns, room.y / grid.rows, px(largest_cell)});
    return {std::max(cell * grid.columns, std::min(px(12), room.x)),
            std::max(cell * grid.rows, std::min(px(12), room.y))};
}

/// Stands the grids side by side, as large as the band allows.
void fill_band(Rect band, const std::vector<CellGrid*>& grids, std::map<const CellGrid*, float>& title_widths) {
    band.cut_top(px(title_height));
    const float width = band.width() - px(box_gap) * (grids.size() - 1.F),
                least = std::min(px(120), width / grids.size());
    ImVec2 room{width, band.height()};
    const auto taken = [&] {
        ImVec2 sum;
        for (const CellGrid* grid : grids)
            sum = {sum.x + std::max(box_size(*grid, room).x, least), std::max(sum.y, box_size(*grid, room).y)};
        return sum;
    };
    while (taken().x > width + 1 && room.x > 1) room.x *= 0.97F;
    ImVec2 at = band.min + (ImVec2(width, band.height()) - taken()) / 2;
    for (CellGrid* grid : grids) {
        grid->rect = {at, at + box_size(*grid, room)};
        at.x += (title_widths[grid] = std::max(grid->rect.width(), least)) + px(box_gap);
    }
}

void draw_box_title(const Pen& pen, const CellGrid& grid, float width, const std::string& name,
                    const std::string& detail) {
    const float y = grid.rect.min.y - px(title_height) / 2 - px(1);
    const Rect taken = pen.text({grid.rect.min.x, y}, shortened(name, small_bold_font, width), theme().text,
                                small_bold_font, left_middle);
    const float left = width + px(box_gap) - taken.width() - px(12);
    if (left > px(24))
        pen.text({taken.max.x + px(6), y}, shortened(detail, small_font, left), theme().muted, small_font, left_middle);
    landmark("array " + name, grid.rect);
}

/// "a[row 3, column 5]" for one or two, and "56 cells of a_tile and b_tile" for more.
std::string spots_words(const analysis::BlockTrace& trace, const std::vector<analysis::Spot>& spots) {
    std::vector<std::string> names;
    for (const analysis::Spot spot : spots) {
        const std::string name = spots.size() <= 2 ? spot_words(trace, spot) : trace.arrays[spot.array].name;
        if (names.empty() || names.back() != name) names.push_back(name);
    }
    const std::string lead =
        spots.size() <= 2 ? ""
                          : counted(spots.size(), trace.arrays[spots[0].array].shared ? "cell" : "element") + " of ";
    return fmt::format("{}{}", lead, fmt::join(names, " and "));
}

}  // namespace

Board::Board(std::shared_ptr<const analysis::BlockTrace> trace)
    : trace_(std::move(trace)), threads_(thread_grid(trace_->job->launch)) {
    for (std::uint32_t i = 0; i < trace_->arrays.size(); ++i) {
        if (trace_->arrays[i].used || trace_->arrays[i].shared) pictures_.emplace_back(*trace_, i);
    }
}

void Board::show(const Context& context) {
    const Stepper& stepper = context.workspace.stepper;
    const Shown wanted{stepper.now(), context.view.variable == "banks", &theme(), stepper.picked};
    if (std::exchange(shown_, wanted) == wanted) return;
    const std::uint32_t end = accesses_through(*trace_, wanted.now.last);
    std::vector<ArrayPicture*> by_array(trace_->arrays.size());
    for (ArrayPicture& picture : pictures_) {
        picture.show(end, wanted.by_bank);
        by_array[picture.array()] = &picture;
    }
    for (std::uint32_t i = trace_->steps[wanted.now.first].first_access; i < end; ++i) {
        const analysis::TracedAccess& access = trace_->accesses[i];
        for_each_lane(access.active, [&](std::uint32_t lane) {
            trace_->for_each_spot(access, lane, [&](analysis::Spot spot) {
                by_array[spot.array]->touch(spot, access.kind != Fault::Access::load);
            });
        });
    }
    // It stays the same for as long as the value does.
    const bool same_value = journey_ && wanted.picked && journey_spot_ == wanted.picked &&
                            journey_->change == last_change(*trace_, *wanted.picked, end);
    journey_spot_ = wanted.picked;
    if (!same_value) journey_ = wanted.picked ? std::optional(journey_of(*trace_, *wanted.picked, end)) : std::nullopt;
}

void Board::lay_out(Rect rect) {
    std::vector<CellGrid*> above, below;
    for (ArrayPicture& picture : pictures_) (picture.shared() ? below : above).push_back(&picture.grid);
    below.push_back(&threads_);
    // A band that needs less than its half leaves the rest to the other.
    const auto needs = [&](const std::vector<CellGrid*>& grids) {
        if (grids.empty()) return 0.F;
        fill_band(rect, grids, title_widths_);
        return std::ranges::max(grids, {}, [](const CellGrid* grid) { return grid->rect.height(); })->rect.height() +
               px(title_height + 8);
    };
    const float upper = needs(above), lower = needs(below), height = rect.height();
    const float split = upper + lower <= height ? upper + (height - upper - lower) / 2
                                                : std::min(upper, std::max(height * 0.48F, height - lower));
    if (rect.width() > 3.4F * height && !above.empty()) {
        below.insert(below.begin(), above.begin(), above.end());
    } else if (!above.empty()) {
        Rect band = rect.cut_top(split);
        band.cut_bottom(px(6));
        fill_band(band, above, title_widths_);
    }
    fill_band(rect, below, title_widths_);
}

std::string Board::journey_words(const Stepper& stepper) const {
    const auto number = number_at(*trace_, *stepper.picked, accesses_through(*trace_, stepper.step()));
    std::string words = spot_words(*trace_, *stepper.picked) + (number ? " = " + number->brief() : " is not set");
    if (const analysis::Change* change = journey_->change) {
        words += fmt::format(", put there by {} on {}", thread_label(*trace_, change->thread),
                             line_words(trace_->steps[trace_->accesses[change->access].step].line));
        if (!journey_->from.empty()) words += ", from " + spots_words(*trace_, journey_->from);
        if (!journey_->origins.empty()) words += ", which go back to " + spots_words(*trace_, journey_->origins);
    }
    const std::uint32_t readers = journey_->reader_count();
    if (readers == 0) return words + (number ? ". No thread of this block reads it." : ".");
    words += fmt::format(". {} read{} it", counted(readers, "thread"), readers == 1 ? "s" : "");
    if (!journey_->variables.empty()) words += fmt::format(" into {}", fmt::join(journey_->variables, ", "));
    if (!journey_->to.empty()) words += ", and it goes into " + spots_words(*trace_, journey_->to);
    return words + (journey_->ends.empty() ? "" : " and from there into " + spots_words(*trace_, journey_->ends)) + ".";
}

void Board::draw_journey(const Pen& pen, const Context& context) const {
    const auto centre_of = [&](analysis::Spot spot) -> std::optional<ImVec2> {
        for (const ArrayPicture& picture : pictures_) {
            if (const auto cell = picture.cell_of(spot)) return picture.grid.rect_of(*cell).centre();
        }
        return std::nullopt;
    };
    const analysis::Spot picked = *context.workspace.stepper.picked;
    for (const ArrayPicture& picture : pictures_) {
        for (const auto& [spots, colour] :
             {std::pair(&journey_->origins, source_colour), std::pair(&journey_->from, source_colour),
              std::pair(&journey_->ends, result_colour), std::pair(&journey_->to, result_colour)}) {
            if (context.classroom.asking()) break;
            std::vector<bool> cells(std::size_t{picture.grid.columns} * picture.grid.rows);
            for (const analysis::Spot spot : *spots) {
                const auto cell = picture.cell_of(spot);
                if (!cell) continue;
                cells[*cell] = true;
                if (spots->size() > 2 || spots == &journey_->origins || spots == &journey_->ends || !centre_of(picked))
                    continue;
                pen.path(std::array{*centre_of(spot), *centre_of(picked)}, with_alpha(near_black, 0.6F), 3.5F);
                pen.path(std::array{*centre_of(spot), *centre_of(picked)}, colour, 1.5F);
            }
            picture.grid.outline(pen, cells, colour);
        }
        if (const auto cell = picture.cell_of(picked)) pen.ring(picture.grid.rect_of(*cell), rgb(0xffffff));
    }
    if (context.classroom.asking()) return;
    std::vector<bool> readers(std::size_t{threads_.columns} * threads_.rows);
    for (std::uint32_t warp = 0; warp < journey_->readers.size(); ++warp)
        for_each_lane(journey_->readers[warp], [&](std::uint32_t lane) { readers[warp * warp_size + lane] = true; });
    threads_.outline(pen, readers, result_colour);
    if (journey_->change) pen.ring(threads_.rect_of(journey_->change->thread), source_colour);
}

void Board::point_at(Context& context, const Pen& pen, ImVec2 point, bool clicked) const {
    Stepper& stepper = context.workspace.stepper;
    const bool tells = !context.classroom.asking();
    if (const auto thread = threads_.cell_at(point); thread && *thread < trace_->job->launch.threads_per_block()) {
        pen.outline(threads_.rect_of(*thread), theme().text, 1.5F);
        if (tells) tooltip(thread_tooltip(stepper, *thread), thread_label(*trace_, *thread));
        if (clicked) select_thread(context, *thread);
        return;
    }
    std::optional<analysis::Spot> spot;
    for (const ArrayPicture& picture : pictures_) {
        const auto cell = picture.grid.cell_at(point);
        if (!cell || !picture.spot_in(*cell)) continue;
        spot = picture.spot_in(*cell);
        pen.outline(picture.grid.rect_of(*cell), theme().text, 1.5F);
        const auto number = number_at(*trace_, *spot, accesses_through(*trace_, stepper.step()));
        if (tells) tooltip(number ? number->exact() : "not set", spot_words(*trace_, *spot));
    }
    if (clicked) stepper.picked = stepper.picked == spot ? std::nullopt : spot;
}

void Board::draw(Context& context, Rect rect, std::span<const analysis::WarpState> warps) {
    const Stepper& stepper = context.workspace.stepper;
    show(context);
    const bool has_shared = std::ranges::any_of(pictures_, &ArrayPicture::shared);
    Legend legend{{Key::Kind::swatches, "read so far", {read_colour}},
                  {Key::Kind::swatches, "written so far", {written_colour}},
                  {Key::Kind::ring, "read now", {reading_colour}},
                  {Key::Kind::ring, "written now", {writing_colour}}};
    if (has_shared)
        legend.push_back(
            shown_.by_bank
                ? Key{Key::Kind::swatches, "banks", {distinct_colour(0), distinct_colour(1), distinct_colour(2)}}
                : Key{Key::Kind::falling_hatch, "not set", {theme().canvas}});
    if (std::ranges::any_of(pictures_, &ArrayPicture::has_padding) && !shown_.by_bank)
        legend.push_back({Key::Kind::swatches, "padding", {theme().border}});
    legend.insert(legend.end(), thread_keys_.begin(), thread_keys_.end());
    // Room for two lines either way, so that nothing moves under the pointer.
    const Rect foot = rect.cut_bottom(px(48));
    if (journey_ && !context.classroom.asking()) {
        const std::string words = journey_words(stepper);
        const float width = foot.width() - px(24);
        Pen(foot).paragraph({foot.min.x + px(12), foot.centre().y - paragraph_size(words, small_font, width).y / 2},
                            words, theme().text, small_font, width);
        landmark(words, foot);
    } else {
        draw_legend(legend, {foot.min + ImVec2(px(12), px(3)), foot.max - ImVec2(px(12), 0)});
    }

    // The plane's unit is a pixel of the whole sheet.
    const Pointer pointer = pointer_on("board", {*context.workspace.current(), rect, 0});
    camera_.fitted |= std::exchange(context.view.fit_block, false) || drawing_picture();
    steer(camera_, pointer, rect, {{rect.width() / 2, rect.height() / 2}},
          {std::lround(rect.width()), std::lround(rect.height())}, 60);
    lay_out(Rect{{}, rect.size()}.inset(px(12)));
    const Viewport viewport{rect, camera_};
    const auto place = [&](CellGrid& grid) {
        grid.rect = {viewport.to_screen({grid.rect.min.x, grid.rect.min.y}),
                     viewport.to_screen({grid.rect.max.x, grid.rect.max.y})};
        return title_widths_[&grid] * static_cast<float>(camera_.zoom);
    };
    const Pen pen(rect);
    pen.fill(rect, theme().canvas);
    for (ArrayPicture& picture : pictures_) {
        const float width = place(picture.grid);
        draw_box_title(pen, picture.grid, width, picture.name(),
                       picture.detail() + (picture.shared() ? " shared" : ""));
        picture.draw(pen, rect);
        if (picture.shared())
            landmark(fmt::format("{} has {} set", picture.name(), picture.set_cells()), picture.grid.rect);
    }
    const float width = place(threads_);
    thread_keys_ = draw_block_threads(pen, context, threads_, rect, warps, context.view.variable);
    draw_box_title(pen, threads_, width, thread_keys_[0].label, to_string(trace_->job->launch.block));
    if (journey_) draw_journey(pen, context);
    if (pointer.over) point_at(context, pen, *pointer.over, pointer.clicked);
}

}  // namespace gridlens::ui
