#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"

namespace gridlens {

/// A figure that an exercise can put a bound on.
struct BudgetFigure {
    std::string_view name;   ///< "load-sectors".
    std::string_view words;  ///< "load sectors".
    std::string_view unit;
    /// Needs a launch that finished on the emulator, and was checked whole.
    std::uint64_t (*of)(const Capture& capture, const Analysis& analysis);
    std::uint64_t (*of_line)(const LineCounts& counts) = nullptr;

    [[nodiscard]] std::string text(std::int64_t value) const;
    /// The line of the source that has most of it; 0 where none has any.
    [[nodiscard]] int worst_line(const Analysis& analysis) const;
};

/// Throws an Error that lists the names.
[[nodiscard]] const BudgetFigure& budget_figure(std::string_view name);

}  // namespace gridlens
