#include <fmt/format.h>

#include <cmath>

#include "analysis/trace/tree.hpp"
#include "core/text.hpp"
#include "ui/block/thread_grid.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/pointer.hpp"

namespace gridlens::ui {
namespace {

using analysis::Tree;

/// The phases as rows, with an arrow from each cell that was read to the cell that was written.
class TreePanel : public BlockView {
private:
    void forget() override {
        tree_.reset();
        textures_.clear();
        window_ = {};
        steered_ = false;
    }

    void draw_tools(Context& /*context*/) override {
        ImGui::SameLine(0, px(12));
        caption(tree_ && tree_->cut_short ? "Only the first rows and cells are drawn."
                                          : "Click a cell to light all that went into it. The wheel zooms.");
    }

    void draw_block(Context& context, Rect rect) override {
        Stepper& stepper = context.workspace.stepper;
        const analysis::BlockTrace& trace = *stepper.trace();
        if (!tree_) {
            tree_ = tree_of(trace);
            painted_ = nullptr;
        }
        if (tree_->rows.empty())
            return placeholder(
                rect,
                "This block computes no cell from other cells, so it has no tree. A reduction or a scan has one.");
        if (std::exchange(painted_, &theme()) != &theme()) paint();
        legend_below(rect, {{Key::Kind::swatches, "written in this row", {shared_colour}},
                            {Key::Kind::swatches, "unchanged", {theme().field}},
                            {Key::Kind::heading, "Lanes"},
                            {Key::Kind::swatches, "active", {theme().accent}},
                            {Key::Kind::swatches, "idle", {theme().field}}});
        Pen(rect).fill(rect, theme().canvas);
        rect = rect.inset(px(10));
        Rect lanes = rect.cut_right(std::min(px(200), rect.width() * 0.27F));
        const Rect labels = rect.cut_left(px(66));
        rect.cut_right(px(10));
        const Rect ruler = rect.cut_top(px(20));
        plot_ = rect;
        pitch_ = std::min(rect.height() / std::max(tree_->rows.size() - 0.45F, 1.F), px(92));
        height_ = std::clamp(pitch_ * 0.4F, std::min(px(4), pitch_), px(30));

        const Pointer pointer = pointer_on("tree", {*context.workspace.current(), rect, 0});
        const bool fit = std::exchange(context.view.fit_block, false);
        steered_ = !fit && (steered_ || pointer.drag.x != 0 || pointer.zoom != 1);
        window_ = window_.moved(-pointer.drag.x / rect.width());
        if (pointer.zoom != 1)
            window_ = window_.zoomed((pointer.over->x - rect.min.x) / rect.width(), pointer.zoom,
                                     std::min(8.0 / tree_->columns.size(), 1.0));

        // While a lesson asks, what comes next is not given away.
        const auto reached = static_cast<std::size_t>(
            std::ranges::count_if(tree_->rows, [&](const Tree::Row& row) { return row.phase <= stepper.phase(); }));
        const std::size_t shown = context.classroom.asking() ? reached : tree_->rows.size();
        if (!steered_ && reached > 0) close_in_on(tree_->rows[reached - 1], stepper.picked.has_value());
        draw_ruler(trace, ruler);
        draw_rows(stepper, reached, shown);
        for (std::size_t row = 0; row < shown; ++row) draw_sides(stepper, row, labels, lanes);
        if (pointer.over && !context.classroom.asking()) point_at(stepper, *pointer.over, pointer.clicked);
    }

    /// On the columns that the row uses, so that the tip of a wide tree can be read; a picked cell needs them all.
    void close_in_on(const Tree::Row& row, bool whole) {
        constexpr double fewest = 16;
        window_ = {};
        if (whole || row.arrows.empty()) return;
        double first = DBL_MAX, end = 0;
        for (const Tree::Arrow arrow : row.arrows) {
            first = std::min<double>(first, std::min(arrow.from, arrow.to));
            end = std::max(end, std::max(arrow.from, arrow.to) + 1.0);
        }
        const auto columns = static_cast<double>(tree_->columns.size());
        const double length = std::min(std::max(end - first, fewest), columns);
        first = std::min(first, columns - length);
        window_ = {first / columns, (first + length) / columns};
    }

    void paint() {
        colours_.clear();
        for (const Tree::Row& row : tree_->rows) {
            double low = DBL_MAX, high = -DBL_MAX;
            for (std::size_t i = 0; i < row.values.size(); ++i) {
                if (!row.written[i] || !std::isfinite(row.values[i]->real())) continue;
                low = std::min(low, row.values[i]->real());
                high = std::max(high, row.values[i]->real());
            }
            for (std::size_t i = 0; i < row.values.size(); ++i) {
                const double share = row.written[i] && high > low ? (row.values[i]->real() - low) / (high - low) : 0.5;
                colours_.push_back(row.written[i]
                                       ? shade_of(shared_colour, std::isfinite(share) ? 0.3F + 0.45F * share : 1)
                                   : row.values[i] ? theme().field
                                                   : 0);
            }
        }
        textures_.clear();
        const std::size_t columns = tree_->columns.size();
        for (std::size_t row = 0; row < tree_->rows.size(); ++row)
            textures_.emplace_back(render::Texture::Format::cells)
                .assign({static_cast<int>(columns), 1}, &colours_[row * columns]);
    }

