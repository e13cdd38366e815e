#include "render/pen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/text.hpp"
#include "render/svg.hpp"

namespace gridlens::render {
namespace {

ImVec2 whole(ImVec2 at) { return {std::round(at.x), std::round(at.y)}; }

std::string points_of(std::span<const ImVec2> points) {
    std::string text;
    for (const ImVec2 point : points) text += fmt::format("{}{:.1f},{:.1f}", text.empty() ? "" : " ", point.x, point.y);
    return text;
}

}  // namespace

ImVec2 text_size(std::string_view text, Font font) {
    if (text.empty()) return {0, px(font.size)};
    return face_of(font)->CalcTextSizeA(px(font.size), FLT_MAX, 0, text.data(), text.data() + text.size());
}

ImVec2 paragraph_size(std::string_view text, Font font, float width) {
    return face_of(font)->CalcTextSizeA(px(font.size), FLT_MAX, width, text.data(), text.data() + text.size());
}

void note_paragraph(ImVec2 at, std::string_view text, Colour colour, Font font, float width) {
    if (!current_svg()) return;
    const ImDrawList& list = *ImGui::GetWindowDrawList();
    for (std::string_view rest : split(text, "\n")) {
        do {
            const char* const start = std::to_address(rest.begin());
            const auto fits =
                face_of(font)->CalcWordWrapPosition(px(font.size), start, start + rest.size(), width) - start;
            const std::string_view line = rest.substr(0, std::max<std::ptrdiff_t>(fits, 1));
            current_svg()->add_text({list.GetClipRectMin(), list.GetClipRectMax()}, {at, at + text_size(line, font)},
                                    line, colour, font);
            at.y += px(font.size);
            rest.remove_prefix(std::min(rest.find_first_not_of(' ', line.size()), rest.size()));
        } while (!rest.empty());
    }
}

Pen::Pen(Rect clip, ImDrawList* list) : list_(list) { list_->PushClipRect(clip.min, clip.max, true); }

void Pen::fill(Rect rect, Colour colour, float radius) const {
    list_->AddRectFilled(whole(rect.min), whole(rect.max), colour, px(radius));
    if (current_svg()) note_rect({whole(rect.min), whole(rect.max)}, colour, 0, radius);
}

void Pen::note_rect(Rect rect, Colour colour, float stroke, float radius) const {
    if (rect.width() <= 0 || rect.height() <= 0) return;
    current_svg()->add_shape(clip(),
                             fmt::format(R"(rect x="{:g}" y="{:g}" width="{:g}" height="{:g}" rx="{:g}")", rect.min.x,
                                         rect.min.y, rect.width(), rect.height(), px(radius)),
                             colour, stroke);
}

void Pen::outline(Rect rect, Colour colour, float width, float radius) const {
    list_->AddRect(whole(rect.min), whole(rect.max), colour, px(radius), 0, width * ui_scale());
    if (current_svg())
        note_rect(Rect{whole(rect.min), whole(rect.max)}.inset(0.5F), colour, width * ui_scale(), radius);
}

void Pen::ring(Rect rect, Colour colour) const {
    const Rect shown = rect.at_least(px(7));
    outline(shown, with_alpha(near_black, 0.8F), 4, 1);
    outline(shown, colour, 2, 1);
}

void Pen::line(ImVec2 from, ImVec2 to, Colour colour, float width) const {
    path(std::array{whole(from) + ImVec2(0.5F, 0.5F), whole(to) + ImVec2(0.5F, 0.5F)}, colour, width);
}

void Pen::path(std::span<const ImVec2> points, Colour colour, float width) const {
    for (const ImVec2 point : points) list_->PathLineTo(point);
    list_->PathStroke(colour, 0, width * ui_scale());
    if (Svg* svg = current_svg())
        svg->add_shape(clip(), fmt::format(R"(polyline points="{}")", points_of(points)), colour, width * ui_scale());
}

void Pen::triangle(ImVec2 a, ImVec2 b, ImVec2 c, Colour colour) const {
    list_->AddTriangleFilled(a, b, c, colour);
    if (Svg* svg = current_svg())
        svg->add_shape(clip(), fmt::format(R"(polygon points="{}")", points_of(std::array{a, b, c})), colour);
}

void Pen::circle(ImVec2 centre, float radius, Colour colour, float width) const {
    radius *= ui_scale();
    width > 0 ? list_->AddCircle(centre, radius, colour, 0, width * ui_scale())
              : list_->AddCircleFilled(centre, radius, colour);
    if (Svg* svg = current_svg())
        svg->add_shape(clip(), fmt::format(R"(circle cx="{:g}" cy="{:g}" r="{:g}")", centre.x, centre.y, radius),
                       colour, width * ui_scale());
}

void Pen::hatch(Rect rect, Colour colour, bool rising) const {
    const Pen clipped(rect, list_);
    const float left = rising ? rect.max.y : rect.min.y, right = rising ? rect.min.y : rect.max.y;
    const int stripes = static_cast<int>((rect.width() + rect.height()) / px(5));
    for (int i = 0; i <= stripes; ++i) {
        const float x = rect.min.x + i * px(5);
        line({x - rect.height(), left}, {x, right}, colour);
    }
}

void Pen::image(Rect rect, const Texture& texture) const {
    list_->AddImage(static_cast<ImTextureID>(texture.name()), rect.min, rect.max);
    if (Svg* svg = current_svg()) svg->add_image(clip(), rect, texture);
}

void Pen::paragraph(ImVec2 at, std::string_view text, Colour colour, Font font, float width) const {
    if (text.empty()) return;
    list_->AddText(face_of(font), px(font.size), whole(at), colour, text.data(), text.data() + text.size(), width);
    note_paragraph(whole(at), text, colour, font, width);
}

Rect Pen::text(ImVec2 at, std::string_view text, Colour colour, Font font, ImVec2 anchor) const {
    const ImVec2 size = text_size(text, font), corner = whole(at - size * anchor);
    if (!text.empty())
        list_->AddText(face_of(font), px(font.size), corner, colour, text.data(), text.data() + text.size());
    if (Svg* svg = current_svg()) svg->add_text(clip(), {corner, corner + size}, text, colour, font);
    return {corner, corner + size};
}

Rect Pen::tag(ImVec2 at, std::string_view text, ImVec2 anchor, Colour plate) const {
    const ImVec2 size = text_size(text, small_font) + ImVec2(px(10), px(3)), corner = at - size * anchor;
    const Rect rect{corner, corner + size};
    fill(rect, plate, 4);
    this->text(rect.centre(), text, ink_on(plate), small_font, centred);
    return rect;
}

}  // namespace gridlens::render
