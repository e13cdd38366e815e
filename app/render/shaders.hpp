#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "core/dim3.hpp"
#include "render/gl.hpp"
#include "render/records.hpp"

namespace gridlens::render {

/// Everything that decides what one draw call gives. Equal passes give equal pictures, so the second is skipped.
struct Pass {
    std::string vertex = "screen.vert", fragment;  ///< Files in shaders/.
    /// Choices fixed when the shader is compiled: software OpenGL pays for branches that are not taken.
    std::map<std::string, int> defines;
    std::map<std::string, std::array<double, 4>> uniforms;  ///< Converted to the type that the shader declares.
    std::map<std::string, unsigned> textures;
    std::vector<ArrayInput> arrays;

    bool operator==(const Pass&) const = default;

    template <typename... T>
    void set(const char* name, T... values) {
        uniforms[name] = {static_cast<double>(values)...};
    }
    void set(const char* name, Dim3 extent) { set(name, extent.x, extent.y, extent.z); }
    void set_colour(const char* name, Colour colour);
};

/// Compiles each variant of a shader on first use, and keeps it.
class Shaders {
public:
    Shaders();

    /// Makes the pass current for a draw call, bringing its arrays to OpenGL if need be.
    void use(const Pass& pass, Records& records);

private:
    struct Uniform {
        int location;
        unsigned type;
    };
    struct Program {
        GlObject object{GlObject::Kind::program};
        std::map<std::string, Uniform> uniforms;
    };

    const Program& program(const Pass& pass, const std::string& prelude);

    std::map<std::string, Program> programs_;
    GlObject no_vertices_{GlObject::Kind::vertex_array};
    Texture palette_;
};

}  // namespace gridlens::render
