#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::ptx {

/// The source's name for a PTX symbol: "ns::reduce<float>" for a function, without its return type and parameters;
/// "tile" for a variable declared inside one.
[[nodiscard]] std::string source_name(std::string_view symbol);

/// Whether the compiler made the variable for itself, such as a string, a virtual table or a maths table.
[[nodiscard]] bool is_internal(std::string_view symbol);

/// The function or variable of another compile of the same source that answers to a symbol; null if there is none.
/// A static or anonymous name has a temporary file's name in it, and so differs between two compiles.
template <typename Item>
[[nodiscard]] const Item* find_twin(const std::vector<Item>& items, std::string_view symbol) {
    auto found = std::ranges::find(items, symbol, &Item::name);
    if (found == items.end())
        found = std::ranges::find(items, source_name(symbol), [](const Item& item) { return source_name(item.name); });
    return found == items.end() ? nullptr : &*found;
}

}  // namespace gridlens::ptx
