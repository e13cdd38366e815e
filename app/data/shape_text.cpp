#include "data/shape_text.hpp"

#include "core/text.hpp"

namespace gridlens {

std::string element_options(const Layout& layout, const Layout& element) {
    std::string text;
    if (layout.scalar != element.scalar) text.append(":").append(name_of(layout.scalar));
    const std::uint32_t implied = layout.planar ? 3 : element.channels;
    if (layout.channels != implied) text += layout.channels == 1 ? ":grey" : layout.channels == 3 ? ":rgb" : ":rgba";
    return layout.planar ? text + ":planar" : text;
}

std::string shape_text(const Layout& layout, const Layout& element) {
    return to_string(layout.extent, "x") + element_options(layout, element);
}

}  // namespace gridlens
