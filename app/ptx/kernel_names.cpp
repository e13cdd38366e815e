#include "ptx/kernel_names.hpp"

#include <algorithm>
#include <cctype>

#include "ptx/names.hpp"

namespace gridlens {
namespace {

/// A name without the spaces and number suffixes in which people and the demangler differ.
std::string normal(std::string_view name) {
    std::string text;
    bool in_number = false;
    for (const char letter : name) {
        const bool starts_word =
            text.empty() || !(std::isalnum(static_cast<unsigned char>(text.back())) || text.back() == '_');
        if (in_number && (letter == 'u' || letter == 'l')) continue;
        in_number = std::isdigit(static_cast<unsigned char>(letter)) && (in_number || starts_word);
        if (letter != ' ') text += letter;
    }
    for (std::size_t at = 0; (at = text.find("unsignedint")) != std::string::npos;) text.erase(at + 8, 3);
    return text;
}

/// Overloads share a name, so they are told apart by their names in the PTX.
std::string listed_name(const ptx::Module& module, const ptx::Function& entry) {
    const std::string name = ptx::source_name(entry.name);
    const auto namesakes = std::ranges::count_if(module.functions, [&](const ptx::Function& other) {
        return other.is_entry && ptx::source_name(other.name) == name;
    });
    return namesakes > 1 ? entry.name : name;
}

}  // namespace

std::vector<const ptx::Function*> kernels_named(const ptx::Module& module, const std::string& name) {
    const std::string wanted = normal(name);
    std::vector<const ptx::Function*> exact, loose;
    for (const ptx::Function& function : module.functions) {
        if (!function.is_entry) continue;
        const std::string full = normal(ptx::source_name(function.name));
        if (name.empty() || function.name == name || full == wanted) exact.push_back(&function);
        for (const std::string& form : {full, full.substr(0, full.find('<'))}) {
            if (form != wanted && !form.ends_with("::" + wanted)) continue;
            loose.push_back(&function);
            break;
        }
    }
    return exact.empty() ? loose : exact;
}

std::vector<std::string> kernel_names(const CompiledSource& source) {
    const ptx::Module& module = *source.module;
    std::vector<std::string> names;
    for (const ptx::Function* entry : kernels_named(module, "")) names.push_back(listed_name(module, *entry));
    for (const KernelTemplate& each : source.scan.templates) {
        if (kernels_named(module, each.name).empty()) names.push_back(each.name);
    }
    return names;
}

}  // namespace gridlens
