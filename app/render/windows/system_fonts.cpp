#include "render/system_fonts.hpp"

#include "core/system.hpp"

namespace gridlens::render {

// Every Windows has these, for Chinese, Japanese, Korean, and most other scripts.
std::vector<FontFile> system_fonts_for(ImWchar /*letter*/) {
    const std::filesystem::path folder = std::filesystem::path(environment_variable("SystemRoot")) / "Fonts";
    return {{folder / "segoeui.ttf"}, {folder / "msyh.ttc"},   {folder / "YuGothR.ttc"},
            {folder / "msjh.ttc"},    {folder / "malgun.ttf"}, {folder / "seguisym.ttf"}};
}

}  // namespace gridlens::render
