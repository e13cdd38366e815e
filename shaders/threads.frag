// The Threads view's cells. Agrees with render/thread_map.cpp.
#include "colours.glsl"

uniform uvec2 tile;  // A block's cells, without the gap of one cell before it.
uniform uint tiles_across;
uniform float gaps;  // Falls to 0 as the gaps get finer than the pixels; they then take the block's colour.

Cell cell_at(uvec2 at) {
    uvec2 place = at / (tile + 1u), inside = at - place * (tile + 1u);
    uint block = place.y * tiles_across + place.x, threads = count(block_dim);
    if (place.x >= tiles_across || block >= count(grid_dim)) return empty_cell();

    bool gap = inside.x == 0u || inside.y == 0u;
    inside = max(inside, 1u) - 1u;
    uint in_block = inside.y * tile.x + inside.x;
    Cell cell = thread_cell(block * threads + min(in_block, threads - 1u));
    if (!gap && in_block < threads) return cell;

    bool lane = !gap && in_block < (threads + 31u & ~31u);
    cell.colour = mix(cell.colour, lane ? neutral : background, gaps);
    cell.hatch *= 1.0 - gaps;
    cell.flags = lane ? cell.flags & ~picked_thread | absent_lane : 0u;
    cell.block = lane ? cell.block : 0u;
    return cell;
}

#include "lattice.glsl"
