#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ptx/module.hpp"

namespace gridlens::ptx {

/// The text with what it only declares, as far as the other modules define that. Their functions come with no lines, so
/// what they do is blamed on the line that calls them. A variable keeps its name, and is the same one in all modules.
[[nodiscard]] std::string linked(const std::string& text, std::span<const Module* const> others);

}  // namespace gridlens::ptx
