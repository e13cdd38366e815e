#include "analysis/shadow.hpp"

#include <bit>

namespace gridlens::analysis {
namespace {

/// Gives each new cell the contents of the old one that it lies in.
template <typename Cell>
Bytes split_cells(const Bytes& old, bool used, std::uint64_t cells, int shift) {
    Bytes split(cells * sizeof(Cell));
    for (std::size_t i = 0; used && i < cells; ++i) split.span<Cell>()[i] = old.span<Cell>()[i >> shift];
    return split;
}

}  // namespace

void Shadow::refine(std::uint32_t size) {
    const int shift = std::countr_zero(size);
    const std::size_t cells = ceil_div<std::size_t>(bytes_, size);
    writes_ = split_cells<Touch>(writes_, writes_.size() > 0, cells, shift_ - shift);
    readers_ = split_cells<Readers>(readers_, read_, cells, shift_ - shift);
    cell_size_ = size;
    shift_ = shift;
}

}  // namespace gridlens::analysis
