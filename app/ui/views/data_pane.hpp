#pragma once

#include <functional>
#include <map>

#include "render/data_picture.hpp"
#include "ui/shell/context.hpp"
#include "ui/widgets/pointer.hpp"

// A buffer that can be pointed at, alone or as one of several.
namespace gridlens::ui {

[[nodiscard]] Selection selection_at_cell(const Run& run, const CapturedBuffer& buffer, const render::DataMap& map,
                                          render::Cell cell);
[[nodiscard]] std::optional<render::Cell> cell_of(const Selection& selection, const CapturedBuffer& buffer,
                                                  const render::DataMap& map);

void draw_data_pane(Context& context, render::Graphics graphics, const render::Scene& scene, const Pane& pane,
                    const render::Camera& camera, const Pointer& pointer, render::CellCanvas& canvas);

/// Cut from the tile's top.
void draw_tile_title(Rect& tile, const std::string& words);

/// In a toolbar; nothing unless the buffer is a volume.
void choose_slice(ViewState& view, const render::DataMap& map);

/// Buffers side by side under one legend, which is that of `main`. Each has its own camera.
class DataTiles {
public:
    /// `note` takes the place of the layout in a buffer's title, and puts all on `main`'s scale of reads.
    void draw(Context& context, Rect rect, const Run& run, const std::vector<const CapturedBuffer*>& buffers,
              const CapturedBuffer& main, Colouring colouring,
              const std::function<std::string(const CapturedBuffer&)>& note = {});

private:
    struct Tile {
        render::Camera camera;
        render::CellCanvas canvas;
        render::Records records;
    };

    std::map<std::string, Tile> tiles_;  ///< By buffer.
};

}  // namespace gridlens::ui
