// The Data view's cells. Agrees with render/data_map.cpp.
#include "elements.glsl"

uniform uvec3 extent;
uniform uint columns, slice;

Cell cell_at(uvec2 cell) {
#if WRAPPED
    if (cell.x >= columns) return empty_cell();
    uvec3 at = uvec3(cell.y * columns + cell.x, 0u, 0u);
#else
    uvec3 at = uvec3(cell, slice);
#endif
    if (all(lessThan(at, extent))) return element_cell(linear(at, extent));
#if OVERHANG == 1
    if (all(lessThan(at, grid_dim * block_dim))) return thread_cell(thread_over(at));
#elif OVERHANG == 2
    uint number = linear(at, extent);
    if ((WRAPPED == 1 || at.x < extent.x) && number < count(grid_dim) * count(block_dim)) return thread_cell(number);
#endif
    return empty_cell();
}

#include "lattice.glsl"
