#include "render/svg.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <cstring>

#include "core/text.hpp"
#include "data/codecs.hpp"
#include "render/opengl.hpp"

namespace gridlens::render {
namespace {

std::string paint_of(std::string_view property, Colour colour) {
    std::string paint =
        fmt::format(R"({}="#{:02x}{:02x}{:02x}")", property, colour & 255, colour >> 8 & 255, colour >> 16 & 255);
    return colour >> 24 == 255 ? paint
                               : fmt::format(R"({} {}-opacity="{:.2f}")", paint, property, (colour >> 24) / 255.0);
}

std::string box_of(Rect rect) {
    return fmt::format(R"(x="{:g}" y="{:g}" width="{:g}" height="{:g}")", rect.min.x, rect.min.y, rect.width(),
                       rect.height());
}

std::string png_of(const Texture& texture) {
    GLint bound = 0;
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &bound);
    const GlObject framebuffer(GlObject::Kind::framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name(), 0);
    const std::vector<Colour> pixels = read_pixels(texture.size());
    glBindFramebuffer(GL_FRAMEBUFFER, bound);
    const Dim3 extent{static_cast<std::uint32_t>(texture.size().width),
                      static_cast<std::uint32_t>(texture.size().height)};
    return encode_png({{Scalar::u8, extent, 4}, std::as_bytes(std::span(pixels))});
}

}  // namespace

std::string xml_text(std::string_view text) {
    std::string escaped;
    for (const char *at = std::to_address(text.begin()), *end = at + text.size(); at < end;) {
        unsigned letter = 0;
        at += ImTextCharFromUtf8(&letter, at, end);
        if (letter < ' ' || letter >= 0xfffe) letter = ' ';  // XML has no way to write these.
        const bool plain = letter < 127 && letter != '<' && letter != '>' && letter != '&' && letter != '"';
        escaped += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("&#{};", letter);
    }
    return escaped;
}

bool Svg::enter(Rect clip) {
    if (clip.width() <= 0 || clip.height() <= 0) return false;
    if (clips_ > 0 && clip.min == clip_.min && clip.max == clip_.max) return true;
    body_ += fmt::format("{0}<clipPath id=\"c{1}\"><rect {2}/></clipPath><g clip-path=\"url(#c{1})\">\n",
                         clips_ > 0 ? "</g>" : "", clips_, box_of(clip));
    clip_ = clip;
    ++clips_;
    return true;
}

void Svg::add_shape(Rect clip, std::string_view shape, Colour colour, float stroke) {
    if (colour >> 24 == 0 || !enter(clip)) return;
    body_ += stroke > 0 ? fmt::format("<{} fill=\"none\" {} stroke-width=\"{:g}\"/>\n", shape,
                                      paint_of("stroke", colour), stroke)
                        : fmt::format("<{} {}/>\n", shape, paint_of("fill", colour));
}

void Svg::add_text(Rect clip, Rect place, std::string_view text, Colour colour, Font font) {
    if (trim(text).empty() || !ImRect(clip.min, clip.max).Overlaps({place.min, place.max}) || !enter(clip)) return;
    // ImGui's size is that of the whole line, and SVG's that of the em. The length keeps the layout under another font.
    const bool mono = font.face == Face::mono;
    const float line = px(font.size), em = line / (mono ? 1.257F : 1.3F);
    body_ += fmt::format("<text x=\"{:g}\" y=\"{:g}\" font-size=\"{:.4g}\" textLength=\"{:.5g}\"{} {}>{}</text>\n",
                         place.min.x, place.min.y + face_of(font)->GetFontBaked(line)->Ascent, em, place.width(),
                         mono                      ? R"( font-family="'Source Code Pro', monospace")"
                         : font.face == Face::bold ? R"( font-weight="600")"
                                                   : "",
                         paint_of("fill", colour), xml_text(text));
}

void Svg::add_image(Rect clip, Rect place, const Texture& texture) {
    if (!enter(clip)) return;
    body_ += fmt::format("<image {} preserveAspectRatio=\"none\"{} xlink:href=\"data:image/png;base64,{}\"/>\n",
                         box_of(place),
                         texture.format() == Texture::Format::cells
                             ? R"( image-rendering="optimizeSpeed" style="image-rendering:pixelated")"
                             : "",
                         base64(png_of(texture)));
}

std::string Svg::document(ImVec2 size, Colour ground, std::string_view title) const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{0:g}" )"
        R"(height="{1:g}" viewBox="0 0 {0:g} {1:g}" font-family="'IBM Plex Sans', sans-serif" xml:space="preserve">)"
        "\n<title>{2}</title>\n<rect {3} {4}/>\n{5}{6}</svg>\n",
        size.x, size.y, xml_text(title), box_of({{}, size}), paint_of("fill", ground), body_, clips_ > 0 ? "</g>" : "");
}

}  // namespace gridlens::render
