#include "ptx/source_scan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <span>

#include "core/text.hpp"

namespace gridlens {
namespace {

using Words = std::span<const std::string_view>;

bool in_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_'; }

bool is_type(Words parameter) { return parameter.front() == "typename" || parameter.front() == "class"; }

/// The arguments so far, by their parameters' names, which a default may use.
using Earlier = std::map<std::string_view, std::string>;

std::string default_of(Words words, const Earlier& earlier) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const bool is_member = text.ends_with('.') || text.ends_with("::") || text.ends_with("->");
        if (i > 0 && words[i - 1].data() + words[i - 1].size() != words[i].data()) text += ' ';
        const auto known = is_member ? earlier.end() : earlier.find(words[i]);
        text += known == earlier.end() ? words[i] : std::string_view(known->second);
    }
    return text;
}

void remember(Words parameter, const std::string& argument, Earlier& earlier) {
    const Words declared(parameter.begin(), std::ranges::find(parameter, "="));
    constexpr auto ends_of_types = std::to_array<std::string_view>({"char", "short", "int", "long"});
    if (declared.size() < 2 || declared.end()[-2] == ":" || std::ranges::count(ends_of_types, declared.back()) > 0)
        return;  // It has no name.
    const bool is_whole = is_type(parameter) || std::ranges::all_of(argument, in_word);
    earlier[declared.back()] = is_whole ? argument : '(' + argument + ')';
}

std::string likely_argument(Words parameter, const Earlier& earlier) {
    if (const auto equals = std::ranges::find(parameter, "="); equals != parameter.end())
        return default_of({equals + 1, parameter.end()}, earlier);
    if (is_type(parameter)) return "float";
    if (parameter.front() == "bool") return "true";
    const std::string name = lower_case(parameter.back());
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    return has("radius") ? "1" : has("thread") || has("blocksize") ? "256" : "16";
}

/// `words` starts after "template <".
void scan_template(Words words, SourceScan& scan) {
    std::vector<std::string> arguments;
    Earlier earlier;
    auto start = words.begin(), word = start;
    int brackets = 0;
    for (int depth = 1; depth > 0 && word != words.end(); ++word) {
        brackets += (*word == "(") - (*word == ")");
        if (brackets > 0) continue;
        depth += (*word == "<") - (*word == ">");
        if (depth > 1 || (depth == 1 && *word != ",") || start == word) continue;
        arguments.push_back(likely_argument({start, word}, earlier));
        remember({start, word}, arguments.back(), earlier);
        start = word + 1;
    }
    bool is_kernel = false;
    for (; word != words.end() && *word != ";" && *word != "{"; ++word) {
        is_kernel |= *word == "__global__";
        brackets += (*word == "(") - (*word == ")");
        if (*word != "(" || brackets > 1 || word[-1].starts_with("__")) continue;  // Such as __launch_bounds__.
        const std::string name(word[-1]);
        if (is_kernel && !arguments.empty() && std::ranges::count(scan.templates, name, &KernelTemplate::name) == 0) {
            scan.templates.push_back({name, fmt::format("{}<{}>", name, fmt::join(arguments, ", "))});
        }
        return;
    }
}

}  // namespace

std::vector<std::string_view> source_words(std::string_view text) {
    std::vector<std::string_view> words;
    while (!text.empty()) {
        std::size_t size = 1;
        if (text.starts_with("//")) {
            size = text.find('\n');
        } else if (text.starts_with("/*")) {
            size = std::min(text.find("*/", 2), text.size()) + 2;
        } else if (text[0] == '"' || text[0] == '\'') {
            while (size < text.size() && text[size] != text[0] && text[size] != '\n')
                size += text[size] == '\\' ? 2 : 1;
            ++size;
        } else if (!std::isspace(static_cast<unsigned char>(text[0]))) {
            const bool is_number = std::isdigit(static_cast<unsigned char>(text[0]));
            const auto goes_on = [&](char letter) { return in_word(letter) || (is_number && letter == '\''); };
            if (in_word(text[0])) size = std::ranges::find_if_not(text, goes_on) - text.begin();
            if (text.starts_with("<<")) size = 2;
            words.push_back(text.substr(0, size));
        }
        text.remove_prefix(std::min(size, text.size()));
    }
    return words;
}

SourceScan scan_source(std::string_view text) {
    const auto words = source_words(text);
    SourceScan scan;
    for (std::size_t i = 0; i + 2 < words.size(); ++i) {
        scan.has_main |= words[i] == "int" && words[i + 1] == "main" && words[i + 2] == "(";
        if (words[i] == "template" && words[i + 1] == "<") scan_template(Words(words).subspan(i + 2), scan);
    }
    return scan;
}

}  // namespace gridlens
