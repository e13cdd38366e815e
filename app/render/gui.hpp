#pragma once

#include <imgui.h>

#include <array>

#include "render/theme.hpp"

namespace gridlens::render {

class Svg;

/// A Dear ImGui context with its OpenGL back end, the fonts and a theme. It is current for as long as it lives,
/// and the functions below it refer to it.
class Gui {
public:
    enum class Use { window, picture };

    explicit Gui(Use use = Use::window);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    /// Call between frames. `scale` is ImGui's units to a point.
    void set_look(const Theme& theme, float scale);

    void begin_frame();
    /// Draws the frame into an OpenGL framebuffer.
    void end_frame(unsigned framebuffer);

    [[nodiscard]] const Theme& theme() const { return *theme_; }
    [[nodiscard]] float scale() const { return scale_; }
    [[nodiscard]] Use use() const { return use_; }
    [[nodiscard]] ImFont* face(Face face) const { return faces_.at(static_cast<std::size_t>(face)); }

    Svg* svg = nullptr;  ///< Is told all that the pens draw.

private:
    Use use_;
    ImGuiContext *outer_, *context_ = nullptr;
    std::array<ImFont*, 3> faces_{};
    const Theme* theme_ = nullptr;
    float scale_ = 0;
};

[[nodiscard]] const Theme& theme();
[[nodiscard]] ImFont* face_of(Font font);
/// Points as ImGui's units, rounded to whole ones.
[[nodiscard]] float px(float points);
[[nodiscard]] float ui_scale();
[[nodiscard]] Svg* current_svg();
/// Whether a picture is being drawn, in which controls have no place.
[[nodiscard]] bool drawing_picture();

}  // namespace gridlens::render
