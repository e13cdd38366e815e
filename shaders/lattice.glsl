// The first pass: a fragment for each visible cell or, far out, for each square of `lattice_step` cells a side.
// The including file defines cell_at.
uniform uvec2 first_cell;
uniform uint lattice_step;  // A power of two.

layout(location = 0) out vec4 out_colour;
layout(location = 1) out uvec2 out_ids;

void main() {
    uvec2 corner = first_cell + uvec2(gl_FragCoord.xy) * lattice_step;
    // A sample that is scattered within its square cannot beat against a pattern in the data, and one that is
    // fixed to the data does not shimmer when the view moves.
    uint hash = (corner.x * 0x9e3779b1u ^ corner.y) * 0x85ebca6bu;
    hash = (hash ^ hash >> 15) * 0xc2b2ae35u;
    Cell cell = cell_at(corner + (uvec2(hash >> 16, hash >> 23) & lattice_step - 1u));
    out_colour = vec4(cell.colour, (128.0 + 127.0 * cell.hatch) / 255.0);
    out_ids = uvec2(cell.block, cell.flags);
}
