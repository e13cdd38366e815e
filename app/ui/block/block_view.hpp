#pragma once

#include "render/legend.hpp"
#include "ui/shell/panel.hpp"

namespace gridlens::ui {

// What a colour means in all views of a block.
inline constexpr render::Colour read_colour = render::rgb(0x5aa9f0), written_colour = render::rgb(0x4fc59b),
                                shared_colour = render::rgb(0xa98df0), reading_colour = render::rgb(0xffd23f),
                                writing_colour = render::rgb(0xff7ab8), source_colour = render::rgb(0x3fe0ff),
                                result_colour = render::rgb(0xff9b45);

/// A value from 0 to 1 as a shade of the tint.
[[nodiscard]] render::Colour shade_of(render::Colour tint, float value);

/// "thread (3, 5)", for a linear id.
[[nodiscard]] std::string thread_label(const analysis::BlockTrace& trace, std::uint32_t thread);
/// Selects a thread of the traced block, or clears that selection, and leaves the playhead where it is.
void select_thread(Context& context, std::uint32_t thread);

/// A view of the Block place. It has the choice of block above it, and below it what has just happened.
class BlockView : public Panel {
public:
    void draw(Context& context, Rect rect) final;

protected:
    /// Continues the toolbar's line.
    virtual void draw_tools(Context& /*context*/) {}
    virtual void draw_block(Context& context, Rect rect) = 0;
    /// Before draw_block, whenever the trace is another.
    virtual void forget() {}
    /// Of the source, where the editor is not in sight.
    [[nodiscard]] virtual int lines_of_code() const { return 1; }

    /// At the playhead.
    [[nodiscard]] const std::vector<analysis::WarpState>& warps() const { return warps_; }

private:
    std::weak_ptr<const analysis::BlockTrace> trace_;
    std::optional<std::size_t> step_;
    std::vector<analysis::WarpState> warps_;
};

/// The two accesses of the race that is open, in a strip cut from the top.
void draw_race(Context& context, Rect& rect);

/// The lines between which a barrier would order a race's accesses, as a thread comes to them; empty if none would.
[[nodiscard]] std::optional<std::pair<int, int>> barrier_gap(const analysis::BlockTrace& trace, const Finding& race);

}  // namespace gridlens::ui
