#include "cell.glsl"

uniform float scale, edges;

in vec3 on_cube;
flat in vec4 cube_colour;
flat in uint cube_flags;
out vec4 out_colour;

void main() {
    vec3 face = step(0.9999, on_cube);
    vec3 from_edges = min(on_cube, 1.0 - on_cube) / max(fwidth(on_cube), 1e-6) + face * 1e6;
    float from_edge = min(from_edges.x, min(from_edges.y, from_edges.z));
    vec3 colour = face.z > 0.0 ? cube_colour.rgb : face.y > 0.0 ? mix(cube_colour.rgb, vec3(1.0), 0.22) : cube_colour.rgb * 0.7;

    float stripe = step(0.72, fract((gl_FragCoord.x + sign(cube_colour.a) * gl_FragCoord.y) / (7.0 * scale)));
    colour = mix(colour, ink, 0.25 * stripe * abs(cube_colour.a));
    colour = mix(colour, background, 0.45 * edges * clamp(scale - from_edge, 0.0, 1.0));
    if ((cube_flags & picked_warp) != 0u) colour = mix(colour, ink, 0.8 * clamp(1.3 * scale - from_edge, 0.0, 1.0));
    if ((cube_flags & picked_thread) != 0u) colour = mix(colour, ink, clamp(3.5 * scale - from_edge, 0.0, 1.0));
    out_colour = vec4(colour, 1.0);
}