    [[nodiscard]] CellGrid grid_of(std::size_t row) const {
        const auto columns = static_cast<std::uint32_t>(tree_->columns.size());
        const float whole = std::min<float>(plot_.width() / window_.length(), columns * px(64));
        const ImVec2 corner{whole < plot_.width() ? plot_.centre().x - whole / 2
                                                  : static_cast<float>(plot_.min.x - window_.from * whole),
                            plot_.min.y + row * pitch_};
        return {{corner, corner + ImVec2(whole, height_)}, columns};
    }

    void draw_ruler(const analysis::BlockTrace& trace, Rect strip) const {
        const Pen pen(strip);
        const CellGrid grid = grid_of(0);
        const auto step = std::bit_ceil(static_cast<std::uint32_t>(std::ceil(px(26) / grid.cell_size().x)));
        float free_from = strip.min.x;
        std::optional<std::uint32_t> named;
        for (std::uint32_t column = 0; column < grid.columns; ++column) {
            const analysis::Spot spot = tree_->columns[column];
            const Rect cell = grid.rect_of(column);
            const std::string words = named == spot.array ? fmt::to_string(spot.index) : spot_text(trace, spot);
            const float width = text_size(words, small_font).x,
                        left = std::max(cell.centre().x - width / 2, strip.min.x);
            if ((named == spot.array && spot.index % step != 0) || cell.centre().x < strip.min.x || left < free_from ||
                left + width > strip.max.x)
                continue;
            free_from =
                pen.text({left, strip.min.y}, words, named == spot.array ? theme().muted : theme().text).max.x + px(6);
            named = spot.array;
        }
    }

    void draw_rows(const Stepper& stepper, std::size_t reached, std::size_t shown) const {
        constexpr std::size_t most_arrows = 7000;  // A draw list has 65,536 corners.
        const Pen pen(plot_.inset(-px(2)));
        const float cell = grid_of(0).cell_size().x;
        std::size_t arrows = 0;
        for (const Tree::Row& row : tree_->rows) arrows += row.arrows.size();
        const auto every = static_cast<std::uint32_t>(arrows * window_.length() / most_arrows) * 2 + 1;

        // From the picked cell upwards, those that went into it.
        std::vector<bool> lit(tree_->columns.size());
        const auto picked = std::ranges::find(tree_->columns, stepper.picked);
        for (std::size_t index = shown; index-- > 0;) {
            const Tree::Row& row = tree_->rows[index];
            const CellGrid grid = grid_of(index);
            const bool here = index + 1 == reached && picked != tree_->columns.end();
            if (here) lit[picked - tree_->columns.begin()] = true;
            pen.image(grid.rect, textures_[index]);
            grid.draw_lines(pen, plot_);
            if (cell >= px(18) && height_ >= px(12)) {
                grid.for_each_visible(plot_, [&](std::uint32_t column) {
                    if (row.values[column])
                        draw_number(pen, grid.rect_of(column), *row.values[column],
                                    colours_[index * grid.columns + column]);
                });
            }
            grid.outline(pen, lit, here ? rgb(0xffffff) : source_colour);

            std::vector<bool> above = lit;
            for (std::size_t column = 0; column < lit.size(); ++column)
                above[column] = lit[column] && !row.written[column];
            for (const Tree::Arrow arrow : index > 0 ? std::span(row.arrows) : std::span<const Tree::Arrow>()) {
                above[arrow.from] = above[arrow.from] || lit[arrow.to];
                const ImVec2 from{grid.rect_of(arrow.from).centre().x, grid.rect.max.y - pitch_},
                    to{grid.rect_of(arrow.to).centre().x, grid.rect.min.y};
                if (arrow.to % every != 0 || std::max(from.x, to.x) < plot_.min.x ||
                    std::min(from.x, to.x) > plot_.max.x)
                    continue;
                const Colour colour =
                    with_alpha(lit[arrow.to] ? source_colour : theme().muted, std::clamp(cell / px(9), 0.4F, 1.F));
                pen.path(std::array{from, to}, colour);
                if (cell < px(12)) continue;
                const ImVec2 back = (from - to) * (px(7) / std::hypot(from.x - to.x, from.y - to.y)),
                             side{-back.y * 0.4F, back.x * 0.4F};
                pen.triangle(to, to + back + side, to + back - side, colour);
            }
            lit = std::move(above);
            landmark(fmt::format("tree row {}: {} arrows", index + 1, row.arrows.size()), grid.rect);
        }
        if (reached < shown)
            pen.fill({{plot_.min.x - px(2), reached == 0 ? plot_.min.y : grid_of(reached - 1).rect.max.y + px(2)},
                      plot_.max + ImVec2(px(2), px(2))},
                     with_alpha(theme().canvas, 0.3F));
    }

