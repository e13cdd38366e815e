#include "setup/stated_launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace gridlens {
namespace {

/// In the order in which they are worked out.
constexpr auto launch_keys = std::to_array<std::string_view>({"block", "grid", "per-thread", "shared", "kernel"});

/// Empty for a line that states nothing.
std::string stated_key(std::string_view line) {
    line = trim(line);
    const std::size_t colon = line.find(':');
    if (!line.starts_with("//!") || colon == std::string_view::npos) return {};
    const std::string key = lower_case(trim(line.substr(3, colon - 3)));
    return std::ranges::count(launch_keys, key) > 0 ? key : "";
}

bool is_all_in_brackets(std::string_view text) {
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        depth += (text[i] == '(') - (text[i] == ')');
        if (depth == 0) return i > 0 && i + 1 == text.size();
    }
    return false;
}

}  // namespace

Dim3 evaluate_extent(std::string_view text, const FormulaValues& values) {
    if (text.starts_with("dim3")) text = trim(text.substr(4));
    if (is_all_in_brackets(text)) text = text.substr(1, text.size() - 2);
    std::string formulas(text);
    if (formulas.size() > 1 && formulas.find_first_not_of("0123456789xX ") == std::string::npos)
        std::ranges::replace_if(formulas, [](char letter) { return letter == 'x' || letter == 'X'; }, ',');
    std::vector<std::uint32_t> axes = evaluate_list(formulas, values);
    if (axes.size() > 3) throw Error(fmt::format("'{}' has more than three axes", text));
    axes.resize(3, 1);
    const Dim3 extent{axes[0], axes[1], axes[2]};
    if (extent.count() == 0)
        throw Error(fmt::format("'{}' comes to {}, and every axis needs at least 1", text, to_string(extent)));
    return extent;
}

StatedLaunch stated_launch(std::string_view source, std::string_view name) {
    StatedLaunch stated;
    int number = 0;
    for (std::string_view line : split(source, "\n")) {
        ++number;
        const std::string key = stated_key(line);
        if (key.empty()) continue;
        line.remove_prefix(line.find(':') + 1);
        const std::string value(trim(line.substr(0, std::min(line.find("//"), line.find(';')))));
        const StatedLine& first = stated.try_emplace(key, StatedLine{value, number}).first->second;
        if (first.value != value)
            throw Error(fmt::format("{}:{}: line {} already states the {}; keep one of the two", name, number,
                                    first.number, key),
                        key);
    }
    return stated;
}

void apply_stated(const StatedLaunch& stated, FormulaValues values, std::string_view name, Setup& setup) {
    for (const std::string_view key : launch_keys) {
        const auto found = stated.find(std::string(key));
        if (found == stated.end()) continue;
        const std::string& text = found->second.value;
        try {
            if (key == "kernel") {
                setup.kernel = text;
            } else if (key == "shared") {
                setup.shared_bytes = evaluate_list(text, values).front();
            } else {
                (key == "block"  ? setup.block
                 : key == "grid" ? setup.grid
                                 : setup.per_thread) = evaluate_extent(text, values);
            }
        } catch (const Error& error) {
            throw Error(fmt::format("{}:{}: the {} {}", name, found->second.number, key, error.what()), found->first);
        }
        if (key == "block")
            values.insert({{"block.x", setup.block->x}, {"block.y", setup.block->y}, {"block.z", setup.block->z}});
    }
}

std::string with_stated(std::string_view source, std::string_view key, std::string_view value) {
    const std::string stating = fmt::format("//! {}: {}", key, value);
    std::vector<std::string_view> lines = split(source, "\n");
    const auto states_it = [&](std::string_view line) { return stated_key(line) == key; };
    const auto place = std::min(std::ranges::find_if(lines, states_it) - lines.begin(),
                                std::ssize(lines) - (lines.back().empty() ? 1 : 0));
    std::erase_if(lines, states_it);
    if (!value.empty()) lines.insert(lines.begin() + place, stating);
    return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace gridlens
