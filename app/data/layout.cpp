#include "data/layout.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace gridlens {

void check_layout(const Layout& layout, const std::string& what) {
    if (layout.elements() == 0 || layout.channels == 0) {
        throw Error(fmt::format("{} is {}, which holds nothing", what, to_string(layout.extent)));
    }
    if (layout.elements() > limits::elements) {
        throw Error(fmt::format("{} is {}, past the limit of {} (2^26) elements a buffer", what,
                                to_string(layout.extent), with_commas(limits::elements)));
    }
    if (layout.bytes() > limits::buffer_bytes) {
        throw Error(fmt::format("{} is {}, past the limit of 2 GiB a buffer", what, counted(layout.bytes(), "byte")));
    }
}

std::string to_string(const Layout& layout) {
    std::string text = fmt::format("{} {}", to_string(layout.extent), name_of(layout.scalar));
    if (layout.channels > 1) text += fmt::format(" × {}{}", layout.channels, layout.planar ? ", planar" : "");
    return text;
}

}  // namespace gridlens
