#pragma once

#include <string_view>

#include "lesson/glossary.hpp"

namespace gridlens::ui {

/// Gives the last ImGui item the term's explanation on hover. Case does not matter, and other words are passed over.
void explain(std::string_view term);

}  // namespace gridlens::ui
