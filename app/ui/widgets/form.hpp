#pragma once

#include <initializer_list>
#include <string_view>

#include "workspace/workspace.hpp"

namespace gridlens::ui {

/// The launch panel's rows, and the one error that may belong beside one of them.
class Form {
public:
    explicit Form(const Workspace& workspace) : problem_(workspace.problem()) {}

    /// Begins a row with its label, and returns the width that is left for its controls.
    static float row(std::string_view label);

    /// Shows the workspace's problem here if it has one of these subjects.
    void problem(std::initializer_list<std::string_view> subjects);
    [[nodiscard]] bool problem_is(std::string_view subject) const { return problem_ && problem_->subject() == subject; }

private:
    std::optional<Error> problem_;
};

/// A field for each of the first axes, named "NAME x" and so on.
bool drag_extent(const std::string& name, Dim3& extent, float width, int axes = 3);

}  // namespace gridlens::ui
