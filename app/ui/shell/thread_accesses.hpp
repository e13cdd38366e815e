#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// "[3] [4] [9] and 12 more".
[[nodiscard]] std::string elements_text(std::span<const std::int64_t> elements);

/// What the selected thread read: as rings on the picture, and as a part of the Inspector.
class ThreadAccesses {
public:
    /// Has the thread's block traced, and keeps the rings up to date.
    void update(Context& context);
    /// Draws nothing unless `shown` has the selected thread.
    void draw_reads(Context& context, const Selection& shown) const;

private:
    struct Input {
        std::string buffer;
        Dim3 extent;
        std::vector<std::int64_t> elements;
    };

    std::weak_ptr<const Capture> capture_;
    std::optional<ThreadNumber> thread_;
    std::vector<Input> inputs_;
    bool known_ = false, complete_ = true;
};

}  // namespace gridlens::ui
