#include <emscripten/bind.h>
#include <fmt/format.h>

#include <cmath>

#include "render/system_fonts.hpp"

namespace gridlens::render {

// A page cannot read the system's fonts, but it can have the browser draw with them.
bool load_system_glyph(ImFontAtlas& atlas, ImFontBaked& baked, ImWchar letter, ImFontGlyph* glyph, float* advance) {
    using emscripten::val;
    const int side = static_cast<int>(std::ceil(baked.Size));
    val canvas = val::global("document").call<val>("createElement", val("canvas"));
    canvas.set("width", 2 * side);
    canvas.set("height", side);
    val options = val::object();
    options.set("willReadFrequently", true);
    val context = canvas.call<val>("getContext", val("2d"), options);
    context.set("font", fmt::format("{}px sans-serif", 0.8F * baked.Size));
    const val text = val::global("String").call<val>("fromCharCode", static_cast<int>(letter));
    (glyph ? glyph->AdvanceX : *advance) = context.call<val>("measureText", text)["width"].as<float>();
    if (!glyph) return true;

    const int width = std::clamp(static_cast<int>(std::ceil(glyph->AdvanceX)), 1, 2 * side);
    context.call<void>("fillText", text, 0, baked.Ascent);
    const auto pixels = emscripten::convertJSArrayToNumberVector<unsigned char>(
        context.call<val>("getImageData", 0, 0, width, side)["data"]);
    std::vector<unsigned char> coverage(pixels.size() / 4);
    for (std::size_t i = 0; i < coverage.size(); ++i) coverage[i] = pixels[4 * i + 3];
    glyph->PackId = ImFontAtlasPackAddRect(&atlas, width, side);
    if (glyph->PackId == ImFontAtlasRectId_Invalid) return false;
    glyph->Codepoint = letter;
    glyph->Visible = true;
    glyph->X1 = width;
    glyph->Y1 = side;
    ImFontConfig plain;
    ImFontAtlasBakedSetFontGlyphBitmap(&atlas, &baked, &plain, glyph, ImFontAtlasPackGetRect(&atlas, glyph->PackId),
                                       coverage.data(), ImTextureFormat_Alpha8, width);
    return true;
}

}  // namespace gridlens::render
