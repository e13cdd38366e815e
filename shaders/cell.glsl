// What the first pass knows about one element or thread, and the second pass or a cube draws.
struct Cell {
    vec3 colour;
    float hatch;  // 1 for stripes that rise (idle), -1 for stripes that fall (unwritten).
    uint block;   // Linear block + 1; 0 for none.
    uint flags;   // The bits below, and the warp within the block from bit 16.
};

const uint present = 1u, in_data = 2u, absent_lane = 4u, marked = 8u, running = 16u;
const uint picked_thread = 32u, picked_warp = 64u, picked_group = 128u;

uniform vec3 background, ink;

Cell empty_cell() { return Cell(background, 0.0, 0u, 0u); }

float luma(vec3 colour) { return dot(colour, vec3(0.299, 0.587, 0.114)); }
