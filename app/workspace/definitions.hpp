#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gridlens {

struct Definition {
    std::string name, meaning;
};

/// The "name: meaning" lines of a file, in order. Those that begin with # are passed over.
[[nodiscard]] std::vector<Definition> read_definitions(const std::filesystem::path& file);

/// From assets/glossary.txt: the text of the hover explanations, the Glossary page and `gridlens glossary`.
[[nodiscard]] const std::vector<Definition>& glossary();
/// In any case, and in the singular or the plural; null for other words.
[[nodiscard]] const Definition* find_term(std::string_view word);

}  // namespace gridlens
