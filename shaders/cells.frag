// The second pass: turns the first pass's cells into pixels, with hatching and, close up, outlines.
#include "cell.glsl"

uniform sampler2D colours;
uniform usampler2D ids;
uniform vec2 origin;      // Of the first texel, in pixels.
uniform ivec2 texels;     // Those that the first pass filled.
uniform float texel_px;   // The side of one.
uniform float scale;      // Pixels to a point.
uniform float warp_lines, block_lines;

out vec4 out_colour;

vec3 hatched(vec4 cell) {
    float hatch = (cell.a * 255.0 - 128.0) / 127.0;
    vec2 at = gl_FragCoord.xy - origin;
    float period = 7.0 * scale;
    float from_stripe = abs(fract((at.x + sign(hatch) * at.y) / period) - 0.5) * period;
    float stripe = clamp(1.3 * scale - from_stripe, 0.0, 1.0) * abs(hatch);
    return mix(cell.rgb, vec3(luma(cell.rgb) < 0.5 ? 1.0 : 0.0), 0.3 * stripe);
}

#if CLOSE_UP

uvec2 ids_at(ivec2 texel) {
    bool inside = all(greaterThanEqual(texel, ivec2(0))) && all(lessThan(texel, texels));
    return inside ? texelFetch(ids, texel, 0).xy : uvec2(0u);
}

uvec2 own, beside, above;  // This cell, and its nearest neighbour along each axis.
vec2 from_edge;            // Pixels to each of those two.

// The coverage of a line along the edges named.
float line(bvec2 edges, float width) {
    vec2 cover = clamp(width + 0.5 - from_edge, 0.0, 1.0) * vec2(edges);
    return max(cover.x, cover.y);
}

// The coverage of a line just inside the region that has the flag.
float outline(uint flag, float width) {
    return (own.y & flag) == 0u ? 0.0 : line(bvec2((beside.y & flag) == 0u, (above.y & flag) == 0u), width);
}

// Light on dark, so that it shows on any colour.
vec3 ringed(vec3 colour, uint flag, float width) {
    return mix(mix(colour, vec3(0.05), 0.7 * outline(flag, width + scale)), vec3(1.0), outline(flag, width));
}

void main() {
    vec2 at = (gl_FragCoord.xy - origin) / texel_px, within = fract(at) - 0.5;
    ivec2 texel = ivec2(floor(at)), toward = ivec2(step(0.0, within)) * 2 - 1;
    own = ids_at(texel);
    beside = ids_at(texel + ivec2(toward.x, 0));
    above = ids_at(texel + ivec2(0, toward.y));
    from_edge = (0.5 - abs(within)) * texel_px;
    vec3 colour = own.y == 0u ? background : hatched(texelFetch(colours, texel, 0));
    float large = smoothstep(5.0, 16.0, texel_px / scale), thin = min(scale, texel_px / 6.0);

    bvec2 other_block = notEqual(uvec2(beside.x, above.x), own.xx);
    bvec2 other_warp = notEqual(uvec2(beside.y, above.y) >> 16, own.yy >> 16);
    if ((own.y & absent_lane) != 0u) {
        float from_ring = abs(length(within) - 0.17) * texel_px;
        colour = mix(background, ink, 0.35 * clamp(0.6 * thin + 0.5 - from_ring, 0.0, 1.0));
    }
#if TILES
    float radius = 0.14 * texel_px, gap = max(0.035 * texel_px, 0.5 * scale);
    float outside = length(max(radius + gap - from_edge, 0.0)) - radius;
    colour = mix(colour, background, 0.7 * large * clamp(outside + 0.5, 0.0, 1.0));
    bvec2 warp_edge = bvec2(uvec2(other_warp) | uvec2(other_block));
    colour = mix(colour, background, warp_lines * line(warp_edge, max(thin, 0.1 * texel_px)));
    if (own.y != 0u) colour = mix(colour, ink, 0.55 * large * warp_lines * line(warp_edge, 0.5 * scale));
#else
    colour = mix(colour, background, 0.2 * large * line(bvec2(true), 0.5 * scale));
    colour = mix(colour, background, 0.65 * warp_lines * line(other_warp, 0.75 * thin));
    colour = mix(colour, background, block_lines * line(other_block, 1.25 * thin));
    if ((own.y & (in_data | present)) == present) {
        colour = mix(colour, ink, line(bvec2((beside.y & in_data) != 0u, (above.y & in_data) != 0u), 1.5 * thin));
    }
#endif
    if ((own.y & running) != 0u) colour = mix(colour, ink, 0.8 * line(other_block, 2.0 * thin));
    colour = mix(colour, ink, outline(marked, thin));
    colour = ringed(colour, picked_group, 1.5 * thin);
    colour = mix(colour, vec3(1.0), 0.9 * outline(picked_warp, 1.25 * thin));
    colour = ringed(colour, picked_thread, 2.0 * thin);
    out_colour = vec4(colour, 1.0);
}

#else

void main() {
    vec2 at = (gl_FragCoord.xy - origin) / texel_px;
    bool inside = all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, vec2(texels)));
    // Blends only across the one pixel that straddles two texels.
    vec2 seam = floor(at + 0.5);
    at = clamp(seam + clamp((at - seam) * max(texel_px, 1.0), -0.5, 0.5), vec2(0.5), vec2(texels) - 0.5);
    out_colour = vec4(inside ? hatched(textureLod(colours, at / vec2(textureSize(colours, 0)), 0.0)) : background, 1.0);
}

#endif
