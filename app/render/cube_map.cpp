#include "render/cube_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/global_index.hpp"
#include "render/gui.hpp"

namespace gridlens::render {
namespace {

using Counts = std::array<std::uint32_t, 3>;

Counts counts_of(Dim3 extent) { return {extent.x, extent.y, extent.z}; }

/// Doubles the fold along the axis with most cubes until they are few enough.
Dim3 fold_for(Dim3 extent) {
    Counts fold{1, 1, 1}, cubes = counts_of(extent);
    while (Dim3{cubes[0], cubes[1], cubes[2]}.count() > CubeMap::most_cubes) {
        const auto axis = std::ranges::max_element(cubes) - cubes.begin();
        fold.at(axis) *= 2;
        cubes.at(axis) = ceil_div(cubes.at(axis), 2U);
    }
    return {fold[0], fold[1], fold[2]};
}

}  // namespace

CubeMap::CubeMap(const Scene& scene, CubeSubject of, const Orbit& orbit, Rect within) : subject(of), rect(within) {
    const Dim3 grid = scene.capture.launch.grid, block = scene.capture.launch.block;
    switch (subject) {
        case CubeSubject::blocks: extent = grid; break;
        case CubeSubject::one_block: extent = block; break;
        case CubeSubject::threads:
            extent = reach_of(scene.capture.launch);
            group = block;
            break;
        case CubeSubject::elements:
            extent = scene.buffer->layout.extent;
            group = scene.buffer->writes.rule == IndexRule::per_axis ? block : Dim3{extent.x, extent.y, 1};
            break;
    }
    fold = fold_for(extent);
    cubes = {ceil_div(extent.x, fold.x), ceil_div(extent.y, fold.y), ceil_div(extent.z, fold.z)};
    first_layer = std::min(scene.slice, extent.z - 1) / fold.z;

    const float cos_yaw = std::cos(orbit.yaw), sin_yaw = std::sin(orbit.yaw);
    const float cos_pitch = std::cos(orbit.pitch), sin_pitch = std::sin(orbit.pitch);
    right = {cos_yaw, 0, sin_yaw};
    down = {sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch};
    away = {-sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch};

    const Counts sides = counts_of(extent), grouped = counts_of(group), folded = counts_of(fold);
    ImVec2 shown;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // Groups smaller than a cube cannot be parted, and uneven gaps between cubes would look like structure.
        const bool parts = grouped[axis] % folded[axis] == 0;
        spread[axis] = parts ? orbit.apart * (1 + 0.25F * std::min<float>(std::ranges::max(grouped), 32)) : 0;
        const std::uint32_t gaps = (sides[axis] - 1) / grouped[axis];
        size[axis] = sides[axis] + gaps * spread[axis];
        shown += ImVec2(std::abs(right[axis]), std::abs(down[axis])) * size[axis];
    }
    const ImVec2 room{std::max(rect.width() - px(190), px(40)), std::max(rect.height() - px(64), px(40))};
    zoom = orbit.zoom * std::min({room.x / shown.x, room.y / shown.y, px(120)});
    middle = rect.centre() + orbit.shift;
    // Gaps thinner than a pixel give moiré, so small cubes grow until they touch.
    if (zoom * fold.x < px(7)) side = group.count() == 1 && fold.count() == 1 ? 1 + spread[0] : 1;
}

ImVec2 CubeMap::to_screen(Vector3 point) const {
    ImVec2 at = middle;
    for (std::size_t axis = 0; axis < 3; ++axis)
        at += ImVec2(right[axis], down[axis]) * (point[axis] - size[axis] / 2) * zoom;
    return at;
}

std::optional<Index3> CubeMap::pick(ImVec2 screen) const {
    const ImVec2 offset = (screen - middle) / zoom;
    const Counts sides = counts_of(extent), grouped = counts_of(group), folded = counts_of(fold);
    std::optional<Index3> nearest;
    float nearest_depth = std::numeric_limits<float>::infinity();
    for (std::uint32_t cube = first_layer * cubes.x * cubes.y; cube < cubes.count(); ++cube) {
        const Index3 place = cubes.position(cube);
        const Counts at{place.x * fold.x, place.y * fold.y, place.z * fold.z};
        float enters = -std::numeric_limits<float>::infinity(), leaves = -enters;
        for (std::size_t axis = 0; axis < 3 && enters <= leaves; ++axis) {
            const std::uint32_t gaps = at[axis] / grouped[axis];
            const float length = std::min(folded[axis], sides[axis] - at[axis]);
            const float centre = at[axis] + gaps * spread[axis] + length / 2 - size[axis] / 2 - offset.x * right[axis] -
                                 offset.y * down[axis];
            const float slope = std::abs(away[axis]) < 1e-6F ? 1e-6F : away[axis],
                        reach = length * side / 2 / std::abs(slope);
            enters = std::max(enters, centre / slope - reach);
            leaves = std::min(leaves, centre / slope + reach);
        }
        if (enters > leaves || enters >= nearest_depth) continue;
        nearest_depth = enters;
        nearest = {at[0], at[1], at[2]};
    }
    return nearest;
}

}  // namespace gridlens::render
