#pragma once

#include <deque>

#include "ui/block/array_picture.hpp"
#include "ui/block/thread_grid.hpp"

namespace gridlens::ui {

/// A block's memory on one sheet, which can be zoomed: its buffers above, its shared arrays and threads below.
class Board {
public:
    explicit Board(std::shared_ptr<const analysis::BlockTrace> trace);

    void draw(Context& context, Rect rect, std::span<const analysis::WarpState> warps);

private:
    void show(const Context& context);
    void lay_out(Rect rect);
    void draw_journey(const render::Pen& pen, const Context& context) const;
    void point_at(Context& context, const render::Pen& pen, ImVec2 point, bool clicked) const;
    [[nodiscard]] std::string journey_words(const Stepper& stepper) const;

    struct Shown {
        analysis::Span now;
        bool by_bank = false;
        const render::Theme* theme = nullptr;
        std::optional<analysis::Spot> picked;

        bool operator==(const Shown&) const = default;
    };

    std::shared_ptr<const analysis::BlockTrace> trace_;
    std::deque<ArrayPicture> pictures_;
    CellGrid threads_;
    std::map<const CellGrid*, float> title_widths_;
    Shown shown_;
    std::optional<analysis::Journey> journey_;
    std::optional<analysis::Spot> journey_spot_;
    render::Legend thread_keys_;
    render::Camera camera_;
};

}  // namespace gridlens::ui
