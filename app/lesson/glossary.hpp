#pragma once

#include <string_view>
#include <vector>

#include "core/definitions.hpp"

namespace gridlens {

/// From assets/glossary.txt: the text of the hover explanations, the Glossary page and `gridlens glossary`.
[[nodiscard]] const std::vector<Definition>& glossary();
/// In any case, and in the singular or the plural; null for other words.
[[nodiscard]] const Definition* find_term(std::string_view word);

}  // namespace gridlens
