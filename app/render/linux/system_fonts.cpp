#include "render/system_fonts.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

// The system's own fontconfig is asked, since only that one knows the system's fonts.
namespace gridlens::render {
namespace {

void* fontconfig() {
    static void* const library = dlopen("libfontconfig.so.1", RTLD_NOW);
    return library;
}

template <typename Result = int, typename... Arguments>
Result call_fontconfig(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(fontconfig(), name))(arguments...);
}

}  // namespace

std::vector<FontFile> system_fonts_for(ImWchar letter) {
    if (!fontconfig()) return {};
    const std::string wanted = fmt::format(":charset={:x}:outline=true:color=false", static_cast<unsigned>(letter));
    void* const pattern = call_fontconfig<void*>("FcNameParse", wanted.c_str());
    call_fontconfig("FcConfigSubstitute", nullptr, pattern, 0);
    call_fontconfig<void>("FcDefaultSubstitute", pattern);
    int result = 0, index = 0;
    void* const match = call_fontconfig<void*>("FcFontMatch", nullptr, pattern, &result);
    call_fontconfig<void>("FcPatternDestroy", pattern);
    if (!match) return {};

    std::vector<FontFile> found;
    const char* file = nullptr;
    call_fontconfig("FcPatternGetInteger", match, "index", 0, &index);
    if (call_fontconfig("FcPatternGetString", match, "file", 0, &file) == 0) found.push_back({file, index & 0xffff});
    call_fontconfig<void>("FcPatternDestroy", match);
    return found;
}

}  // namespace gridlens::render
