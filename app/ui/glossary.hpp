#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridlens::ui {

struct Term {
    std::string name, meaning;
};

/// From assets/glossary.txt, in its order.
[[nodiscard]] const std::vector<Term>& glossary();

/// Gives the last ImGui item the term's explanation on hover. Case does not matter, and other words are passed over.
void explain(std::string_view term);

}  // namespace gridlens::ui
