#pragma once

#include <optional>
#include <string>

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// The controls beside the findings: awkward sizes, a reference for the results, and an example's twin.
class CheckTools {
public:
    /// Forgets the sizes to go back to once another kernel is open.
    void update(const Workspace& workspace);
    void draw(Context& context);

private:
    void draw_awkward_sizes(Workspace& workspace, const Run& run);
    void draw_reference(Context& context, const Run& run);
    void draw_tolerance(Workspace& workspace, float width);

    std::optional<Setup> before_;  ///< While awkward sizes are being tried.
    std::string summary_, refusal_, bad_tolerance_;
    Source source_;
    std::string kernel_;
};

}  // namespace gridlens::ui
