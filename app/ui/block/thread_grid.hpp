#pragma once

#include "ui/block/block_view.hpp"
#include "ui/block/cell_grid.hpp"

namespace gridlens::ui {

/// A cell for each thread of the block, by linear id: in its own shape, or a warp to a row.
[[nodiscard]] CellGrid thread_grid(const Launch& launch);

/// Colours the threads by the chosen variable, or else by what they are doing. Returns the keys to those colours.
render::Legend draw_block_threads(const render::Pen& pen, const Context& context, const CellGrid& grid, Rect view,
                                  std::span<const analysis::WarpState> warps, const std::string& variable);

/// Its variables, a line for each.
[[nodiscard]] std::string thread_tooltip(const Stepper& stepper, std::uint32_t thread);

}  // namespace gridlens::ui
