#pragma once

#include <optional>
#include <vector>

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// The optimised PTX of the kernel that ran, each instruction with its line of the source.
class PtxListing {
public:
    /// Lights and scrolls to the instructions of `line`. Returns the source line of one that was clicked.
    std::optional<int> draw(Rect rect, const Run& run, int line);

private:
    struct Row {
        std::string text;
        int line = 0;  ///< 0 for a label, a declaration, or code from a library.
    };

    void read(const Run& run);

    std::weak_ptr<const Capture> capture_;
    std::vector<Row> rows_;
    int line_ = 0;
};

}  // namespace gridlens::ui
