#pragma once

#include "ui/block/cell_grid.hpp"

namespace gridlens::ui {

/// One array of a traced block, at one step. Of a large buffer it has the part that the block touches, and where even
/// that is large, one cell stands for several elements.
class ArrayPicture {
public:
    ArrayPicture(const analysis::BlockTrace& trace, std::uint32_t array);

    [[nodiscard]] std::uint32_t array() const { return index_; }
    [[nodiscard]] const std::string& name() const { return array_.name; }
    [[nodiscard]] bool shared() const { return array_.shared; }
    /// Its shape, and which part of it is drawn.
    [[nodiscard]] std::string detail() const;
    [[nodiscard]] bool has_padding() const { return used_columns_ < grid.columns; }
    [[nodiscard]] std::uint32_t set_cells() const { return set_cells_; }

    /// Takes the state after these many accesses, with nothing being touched.
    void show(std::uint32_t accesses, bool by_bank);
    void touch(analysis::Spot spot, bool writes);
    void draw(const render::Pen& pen, render::Rect view) const;

    [[nodiscard]] std::optional<std::uint32_t> cell_of(analysis::Spot spot) const;
    [[nodiscard]] std::optional<analysis::Spot> spot_in(std::uint32_t cell) const;

    CellGrid grid;

private:
    enum class State : std::uint8_t { absent, untouched, read, written };

    [[nodiscard]] std::uint32_t element_of(analysis::Spot spot) const;
    [[nodiscard]] std::uint32_t bank_of(analysis::Spot spot) const;
    void lay_out();
    void read_start();

    const analysis::BlockTrace& trace_;
    const analysis::TracedArray& array_;
    std::uint32_t index_;
    std::uint32_t width_ = 1, height_ = 1;  ///< Of the whole array as a plane.
    Index3 corner_;                         ///< Of the part that is drawn.
    Dim3 part_, stride_;                    ///< Its elements, and those to a cell.
    std::uint32_t used_columns_ = 0, set_cells_ = 0, accesses_ = 0;
    bool by_bank_ = false;
    float low_ = 0, high_ = 0;
    std::vector<float> start_;  ///< By cell, as those below.
    std::vector<render::Colour> colours_;
    std::vector<bool> reading_, writing_;
    render::Texture texture_{render::Texture::Format::cells};
};

}  // namespace gridlens::ui
