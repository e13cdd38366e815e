#include "render/pen.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace gridlens::render {
namespace {

ImVec2 whole(ImVec2 at) { return {std::round(at.x), std::round(at.y)}; }

}  // namespace

ImVec2 text_size(std::string_view text, Font font) {
    if (text.empty()) return {0, px(font.size)};
    return face_of(font)->CalcTextSizeA(px(font.size), FLT_MAX, 0, text.data(), text.data() + text.size());
}

Pen::Pen(Rect clip, ImDrawList* list) : list_(list) { list_->PushClipRect(clip.min, clip.max, true); }

void Pen::fill(Rect rect, Colour colour, float radius) const {
    list_->AddRectFilled(whole(rect.min), whole(rect.max), colour, px(radius));
}

void Pen::outline(Rect rect, Colour colour, float width, float radius) const {
    list_->AddRect(whole(rect.min), whole(rect.max), colour, px(radius), 0, width * ui_scale());
}

void Pen::ring(Rect rect, Colour colour) const {
    const ImVec2 grow{std::max(px(7) - rect.width(), 0.F) / 2, std::max(px(7) - rect.height(), 0.F) / 2};
    const Rect shown{rect.min - grow, rect.max + grow};
    outline(shown, with_alpha(rgb(0x10141a), 0.8F), 4, 1);
    outline(shown, colour, 2, 1);
}

void Pen::line(ImVec2 from, ImVec2 to, Colour colour, float width) const {
    list_->AddLine(whole(from), whole(to), colour, width * ui_scale());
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

void Pen::image(Rect rect, unsigned texture) const {
    list_->AddImage(static_cast<ImTextureID>(texture), rect.min, rect.max);
}

Rect Pen::text(ImVec2 at, std::string_view text, Colour colour, Font font, ImVec2 anchor) const {
    const ImVec2 size = text_size(text, font), corner = whole(at - size * anchor);
    if (!text.empty())
        list_->AddText(face_of(font), px(font.size), corner, colour, text.data(), text.data() + text.size());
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
