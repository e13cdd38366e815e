#include "gpu/probes/isolate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/address_space.hpp"
#include "gpu/probes/helpers.hpp"

namespace gridlens::gpu {
namespace {

using ptx::Function;
using ptx::Instruction;
using ptx::Operand;
using ptx::Variable;
using Kind = Operand::Kind;

template <typename Visit>
void for_each_symbol(std::vector<Operand>& operands, const Visit& visit) {
    for (Operand& operand : operands) {
        if (operand.kind == Kind::symbol) visit(operand);
        for_each_symbol(operand.items, visit);
    }
}

bool same_shape(const std::vector<Variable>& a, const std::vector<Variable>& b) {
    return std::ranges::equal(a, b, {}, &Variable::size, &Variable::size);
}

std::string prototype_list(const std::vector<Variable>& variables) {
    std::vector<std::string> parts;
    parts.reserve(variables.size());
    for (const Variable& variable : variables) {
        parts.push_back(variable.is_array
                            ? fmt::format(".param .align {} .{} _[{}]", variable.align, variable.type, variable.count)
                            : fmt::format(".param .{} _", variable.type));
    }
    return fmt::format("({})", fmt::join(parts, ", "));
}

Variable state_variable(std::string name) {
    return {.name = std::move(name), .space = ptx::Space::param, .type = "b64", .align = 8};
}

class Isolator {
public:
    Isolator(const ptx::Module& original, const Function& entry) : original_(original) {
        module_ = {original.version, original.target, original.variables};
        for (const Function* function : original.reachable_from(entry)) {
            if (function == &entry || !function->is_entry) module_.functions.push_back(*function);
        }
    }

    IsolatedKernel finish() {
        replace_driver_calls(module_);
        for (const Variable& variable : module_.variables) {
            for (const ptx::Relocation& relocation : variable.relocations) pointed_to_.insert(relocation.symbol);
        }
        for (Function& function : module_.functions) {
            if (!is_helper(function)) rename_symbols(function);
        }
        std::erase_if(module_.variables, [&](const Variable& variable) {
            return variable.space == ptx::Space::shared && !named_.contains(variable.name);
        });
        for (Function& function : module_.functions) rewrite_calls(function);
        module_.functions.insert(module_.functions.end(), traps_.begin(), traps_.end());
        for (Function& function : module_.functions) {
            if (function.has_body && !function.is_entry) function.parameters.push_back(state_variable(state_parameter));
        }
        const std::optional<int> recursive_call = find_cycle(module_.functions.front().name);
        return {std::move(module_), recursive_call};
    }

private:
    void rename_symbols(Function& function) {
        std::map<std::string, std::string> hoisted;
        std::erase_if(function.variables, [&](const Variable& variable) {
            if (variable.space != ptx::Space::shared) return false;
            Variable moved = variable;
            while (std::ranges::count(module_.variables, moved.name, &Variable::name) > 0) moved.name += '$';
            hoisted[variable.name] = moved.name;
            module_.variables.push_back(std::move(moved));
            return true;
        });
        for (ptx::Statement& statement : function.body) {
            auto* instruction = std::get_if<Instruction>(&statement);
            if (!instruction || instruction->opcode == "call") continue;
            for_each_symbol(instruction->operands, [&](Operand& symbol) {
                if (const auto found = hoisted.find(symbol.name); found != hoisted.end()) symbol.name = found->second;
                named_.insert(symbol.name);
                if (!original_.find(symbol.name)) return;
                pointed_to_.insert(symbol.name);
                symbol = {.kind = Kind::integer, .value = address_of(symbol.name)};
            });
        }
    }

    [[nodiscard]] std::int64_t address_of(const std::string& function) const {
        return address_space::function_address(original_.find(function) - original_.functions.data());
    }

    void rewrite_calls(Function& function) {
        for (ptx::Statement& statement : std::exchange(function.body, {})) {
            const auto* directive = std::get_if<ptx::Directive>(&statement);
            const auto* instruction = std::get_if<Instruction>(&statement);
            const bool names_old_signature = directive && !directive->text.starts_with(".pragma");
            // A prefetch changes nothing, and would be of the kernel's address, not the real one.
            if (names_old_signature || (instruction && instruction->opcode.starts_with("prefetch"))) continue;
            if (instruction && instruction->opcode == "call") rewrite_call(function, std::get<Instruction>(statement));
            function.body.push_back(std::move(statement));
        }
    }

