// The cell of a buffer's element: its value, under the colour of the thread that wrote it.
#include "colours.glsl"

uniform uvec2 strides;  // Scalars from one element to the next, and from one channel to the next.
uniform vec4 ranges;    // Low and 1 / span of the values shown, then of the values before the launch.
uniform float opacity, most_reads;
uniform uint lit_sm;
uniform vec3 unwritten, mark_colour;

// A float narrower or wider than 32 bits, from its fields.
float assemble(uint negative, int exponent, float fraction) {
    return (negative != 0u ? -1.0 : 1.0) * exp2(float(clamp(exponent, -126, 127))) * fraction;
}

// SCALAR follows the order of the enum in data/scalar.hpp.
float decode(uvec4 bits) {
#if SCALAR == 0 || SCALAR == 2 || SCALAR == 4
    return float(bits.x);
#elif SCALAR == 1
    return float(int(bits.x << 24) >> 24);
#elif SCALAR == 3
    return float(int(bits.x << 16) >> 16);
#elif SCALAR == 5
    return float(int(bits.x));
#elif SCALAR == 6
    return float(bits.y) * 4294967296.0 + float(bits.x);
#elif SCALAR == 7
    return int(bits.y) < 0 ? -(float(~bits.y) * 4294967296.0 + float(~bits.x) + 1.0)
                           : float(bits.y) * 4294967296.0 + float(bits.x);
#elif SCALAR == 8
    int exponent = int(bits.x >> 10 & 31u);
    return assemble(bits.x >> 15, max(exponent, 1) - 15, float(bits.x & 1023u) / 1024.0 + float(exponent != 0));
#elif SCALAR == 9
    return uintBitsToFloat(bits.x << 16);
#elif SCALAR == 10
    return uintBitsToFloat(bits.x);
#else
    int exponent = int(bits.y >> 20 & 2047u);
    return assemble(bits.y >> 31, exponent - 1023, float(bits.y & 0xfffffu) / 1048576.0 + float(exponent != 0));
#endif
}

vec3 shade(vec3 value, vec2 range) {
    return any(isnan(value)) ? collision : clamp((value - range.x) * range.y, 0.0, 1.0);
}

#if IN_COLOUR
#define CHANNELS(fetch, at) vec3(decode(fetch(at)), decode(fetch(at + strides.y)), decode(fetch(at + 2u * strides.y)))
#else
#define CHANNELS(fetch, at) vec3(decode(fetch(at)))
#endif

// The picture keeps its light and shade, and takes the tint's hue. A ramp says much by its own lightness, so there the
// picture only shades it. At full opacity the tint is exact.
vec3 tinted(vec3 picture, vec3 tint) {
    float light = luma(picture);
#if COLOURING == BY_TIME || COLOURING == BY_READS || COLOURING == BY_THREAD || COLOURING == BY_LANE || BLOCKS_IN_ORDER
    vec3 shaded = mix(tint, vec3(light), 0.42);
#else
    float level = 0.17 + 0.76 * light;
    vec3 shaded = vec3(level) + (tint - luma(tint)) * min(2.2 * min(level, 1.06 - level) + 0.12, 0.95);
#endif
    return opacity < 0.7 ? mix(picture, shaded, opacity / 0.7) : mix(shaded, tint, (opacity - 0.7) / 0.3);
}

Cell element_cell(uint element) {
    uint at = element * strides.x;
    vec3 picture = shade(CHANNELS(fetch_values, at), ranges.xy);
#if COLOURING == BY_READS && HAS_READS
    uint reads = fetch_reads(element).x;
    picture = reads == 0u ? mix(neutral, picture, 0.2) : tinted(picture, ramp(float(reads) / most_reads));
#endif
    Cell cell = Cell(picture, 0.0, 0u, present);
#if HAS_WRITERS
    uint writer = fetch_writers(element).x;
    if (writer != 0u) {
        Thread thread = recorded_thread((writer & writer_mask) - 1u);
        vec3 waiting = neutral;
#if PLAYING
        waiting = mix(neutral, shade(CHANNELS(fetch_earlier, at), ranges.zw), 0.12);
#endif
#if COLOURING == BY_WRITES
        bool collided = (writer & collided_bit) != 0u, several = (writer & several_bit) != 0u;
        cell = cell_of(thread, tinted(picture, collided ? collision : several ? several_writers : one_writer), waiting);
        cell.hatch = collided ? -1.0 : float(several);
#elif ONE_SM
        vec3 lit = ramp(0.3 + 0.7 * block_life(thread.block).x / duration_ns);
        cell = cell_of(thread, uint(thread.sm) == lit_sm ? lit : picture * (1.0 - 0.45 * opacity), waiting);
#elif COLOURING == BY_READS || COLOURING == BY_VALUE
        cell = cell_of(thread, picture, waiting);
#else
        cell = cell_of(thread, tinted(picture, tint_of(thread)), waiting);
#endif
    } else {
#if COLOURING != BY_READS && COLOURING != BY_VALUE
        cell.colour = mix(picture, unwritten, 0.85 * opacity);
        cell.hatch = -min(2.0 * opacity, 1.0);
#endif
        if (picked.w >= 0) cell.colour = unpicked(cell.colour, 0.5);
    }
#endif
#if HAS_MASK
    if (fetch_mask(element).x != 0u) {
        cell.colour = mix(cell.colour, mark_colour, 0.8);
        cell.flags |= marked;
    }
#endif
    cell.flags |= in_data;
    return cell;
}
