#include "cases.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "support/kernels.hpp"
#include "values.hpp"

namespace gridlens::differential {
namespace {

constexpr int programs_per_seed = 16;

/// Every way to take one choice from each <x,y>. Brackets with no comma are C++'s.
std::vector<std::string> expand(const std::string& text, std::size_t from = 0) {
    const std::size_t open = text.find('<', from), close = text.find('>', open);
    if (close == std::string::npos) return {text};
    const auto choices = split(std::string_view(text).substr(open + 1, close - open - 1), ",");
    if (choices.size() == 1) return expand(text, close);
    std::vector<std::string> all;
    for (const std::string_view choice : choices) {
        const auto rest = expand(std::string(text).replace(open, close + 1 - open, choice), open);
        all.insert(all.end(), rest.begin(), rest.end());
    }
    return all;
}

std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words;
    for (const std::string_view word : split(text, " ")) {
        if (!word.empty()) words.emplace_back(word);
    }
    return words;
}

void replace_all(std::string& text, const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
}

/// Resolves the shorthands that forms.txt describes.
void complete_form(std::string& code, std::vector<std::string>& types) {
    const std::string word = code.substr(0, code.find_first_of(" :"));
    const auto parts = split(word, ".");
    const ptx::Instruction instruction{.modifiers = {parts.begin() + 1, parts.end()}};
    const std::string first(instruction.types().front()), last(instruction.types().back());
    const std::uint32_t bits = 8 * ptx::type_size(last);
    for (std::string& type : types) {
        type = type == "T" ? last : type == "D" ? first : type == "W" ? last[0] + std::to_string(2 * bits) : type;
    }
    if (code == word) {
        code += std::string(" %d, %a, %b, %c, %e").substr(0, 4 * types.size() - 1) + ";";
    } else if (code[word.size()] == ':') {
        code.erase(0, word.size() + 2);
    }
    replace_all(code, "$OP", word);
    replace_all(code, "$T", last);
    replace_all(code, "$B", "b" + std::to_string(bits));
    replace_all(code, "$U", "u" + std::to_string(bits));
}

std::vector<Case> read_table(Family family) {
    const std::string table =
        read_file(test::test_file(family == Family::forms ? "differential/forms.txt" : "differential/functions.txt"));
    std::vector<Case> cases;
    for (const std::string_view line : split(table, "\n")) {
        if (line.empty() || line.starts_with('#')) continue;
        const auto columns = split(line, "|");
        std::vector<std::string> tolerance = words_of(columns.at(1));
        tolerance.resize(2);
        for (std::string code : expand(std::string(trim(line.substr(columns[0].size() + columns[1].size() + 2))))) {
            std::vector<std::string> types = words_of(columns[0]);
            if (family == Family::forms) complete_form(code, types);
            cases.push_back({code,
                             types.front(),
                             {types.begin() + 1, types.end()},
                             parse_number<double>(tolerance[0]).value_or(0),
                             parse_number<double>(tolerance[1]).value_or(0)});
        }
    }
    return cases;
}

}  // namespace

std::vector<Case> cases_of(Family family, std::uint32_t seed) {
    return family == Family::programs ? random_programs(seed, programs_per_seed) : read_table(family);
}

}  // namespace gridlens::differential
