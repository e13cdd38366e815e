#pragma once

#include <string>

#include "ui/shell/shell.hpp"

namespace gridlens::web {

/// What `gridlens.state()` gives a script, as JSON; docs/browser.md describes it.
[[nodiscard]] std::string state_json(ui::Shell& shell);

}  // namespace gridlens::web
