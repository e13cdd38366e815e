#include "render/cube_picture.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "render/opengl.hpp"

namespace gridlens::render {
namespace {

/// A pattern that is sampled once in a cube would come out as another pattern, so it gives way as it does far out.
Legibility cube_legibility(const Scene& scene, const CubeMap& map) {
    if (map.fold.count() == 1) return {1, map.subject == CubeSubject::blocks && map.zoom < px(5)};
    const bool whole_blocks =
        map.subject != CubeSubject::blocks && map.group.x % map.fold.x == 0 && map.group.y % map.fold.y == 0;
    const Colouring by = scene.drawn_colouring();
    return {by == Colouring::thread || by == Colouring::warp || by == Colouring::lane ? 0.F : 1.F, !whole_blocks};
}

/// Each axis runs beside the edge of the box that lies furthest down, or for y furthest left, so no cube hides it.
void draw_axes(const CubeMap& map) {
    const Pen pen(map.rect);
    const std::array sides{map.extent.x, map.extent.y, map.extent.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const ImVec2 along{map.right[axis], map.down[axis]};
        const float length = std::hypot(along.x, along.y);
        if (length < 0.1F) continue;
        ImVec2 outward = ImVec2(-along.y, along.x) / length;
        if (axis == 1 ? outward.x > 0 : outward.y < 0) outward = -outward;

        Vector3 start{};
        for (std::size_t other = 0; other < 3; ++other) {
            if (other != axis && map.right[other] * outward.x + map.down[other] * outward.y > 0)
                start[other] = map.size[other];
        }
        const ImVec2 unit = along / length, from = map.to_screen(start) + outward * px(10);
        const ImVec2 to = from + unit * std::max(length * map.size[axis] * map.zoom, px(14));
        pen.path(std::array{from, to - unit * px(6)}, theme().muted, 1.2F);
        pen.triangle(to, to - unit * px(8) + outward * px(4), to - unit * px(8) - outward * px(4), theme().muted);
        const std::string label = sides[axis] == 1
                                      ? fmt::format("{} = 0", "xyz"[axis])
                                      : fmt::format("{} 0 … {}", "xyz"[axis], with_commas(sides[axis] - 1));
        const ImVec2 anchor{outward.x > 0.15F ? 0 : outward.x < -0.15F ? 1 : 0.5F, 0.5F - outward.y / 2};
        pen.text((from + to) / 2 + outward * px(6), label, theme().text, small_font, anchor);
    }
}

}  // namespace

void CubeCanvas::draw(Graphics graphics, const Scene& scene, const CubeMap& map) {
    Scene shown = scene;
    if (map.subject == CubeSubject::one_block) shown.highlight.sm.reset();  // There is nothing else to dim.
    Pass pass = colour_pass(shown, cube_legibility(scene, map));
    pass.vertex = "cubes.vert";
    pass.fragment = "cubes.frag";
    pass.defines["SUBJECT"] = static_cast<int>(map.subject);
    pass.set("subject_extent", map.extent);
    pass.set("cubes", map.cubes);
    pass.set("fold", map.fold);
    pass.set("group", map.group);
    pass.set("first_layer", map.first_layer);
    pass.set("shown_block", scene.highlight.block.value_or(BlockNumber{}).value);
    pass.set("side", map.side);
    pass.set("edges", map.side < 1);
    pass.set("scale", ui_scale() * pixel_density());

    const auto set = [&](const char* name, Vector3 vector, float factor) {
        pass.set(name, vector[0] * factor, vector[1] * factor, vector[2] * factor);
    };
    const ImVec2 shift = (map.middle - map.rect.centre()) / map.zoom;
    Vector3 centre{}, toward{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        centre[axis] = map.size[axis] / 2 - shift.x * map.right[axis] - shift.y * map.down[axis];
        toward[axis] = map.away[axis] > 0 ? -1 : 1;
    }
    set("spread", map.spread, 1);
    set("centre", centre, 1);
    set("toward_viewer", toward, 1);
    set("to_right", map.right, 2 * map.zoom / map.rect.width());
    set("to_down", map.down, 2 * map.zoom / map.rect.height());
    set("to_depth", map.away, 1 / std::hypot(map.size[0], map.size[1], map.size[2]));

    if (pass != last_ || target_.size() != pixel_size(map.rect)) {
        target_.bind(pixel_size(map.rect));
        const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(theme().canvas);
        glClearColor(ground.x, ground.y, ground.z, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        graphics.shaders.use(pass, graphics.records);
        glEnable(GL_DEPTH_TEST);
        glDrawArraysInstanced(GL_TRIANGLE_FAN, 0, 8,
                              static_cast<GLsizei>(map.cubes.x * map.cubes.y * (map.cubes.z - map.first_layer)));
        glDisable(GL_DEPTH_TEST);
        last_ = std::move(pass);
    }
    Pen(map.rect).image(map.rect, target_.picture());
    draw_axes(map);
}

Legend cube_legend(const Scene& scene, const CubeMap& map) {
    Legend legend = colouring_legend(scene, {1, cube_legibility(scene, map).blocks_in_order});
    const LaunchCounts& counts = scene.capture.counts;
    const bool of_blocks = map.subject == CubeSubject::blocks, of_elements = map.subject == CubeSubject::elements;
    if (of_blocks ? counts.idle_blocks > 0 : !of_elements && counts.working_threads < scene.capture.launch.threads()) {
        legend.push_back(idle_key());
        if (of_blocks) legend.back().label = "idle block";
    }
    const char* noun = of_blocks ? "block" : of_elements ? "element" : "thread";
    legend.push_back({Key::Kind::note, map.fold.count() == 1 ? fmt::format("a cube is one {}", noun)
                                                             : fmt::format("a cube is {} {}s, coloured by the first",
                                                                           to_string(map.fold), noun)});
    return legend;
}

}  // namespace gridlens::render
