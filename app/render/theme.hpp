#pragma once

#include "render/palette.hpp"

namespace gridlens::render {

struct Theme {
    Colour window, panel, canvas, field, border;  ///< Grounds, and the line between them.
    Colour text, muted, accent;
    Colour good, warning, error;
    Colour unwritten;                 ///< The ground of an element that no thread wrote.
    Colour keyword, builtin, number;  ///< In code.
};

extern const Theme dark_theme, light_theme;
/// For projectors, which lose the differences between greys.
extern const Theme contrast_dark_theme, contrast_light_theme;

/// This character and the 255 after it, which are for private use, stand for single bytes and are drawn as in Latin-1.
inline constexpr unsigned stray_bytes = 0xf700;

enum class Face { regular, bold, mono };

/// A face and a size in points.
struct Font {
    Face face = Face::regular;
    float size = 18;
};

inline constexpr Font body_font{Face::regular, 18}, small_font{Face::regular, 16}, bold_font{Face::bold, 18},
    small_bold_font{Face::bold, 16}, title_font{Face::bold, 22}, code_font{Face::mono, 16};

}  // namespace gridlens::render
