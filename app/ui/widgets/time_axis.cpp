#include "ui/widgets/time_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gridlens::ui {

void draw_time_axis(Rect strip, double from, double to) {
    const Pen pen(strip);
    const double step = round_step(std::max((to - from) * px(80) / strip.width(), 1.0));
    const auto [unit, name] = to >= 2e9   ? std::pair(1e9, "s")
                              : to >= 2e6 ? std::pair(1e6, "ms")
                              : to >= 2e3 ? std::pair(1e3, "µs")
                                          : std::pair(1.0, "ns");
    for (auto tick = static_cast<std::int64_t>(std::ceil(from / step)); tick * step <= to; ++tick) {
        const float x = strip.min.x + static_cast<float>((tick * step - from) / (to - from)) * strip.width();
        const std::string label = fmt::format("{:.9g} {}", tick * step / unit, name);
        pen.line({x, strip.min.y}, {x, strip.min.y + px(7)}, theme().muted);
        if (x + text_size(label, small_font).x + px(4) < strip.max.x)
            pen.text({x + px(4), strip.centre().y + px(1)}, label, theme().muted, small_font, left_middle);
    }
}

}  // namespace gridlens::ui
