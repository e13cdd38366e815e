#pragma once

#include <imgui_internal.h>

#include <filesystem>
#include <vector>

// Letters that our own fonts lack, such as Chinese and Japanese ones.
namespace gridlens::render {

/// As ImFontLoader::FontBakedLoadGlyph: it fills in the glyph, or else only its advance. native/ and web/ define it.
[[nodiscard]] bool load_system_glyph(ImFontAtlas& atlas, ImFontBaked& baked, ImWchar letter, ImFontGlyph* glyph,
                                     float* advance);

struct FontFile {
    std::filesystem::path path;
    int index = 0;  ///< In a collection.

    bool operator==(const FontFile&) const = default;
};

/// Those that may have the letter; linux/ and windows/ define it.
[[nodiscard]] std::vector<FontFile> system_fonts_for(ImWchar letter);

}  // namespace gridlens::render
