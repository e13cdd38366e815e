// An instance for each cube: the three faces that look at the viewer, as a fan around their common corner.
// Agrees with render/cube_map.cpp.
#if SUBJECT == 3
#include "elements.glsl"
#else
#include "colours.glsl"
#endif

uniform uvec3 cubes, fold, group, subject_extent;
uniform uint first_layer, shown_block;
uniform vec3 spread, centre, toward_viewer;
uniform vec3 to_right, to_down, to_depth;  // From the scene to clip space.
uniform float side;

out vec3 on_cube;  // 1 on an axis means on that axis's visible face.
flat out vec4 cube_colour;
flat out uint cube_flags;

Cell cell_at(uvec3 at) {
#if SUBJECT == 0
    uint block = linear(at, grid_dim);
    Thread first = recorded_thread(block * count(block_dim));
    bool idle = fetch_blocks(block).y == 0u;
    Cell cell = cell_of(first, idle ? mix(background, tint_of(first), 0.3) : tint_of(first), neutral);
    cell.hatch = float(idle);
    cell.flags = (cell.flags & picked_group) != 0u ? picked_thread : 0u;
    return cell;
#elif SUBJECT == 1
    return thread_cell(thread_over(at));
#elif SUBJECT == 2
    return thread_cell(shown_block * count(block_dim) + linear(at, block_dim));
#else
    return element_cell(linear(at, subject_extent));
#endif
}

void main() {
    const int fan[8] = int[8](7, 1, 3, 2, 6, 4, 5, 1);
    uint instance = uint(gl_InstanceID);
    uvec3 at = uvec3(instance % cubes.x, instance / cubes.x % cubes.y, instance / cubes.x / cubes.y + first_layer) * fold;
    Cell cell = cell_at(at);
    cube_colour = vec4(cell.colour, cell.hatch);
    cube_flags = cell.flags;

    on_cube = vec3(ivec3(fan[gl_VertexID]) >> ivec3(0, 1, 2) & 1);
    vec3 size = vec3(min(fold, subject_extent - at));
    vec3 middle = vec3(at) + vec3(at / group) * spread + 0.5 * size - centre;
    vec3 corner = middle + (on_cube - 0.5) * toward_viewer * size * side;
    gl_Position = vec4(dot(corner, to_right), dot(corner, to_down), dot(corner, to_depth), 1.0);
}
