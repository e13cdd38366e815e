#include <algorithm>
#include <deque>

#include "core/error.hpp"
#include "core/files.hpp"
#include "render/system_fonts.hpp"

namespace gridlens::render {
namespace {

struct SystemFont {
    FontFile file;
    std::string contents;
    ImFontConfig source;
    bool usable = false;
};

void read_font(SystemFont& font, ImFontAtlas& atlas) {
    try {
        font.contents = read_file(font.file.path);
    } catch (const Error&) {
        return;
    }
    // ImGui's reader trusts that it is given one of these.
    const std::string_view kind = std::string_view(font.contents).substr(0, 4);
    if (kind != std::string_view("\0\1\0\0", 4) && kind != "OTTO" && kind != "ttcf") return;
    font.source.FontData = font.contents.data();
    font.source.FontDataSize = static_cast<int>(font.contents.size());
    font.source.FontNo = font.file.index;
    font.source.DstFont = atlas.Fonts[0];  // Read only here, for its size.
    font.usable = ImFontAtlasGetFontLoaderForStbTruetype()->FontSrcInit(&atlas, &font.source);
}

}  // namespace

bool load_system_glyph(ImFontAtlas& atlas, ImFontBaked& baked, ImWchar letter, ImFontGlyph* glyph, float* advance) {
    static std::deque<SystemFont> fonts;
    const auto gives_it = [&](SystemFont& font) {
        return font.usable && ImFontAtlasGetFontLoaderForStbTruetype()->FontBakedLoadGlyph(
                                  &atlas, &font.source, &baked, nullptr, letter, glyph, advance);
    };
    if (std::ranges::any_of(fonts, gives_it)) return true;
    for (const FontFile& file : system_fonts_for(letter)) {
        if (std::ranges::count(fonts, file, &SystemFont::file) > 0) continue;
        read_font(fonts.emplace_back(file), atlas);
        if (gives_it(fonts.back())) return true;
    }
    return false;
}

}  // namespace gridlens::render
