#pragma once

#include <array>
#include <optional>

#include "render/camera.hpp"
#include "render/scene.hpp"

namespace gridlens::render {

/// What a cube stands for. The shaders use the same numbers.
enum class CubeSubject { blocks, threads, one_block, elements };

struct Orbit {
    float yaw = 0.6F, pitch = 0.45F;  ///< Radians; at zero the view is the Data view's.
    float zoom = 1;                   ///< Relative to a fit.
    ImVec2 shift;
    float apart = 0.35F;  ///< How far the groups are pulled from each other, from 0 to 1.
};

using Vector3 = std::array<float, 3>;

/// Where the 3D view puts its cubes, seen without perspective: x to the right, y down and z away.
struct CubeMap {
    /// Past this, one cube stands for several, so that a frame costs the same for any launch.
    static constexpr std::uint64_t most_cubes = 9000;

    /// CubeSubject::elements needs a scene with a buffer. Layers in front of the scene's slice are cut away.
    CubeMap(const Scene& scene, CubeSubject of, const Orbit& orbit, Rect within);

    CubeSubject subject;
    Rect rect;
    Dim3 extent;  ///< In the subject's own units.
    Dim3 group;   ///< Those that stay together when pulled apart.
    Dim3 fold;    ///< Those that one cube stands for.
    Dim3 cubes;
    std::uint32_t first_layer;  ///< Of cubes.
    float side = 0.92F;         ///< A cube's share of its place.
    Vector3 spread{}, size{}, right{}, down{}, away{};
    float zoom;  ///< A unit's length on the screen.
    ImVec2 middle;

    [[nodiscard]] ImVec2 to_screen(Vector3 point) const;
    /// The position that the nearest cube under a point of the screen is coloured by.
    [[nodiscard]] std::optional<Index3> pick(ImVec2 screen) const;
};

}  // namespace gridlens::render