    void rewrite_call(Function& function, Instruction& call) {
        const std::size_t target = call.callee_index();
        const bool has_arguments = target + 1 < call.operands.size() && call.operands[target + 1].kind == Kind::list;
        call.operands.resize(target + (has_arguments ? 2 : 1));
        call.operands.resize(target + 2, {.kind = Kind::list});
        if (call.operands[target].kind == Kind::reg) {
            route_pointer(function, call);
        } else {
            const Function* callee = module_.find(call.operands[target].name);
            if (!callee || !callee->has_body) return;
            calls_[function.name].emplace_back(callee->name, call.line);
        }
        const Variable& argument = function.variables.emplace_back(state_variable(fresh_name("argument")));
        function.body.emplace_back(ptx::Directive{fmt::format("st.param.b64 [{}], %gl_state;", argument.name)});
        call.operands[target + 1].items.push_back({.kind = Kind::symbol, .name = argument.name});
    }

    /// Picks the real address without a branch, since none may stand between a call and the stores of its arguments.
    void route_pointer(Function& function, Instruction& call) {
        const std::size_t target = call.callee_index();
        const auto declarations = [&](const Operand& list) {
            std::vector<Variable> found;
            for (const Operand& item : list.items) {
                const auto variable = std::ranges::find(function.variables, item.name, &Variable::name);
                if (variable != function.variables.end()) found.push_back(*variable);
            }
            return found;
        };
        Function trap{.name = fresh_name("bad_call"), .has_body = true};
        if (target == 1) trap.returns = declarations(call.operands[0]);
        trap.parameters = declarations(call.operands[target + 1]);
        trap.body.emplace_back(Instruction{.opcode = "trap"});

        std::string text = fmt::format("mov.u64 %gl_d0, {};", trap.name);
        for (const Function& callee : module_.functions) {
            if (!pointed_to_.contains(callee.name) || !callee.has_body || callee.is_entry ||
                !same_shape(callee.parameters, trap.parameters) || !same_shape(callee.returns, trap.returns)) {
                continue;
            }
            text += fmt::format("\nsetp.eq.u64 %gl_p0, {}, {};\n@%gl_p0 mov.u64 %gl_d0, {};",
                                call.operands[target].name, address_of(callee.name), callee.name);
            calls_[function.name].emplace_back(callee.name, call.line);
        }
        const std::string prototype = fresh_name("prototype");
        std::vector<Variable> parameters = trap.parameters;
        parameters.push_back(state_variable(state_parameter));
        text += fmt::format("\n{}: .callprototype {} _ {};", prototype,
                            trap.returns.empty() ? "" : prototype_list(trap.returns), prototype_list(parameters));
        function.body.emplace_back(ptx::Directive{text});
        call.operands[target].name = "%gl_d0";
        call.operands.push_back({.kind = Kind::symbol, .name = prototype});
        traps_.push_back(std::move(trap));
    }

    std::optional<int> find_cycle(const std::string& caller) {
        active_[caller] = true;
        for (const auto& [callee, line] : calls_[caller]) {
            if (const auto seen = active_.find(callee); seen != active_.end()) {
                if (seen->second) return line;
            } else if (const auto cycle = find_cycle(callee)) {
                return cycle;
            }
        }
        active_[caller] = false;
        return std::nullopt;
    }

    std::string fresh_name(const char* purpose) { return fmt::format("__gridlens_{}_{}", purpose, names_++); }

    const ptx::Module& original_;
    ptx::Module module_;
    std::vector<Function> traps_;
    std::set<std::string> named_, pointed_to_;
    std::map<std::string, std::vector<std::pair<std::string, int>>> calls_;  ///< By caller: callee and line.
    std::map<std::string, bool> active_;                                     ///< In the search for a cycle.
    int names_ = 0;
};

}  // namespace

IsolatedKernel isolate_kernel(const ptx::Module& original, const ptx::Function& entry) {
    return Isolator(original, entry).finish();
}

}  // namespace gridlens::gpu