    void draw_sides(const Stepper& stepper, std::size_t index, Rect labels, Rect lanes) const {
        const Tree::Row& row = tree_->rows[index];
        const float y = grid_of(index).rect.centre().y;
        const bool now = row.line > 0 && row.phase == stepper.phase();
        const Pen pen({labels.min, lanes.max + ImVec2(0, px(8))});
        const Font font{now ? Face::bold : Face::regular, 15};
        if (pitch_ >= px(13))
            pen.text({labels.min.x, y}, row.line == 0 ? "at first" : fmt::format("phase {}", row.phase + 1),
                     now ? theme().text : theme().muted, font, left_middle);
        if (row.line == 0) return;

        // A warp to a line, so that it shows whether the active lanes stay together.
        const std::uint32_t threads = stepper.trace()->job->launch.threads_per_block(), warps = row.writers.size();
        const Rect words = lanes.cut_right(lanes.width() > px(150) ? px(96) : 0);
        const float height = std::min({pitch_ - px(4), px(8) * warps, px(64)});
        const CellGrid grid{{{lanes.min.x, y - height / 2}, {lanes.max.x - px(6), y + height / 2}},
                            std::min(threads, warp_size),
                            warps};
        pen.fill(grid.rect, theme().field);
        std::uint32_t active = 0, active_warps = 0;
        for (std::uint32_t warp = 0; warp < warps; ++warp) {
            active += std::popcount(row.writers[warp]);
            active_warps += row.writers[warp] != 0;
            for (std::uint64_t left = row.writers[warp]; left != 0;) {
                const int first = std::countr_zero(left), count = std::countr_one(left >> first);
                const Rect run{grid.rect_of(warp * grid.columns + first).min,
                               grid.rect_of(warp * grid.columns + first + count - 1).max};
                pen.fill({run.min, {run.max.x, std::max(run.max.y, run.min.y + 1)}}, theme().accent);
                left &= ~std::uint64_t{0} << (first + count);
            }
        }
        landmark(
            fmt::format("tree row {}: {} in {}", index + 1, counted(active, "thread"), counted(active_warps, "warp")),
            grid.rect);
        if (words.width() == 0 || pitch_ < px(13)) return;
        const bool two_lines = pitch_ >= px(30) && warps > 1;
        pen.text({words.min.x, y - (two_lines ? px(7) : 0)}, counted(active, "thread"),
                 now ? theme().text : theme().muted, font, left_middle);
        if (two_lines)
            pen.text({words.min.x, y + px(7)}, "in " + counted(active_warps, "warp"), theme().muted,
                     {Face::regular, 15}, left_middle);
    }

    void point_at(Stepper& stepper, ImVec2 point, bool clicked) const {
        const auto index =
            static_cast<std::size_t>(std::max((point.y - plot_.min.y + (pitch_ - height_) / 2) / pitch_, 0.F));
        const auto column = index < tree_->rows.size()
                                ? grid_of(index).cell_at({point.x, grid_of(index).rect.centre().y})
                                : std::nullopt;
        if (!column) return;
        const Tree::Row& row = tree_->rows[index];
        const analysis::Spot spot = tree_->columns[*column];
        Pen(plot_.inset(-px(2))).outline(grid_of(index).rect_of(*column), theme().text, 1.5F);
        tooltip((row.values[*column] ? row.values[*column]->exact() : "not set") +
                    (row.written[*column] ? fmt::format(", written in phase {}", row.phase + 1) : ""),
                spot_words(*stepper.trace(), spot));
        if (!clicked) return;
        stepper.picked = stepper.picked == spot && stepper.phase() == row.phase ? std::nullopt : std::optional(spot);
        stepper.go_to(stepper.trace()->phases[row.phase].last_step);
    }

    std::optional<Tree> tree_;
    const Theme* painted_ = nullptr;
    std::vector<Colour> colours_;
    std::vector<render::Texture> textures_;  ///< By row.
    Extent window_;
    bool steered_ = false;  ///< The user has zoomed or panned.
    Rect plot_;
    float pitch_ = 0, height_ = 0;  ///< From one row to the next, and of a row's cells.
};

}  // namespace

std::unique_ptr<Panel> tree_panel() { return std::make_unique<TreePanel>(); }

}  // namespace gridlens::ui
