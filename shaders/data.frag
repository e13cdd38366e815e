// The Data view's cells. Agrees with render/data_map.cpp.
#include "elements.glsl"

uniform uvec3 extent;
uniform uint columns, slice;

// A thread past the edge that still worked is kept faint, so that it is not taken for an element.
Cell overhang_cell(uint number) {
    Cell cell = thread_cell(number);
    if (cell.hatch == 0.0) cell.colour = mix(background, cell.colour, 0.45);
    return cell;
}

Cell cell_at(uvec2 cell) {
#if WRAPPED
    if (cell.x >= columns) return empty_cell();
    uvec3 at = uvec3(cell.y * columns + cell.x, 0u, 0u);
#else
    uvec3 at = uvec3(cell, slice);
#endif
    if (all(lessThan(at, extent))) return element_cell(linear(at, extent));
#if OVERHANG == 1
    if (all(lessThan(at, grid_dim * block_dim))) return overhang_cell(thread_over(at));
#elif OVERHANG == 2
    uint number = linear(at, extent);
    if ((WRAPPED == 1 || at.x < extent.x) && number < count(grid_dim) * count(block_dim)) return overhang_cell(number);
#endif
    return empty_cell();
}

#include "lattice.glsl"
