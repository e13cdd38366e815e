// A thread's colour, under the colouring, the selection and the playhead. Agrees with render/palette.cpp.
#include "cell.glsl"
#include "records.glsl"

#define BY_BLOCK 0
#define BY_THREAD 1
#define BY_WARP 2
#define BY_LANE 3
#define BY_SM 4
#define BY_TIME 5
#define BY_WRITES 6
#define BY_READS 7
#define BY_VALUE 8

uniform sampler2D palette;
uniform uvec3 cluster_dim;
uniform float contrast;  // Falls to 0 as a pattern gets finer than the pixels, which would give moiré.
uniform float duration_ns, playhead_ns, last_thread, last_block;
uniform ivec4 picked;  // Thread, warp within its block, block and SM; -1 for none.
uniform vec3 neutral, glow, one_writer, several_writers, collision;

vec3 distinct(uint index) { return texelFetch(palette, ivec2(index & 255u, 0), 0).rgb; }
vec3 ramp(float t) { return texelFetch(palette, ivec2(clamp(t * 256.0, 0.0, 255.0), 1), 0).rgb; }

vec3 block_colour(uvec3 block_idx) {
#if CLUSTERS
    uvec3 at = block_idx / cluster_dim, within = block_idx - at * cluster_dim;
    float shade = 1.0 - 0.28 * float((within.x + within.y + within.z) & 1u);
#else
    uvec3 at = block_idx;
    float shade = 1.0;
#endif
    return shade * texelFetch(palette, ivec2((at.x * 4u + at.y * 6u + at.z * 3u) % 11u, 2), 0).rgb;
}

vec3 tint_of(Thread thread) {
#if COLOURING == BY_BLOCK && BLOCKS_IN_ORDER
    return ramp(float(thread.block) / last_block);
#elif COLOURING == BY_BLOCK
    return block_colour(thread.block_idx);
#elif COLOURING == BY_THREAD
    return mix(vec3(0.3, 0.55, 0.5), ramp(float(thread.in_block) / last_thread), contrast);
#elif COLOURING == BY_WARP
    return mix(vec3(0.68), distinct(thread.in_block >> 5), contrast);
#elif COLOURING == BY_LANE
    return mix(vec3(0.3, 0.55, 0.5), ramp(float(thread.lane) / 31.0), contrast);
#elif COLOURING == BY_SM
    return mix(vec3(0.68), distinct(thread.sm), contrast);
#elif COLOURING == BY_TIME
    return ramp(block_life(thread.block).x / duration_ns);
#else
    return one_writer;
#endif
}

// Dims what lies outside the selection.
vec3 unpicked(vec3 colour, float amount) { return mix(colour, mix(background, vec3(luma(colour)), 0.15), amount); }

// The cell of a thread, or of an element that it wrote. `waiting` is the colour until its block has finished.
Cell cell_of(Thread thread, vec3 colour, vec3 waiting) {
    uint warp = thread.in_block >> 5;
    Cell cell = Cell(colour, 0.0, thread.block + 1u, present | warp << 16);
#if PLAYING
    vec2 life = block_life(thread.block);
    if (playhead_ns < life.x) {
        cell.colour = waiting;
    } else if (playhead_ns < life.y) {
        float done = (playhead_ns - life.x) / (life.y - life.x);
        cell.colour = mix(waiting, mix(tint_of(thread), glow, 0.85), 0.4 + 0.55 * done);
        cell.flags |= running;
    }
#endif
    bool in_block = int(thread.block) == picked.z, on_sm = int(thread.sm) == picked.w;
    if (int(thread.number) == picked.x) cell.flags |= picked_thread;
    if (in_block && int(warp) == picked.y) cell.flags |= picked_warp;
    if (picked.z < 0 ? on_sm : in_block) cell.flags |= picked_group;
    if (picked.w >= 0 && !in_block) {
        cell.colour = unpicked(cell.colour, picked.z < 0 ? (on_sm ? 0.0 : 0.78) : (on_sm ? 0.15 : 0.5));
    }
    if (in_block && picked.x < 0 && picked.y >= 0 && int(warp) != picked.y) cell.colour = unpicked(cell.colour, 0.5);
    return cell;
}

// A thread drawn for itself, with no element under it.
Cell thread_cell(uint number) {
    Thread thread = recorded_thread(number);
    vec3 tint = tint_of(thread);
    Cell cell = cell_of(thread, thread.working ? tint : mix(background, tint, 0.3), neutral);
    cell.hatch = thread.working ? 0.0 : 1.0;
    return cell;
}
