#include "ptx/names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace gridlens::ptx {

std::string source_name(std::string_view symbol) {
    std::string mangled(symbol.substr(0, symbol.find('$', 1)));
    if (!mangled.starts_with("_Z")) return mangled;
    const std::unique_ptr<char, decltype(&std::free)> plain(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
    if (!plain) return mangled;

    // Walks the top level of "void ns::f<a, b>(int)::x", keeping what follows the last space or parameter list.
    const std::string_view text = plain.get();
    std::size_t start = 0, end = text.size();
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (depth == 0 && text[i] == ' ' && end == text.size()) start = i + 1;
        if (depth == 0 && text[i] == '(') end = i;
        depth += (text[i] == '<' || text[i] == '(') - (text[i] == '>' || text[i] == ')');
        if (depth == 0 && text.substr(i).starts_with(")::")) {
            start = i + 3;
            end = text.size();
        }
    }
    std::string_view name = text.substr(start, end - start);
    if (name.starts_with("_INTERNAL_")) name.remove_prefix(name.find("::") + 2);  // nvcc's wrapper for static names.
    return std::string(name);
}

bool is_internal(std::string_view symbol) {
    return symbol.starts_with('$') || symbol.starts_with("__") || symbol.starts_with("_ZT") ||
           source_name(symbol).starts_with("cuda::") || source_name(symbol).starts_with("thrust::");
}

}  // namespace gridlens::ptx
