#include "ptx/link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>

#include "core/text.hpp"
#include "ptx/parse.hpp"
#include "ptx/print.hpp"

namespace gridlens::ptx {
namespace {

void replace_symbol(std::string& initializer, const std::string& name, const std::string& by) {
    constexpr std::string_view marks = " \t\n{}(),+-";
    for (std::size_t at = 0, size = 0; at < initializer.size(); at += size + 1) {
        size = std::min(initializer.find_first_of(marks, at), initializer.size()) - at;
        if (initializer.compare(at, size, name) != 0) continue;
        initializer.replace(at, size, by);
        size = by.size();
    }
}

class Linker {
public:
    Linker(const Module& own, std::span<const Module* const> others) : own_(own), others_(others) {
        for (const Function& function : own.functions) {
            if (!function.has_body) resolve(function.name);
        }
        for (const Variable& variable : own.variables) {
            if (variable.is_extern && variable.space != Space::shared) resolve(variable.name);
        }
        // Bodies wait, so that only pointers between variables set the order of those.
        for (; !unread_.empty(); unread_.pop_front()) {
            auto& [module, function] = unread_.front();
            for (Statement& statement : function.body) {
                if (auto* instruction = std::get_if<Instruction>(&statement)) follow(*module, instruction->operands);
            }
            added.functions.push_back(std::move(function));
        }
    }

    Module added;

private:
    /// A name that all files can see.
    void resolve(const std::string& name) {
        const Function* own = own_.find(name);
        const auto own_variable = std::ranges::find(own_.variables, name, &Variable::name);
        if ((own && own->has_body) || (own_variable != own_.variables.end() && !own_variable->is_extern) ||
            !seen_.insert(name).second)
            return;
        for (const Module* other : others_) {
            if (take(*other, name, name, true)) return;
        }
        for (const Module* other : others_) {  // Such as vprintf, which only the driver defines.
            if (const Function* declared = other->find(name); declared && !own)
                return added.functions.push_back(*declared);
        }
    }

    /// Copies the module's definition, under a new name. False if it has none.
    bool take(const Module& module, const std::string& name, const std::string& as, bool must_be_visible) {
        const Function* function = module.find(name);
        const auto variable = std::ranges::find(module.variables, name, &Variable::name);
        if (function && function->has_body && (function->is_visible || !must_be_visible)) {
            unread_.emplace_back(&module, *function).second.name = as;
            return true;
        }
        if (variable == module.variables.end() || (must_be_visible && !variable->is_visible)) return false;
        Variable copy = *variable;
        copy.name = as;
        // What it points at goes first, as the assembler asks.
        for (const Relocation& relocation : variable->relocations)
            replace_symbol(copy.initializer, relocation.symbol, follow(module, relocation.symbol));
        added.variables.push_back(std::move(copy));
        return true;
    }

    void follow(const Module& module, std::vector<Operand>& operands) {
        for (Operand& operand : operands) {
            follow(module, operand.items);
            if (operand.kind == Operand::Kind::symbol) operand.name = follow(module, operand.name);
        }
    }

    /// Brings along what the module means by a name, and returns what that is called from now on.
    std::string follow(const Module& module, const std::string& name) {
        const Function* function = module.find(name);
        const auto variable = std::ranges::find(module.variables, name, &Variable::name);
        if (!function && variable == module.variables.end()) return name;
        if (function ? function->is_visible || !function->has_body
                     : variable->is_visible || (variable->is_extern && variable->space != Space::shared)) {
            resolve(name);
            return name;
        }
        // Two files may each have a private one of that name.
        const std::string renamed = fmt::format("{}${}", name, std::ranges::find(others_, &module) - others_.begin());
        if (seen_.insert(renamed).second) take(module, name, renamed, false);
        return renamed;
    }

    const Module& own_;
    std::span<const Module* const> others_;
    std::set<std::string> seen_;
    std::list<std::pair<const Module*, Function>> unread_;
};

/// The name that a line declares with .extern; empty for any other line.
std::string_view extern_name(std::string_view line) {
    if (!line.starts_with(".extern ")) return {};
    line = trim(line.substr(0, line.find_first_of("[;", line.rfind(')') + 1)));
    return line.substr(line.find_last_of(" \t)") + 1);
}

}  // namespace

std::string linked(const std::string& text, std::span<const Module* const> others) {
    Module added = Linker(parse(text), others).added;
    if (added.functions.empty() && added.variables.empty()) return text;
    const auto is_added = [&](std::string_view name) {
        return added.find(name) != nullptr || std::ranges::count(added.variables, name, &Variable::name) > 0;
    };
    const std::string printed = print(added);
    const std::string_view address_size = ".address_size 64\n";
    const std::size_t start = printed.find(address_size) + address_size.size();
    // Declarations go first. The bodies go last, where the text's own definitions are known.
    const std::size_t bodies = std::min(printed.find("\n\n.", start + 1), printed.size());
    std::string whole;
    bool skipping = false;
    for (const std::string_view line : split(text, "\n")) {
        skipping |= is_added(extern_name(line));
        if (!skipping) whole.append(line) += '\n';
        if (line.starts_with(trim(address_size))) whole += printed.substr(start, bodies - start) + '\n';
        skipping &= line.find(';') == std::string_view::npos;
    }
    return whole + printed.substr(bodies);
}

}  // namespace gridlens::ptx
