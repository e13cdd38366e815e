#pragma once

#include <optional>
#include <string>
#include <vector>

#include "setup/link.hpp"
#include "ui/shell/context.hpp"

// The window's state as a Link, and back.
namespace gridlens::ui {

/// The lesson's step, or else the launch and how it is looked at. Needs a current run.
[[nodiscard]] Link link_to(const Context& context);
/// The second part alone.
[[nodiscard]] Link view_link(const Context& context);

/// Leads the window to what a link asks for. A link is untrusted: it names only what is in the page, and all that could
/// take long is left to the background, where it can be stopped.
class Visit {
public:
    /// Throws an Error that names the setting which cannot be read.
    explicit Visit(const Link& link);

    /// Asks for the launch, or opens the lesson.
    void begin(Context& context) const;
    /// Call each frame after the panels' update. True once the views are set, or it is no longer wanted.
    bool arrive(Context& context) const;

    [[nodiscard]] const std::string& title() const { return title_; }

private:
    void read(const std::string& key, const std::string& value);

    Stage stage_{.views = {}};
    std::string lesson_, title_;
    std::uint32_t step_ = 1;
    std::optional<render::Camera> camera_;  ///< Its zoom is in points.
    std::optional<bool> light_;
    bool presenting_ = false, cubes_named_ = false;
};

}  // namespace gridlens::ui
