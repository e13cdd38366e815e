#include "render/shaders.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "render/opengl.hpp"

namespace gridlens::render {
namespace {

/// A file of shaders/, with its #include lines replaced: GLSL has none.
std::string shader_text(std::string_view name) {
    const std::string file = read_file(data_directory() / "shaders" / name);
    std::string text;
    for (const std::string_view line : split(file, "\n")) {
        text += line.starts_with("#include") ? shader_text(split(line, "\"").at(1)) : std::string(line) + '\n';
    }
    return text;
}

void attach(GLuint program, GLenum stage, const std::string& name, const std::string& prelude) {
    const std::string text = prelude + shader_text(name);
    const char* source = text.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::array<char, 1024> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glDeleteShader(shader);  // It lives for as long as it is attached, but WebGL answers no more about it.
    if (!compiled) throw Error(fmt::format("OpenGL refuses the shader {}: {}", name, log.data()));
}

/// The GLSL that reads an array across its parts. GLSL 3 cannot index an array of samplers.
std::string fetch_function(const std::string& name, const Records::Parts& parts) {
    std::string samplers, body;
    for (std::size_t i = 0; i < parts.textures.size(); ++i) {
        samplers += fmt::format("uniform Items {}_{};\n", name, i);
        if (i + 1 < parts.textures.size()) body += fmt::format("if (i < {}u) ", (i + 1) * parts.items_each);
        body += fmt::format("return item({}_{}, i - {}u); ", name, i, i * parts.items_each);
    }
    return fmt::format("{}uvec4 fetch_{}(uint i) {{ {} }}\n", samplers, name,
                       body.empty() ? "return uvec4(0u);" : body);
}

void set_uniform(GLint location, GLenum type, const std::array<double, 4>& value) {
    std::array<float, 4> reals{};
    std::array<GLint, 4> signs{};
    std::array<GLuint, 4> counts{};
    const bool real = type == GL_FLOAT || (type >= GL_FLOAT_VEC2 && type <= GL_FLOAT_VEC4);
    for (std::size_t i = 0; i < value.size(); ++i) {
        reals[i] = static_cast<float>(value[i]);
        counts[i] = real ? 0 : static_cast<GLuint>(static_cast<std::int64_t>(value[i]));
        signs[i] = static_cast<GLint>(counts[i]);
    }
    switch (type) {
        case GL_FLOAT: return glUniform1fv(location, 1, reals.data());
        case GL_FLOAT_VEC2: return glUniform2fv(location, 1, reals.data());
        case GL_FLOAT_VEC3: return glUniform3fv(location, 1, reals.data());
        case GL_FLOAT_VEC4: return glUniform4fv(location, 1, reals.data());
        case GL_INT_VEC2: return glUniform2iv(location, 1, signs.data());
        case GL_INT_VEC4: return glUniform4iv(location, 1, signs.data());
        case GL_UNSIGNED_INT: return glUniform1uiv(location, 1, counts.data());
        case GL_UNSIGNED_INT_VEC2: return glUniform2uiv(location, 1, counts.data());
        case GL_UNSIGNED_INT_VEC3: return glUniform3uiv(location, 1, counts.data());
        default: broken_invariant();
    }
}

}  // namespace

void Pass::set_colour(const char* name, Colour colour) {
    const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(colour);
    set(name, parts.x, parts.y, parts.z);
}

Shaders::Shaders() { palette_.assign({256, 3}, palette_rows().data()); }

const Shaders::Program& Shaders::program(const Pass& pass, const std::string& prelude) {
    const std::string key = pass.vertex + pass.fragment + prelude;
    if (const auto found = programs_.find(key); found != programs_.end()) return found->second;

    // Each variant holds some of the driver's memory, and a long session keeps meeting new ones.
    constexpr std::size_t variants_kept = 64;
    if (programs_.size() == variants_kept) programs_.clear();

    Program made;
    const GLuint name = made.object.name();
    attach(name, GL_VERTEX_SHADER, pass.vertex, prelude);
    attach(name, GL_FRAGMENT_SHADER, pass.fragment, prelude);
    glLinkProgram(name);
    GLint linked = 0, uniforms = 0;
    std::array<char, 1024> text{};
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(name, text.size(), nullptr, text.data());
    if (!linked) throw Error(fmt::format("OpenGL cannot draw this launch with {}: {}", pass.fragment, text.data()));

    glGetProgramiv(name, GL_ACTIVE_UNIFORMS, &uniforms);
    for (GLint i = 0; i < uniforms; ++i) {
        GLint length = 0;
        GLenum type = 0;
        glGetActiveUniform(name, i, text.size(), nullptr, &length, &type, text.data());
        made.uniforms[text.data()] = {glGetUniformLocation(name, text.data()), type};
    }
    return programs_.emplace(key, std::move(made)).first->second;
}

void Shaders::use(const Pass& pass, Records& records) {
    struct Sampler {
        std::string name;
        GLenum kind;
        GLuint texture;
    };
    std::vector<Sampler> samplers{{"palette", GL_TEXTURE_2D, palette_.name()}};
    for (const auto& [name, texture] : pass.textures) samplers.push_back({name, GL_TEXTURE_2D, texture});

    std::string prelude = shader_preamble();
    for (const auto& [name, value] : pass.defines) prelude += fmt::format("#define {} {}\n", name, value);
    records.load_all(pass.arrays);
    for (const ArrayInput& array : pass.arrays) {
        const Records::Parts& parts = records.load(array);
        prelude += fetch_function(array.name, parts);
        for (std::size_t i = 0; i < parts.textures.size(); ++i) {
            samplers.push_back({fmt::format("{}_{}", array.name, i), ItemTexture::target, parts.textures[i]});
        }
    }

    const Program& current = program(pass, prelude);
    glUseProgram(current.object.name());
    glBindVertexArray(no_vertices_.name());
    GLint unit = 0;
    for (const Sampler& sampler : samplers) {
        const auto found = current.uniforms.find(sampler.name);
        if (found == current.uniforms.end()) continue;
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(sampler.kind, sampler.texture);
        glUniform1i(found->second.location, unit++);
    }
    glActiveTexture(GL_TEXTURE0);
    for (const auto& [name, uniform] : current.uniforms) {
        if (const auto found = pass.uniforms.find(name); found != pass.uniforms.end()) {
            set_uniform(uniform.location, uniform.type, found->second);
        }
    }
}

}  // namespace gridlens::render
