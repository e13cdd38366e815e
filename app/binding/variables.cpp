#include "binding/variables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binding/given_values.hpp"
#include "core/text.hpp"
#include "ptx/names.hpp"
#include "ptx/usage.hpp"

namespace gridlens {
namespace {

/// A variable has its own size, so plain numbers are its contents.
void set_contents(Allocation& allocation, const ptx::Parameter& type, const Value& value, std::uint32_t seed,
                  BufferStore& store) {
    Bytes bytes(allocation.layout.bytes());
    if (value.numbers() || allocation.layout.scalars() == 1) {
        store_scalars(type, value, bytes.data());
    } else {
        const Allocation given = store.get(BufferSpec(value.buffer(), allocation.layout), seed);
        if (given.layout.bytes() > bytes.size()) {
            throw Error(fmt::format("{} is {}, but the variable is only {}", value.text(), to_string(given.layout),
                                    to_string(allocation.layout)));
        }
        std::ranges::copy(given.contents.all(), bytes.data());
        if (given.layout.bytes() == bytes.size()) allocation.layout = given.layout;
    }
    allocation.contents = Array<std::byte>(std::move(bytes));
}

}  // namespace

std::vector<UserVariable> user_variables(const CompiledSource& source, const std::vector<ptx::Parameter>& parameters) {
    std::vector<UserVariable> found;
    for (const ptx::Variable& variable : source.module->variables) {
        const bool on_device = variable.space == ptx::Space::global || variable.space == ptx::Space::constant;
        if (!on_device || ptx::is_internal(variable.name) || variable.size() == 0) continue;
        ptx::Parameter type = source.signatures.variable(variable).value_or(
            ptx::Parameter{.name = ptx::source_name(variable.name), .type = variable.type, .is_typed = false});
        while (std::ranges::count(parameters, type.name, &ptx::Parameter::name) > 0 ||
               std::ranges::any_of(found, [&](const UserVariable& other) { return other.type.name == type.name; })) {
            type.name.insert(0, "::");
        }
        if (type.is_typed) check_layout(type.layout, type.name);
        found.push_back({&variable, type});
    }
    return found;
}

void set_variables(Job& job, const std::vector<UserVariable>& variables, const std::map<std::string, Value>& values,
                   std::uint32_t seed, BufferStore& store) {
    bind_variables(job);
    if (variables.empty()) return;
    const ptx::Usage usage = ptx::usage_of(*job.module, job.entry());
    for (const UserVariable& each : variables) {
        Allocation& allocation = *std::ranges::find(job.allocations, each.variable->name, &Allocation::symbol);
        ptx::Parameter type = each.type;
        if (!type.is_typed) type.layout = allocation.layout;
        allocation.layout = type.layout;
        allocation.name = type.name;
        const auto given = values.find(type.name);
        Argument argument{
            .name = type.name, .type = type.type, .is_buffer = type.layout.elements() > 1, .is_variable = true};
        if (given != values.end()) {
            argument.value = given->second.text();
            about_argument(type.name, [&] { set_contents(allocation, type, given->second, seed, store); });
        } else if (type.layout.scalars() == 1) {
            argument.value = scalar_text(type.layout.scalar, allocation.contents.all().data());
        }
        allocation.range = value_range({allocation.layout, allocation.contents.all()});
        // A constant with no initialiser is one that the program's own host code would have filled.
        argument.guessed = given == values.end() && allocation.constant && each.variable->initial.empty();
        if (argument.guessed && argument.value.empty()) argument.value = "zeros";
        if (given != values.end() || usage.symbols.contains(each.variable->name))
            job.kernel.arguments.push_back(argument);
    }
}

std::shared_ptr<const Job> with_module(const Job& job, std::shared_ptr<const ptx::Module> module) {
    if (!module) return nullptr;
    const ptx::Function* entry = ptx::find_twin(module->functions, job.kernel.entry);
    if (!entry) return nullptr;
    Job other = job;
    other.kernel.entry = entry->name;
    other.stack_bytes = 0;  // Other code has other frames.
    other.allocations.clear();
    for (Allocation allocation : job.allocations) {
        if (!allocation.symbol.empty()) {
            // Addresses of functions and strings differ between the modules, so what holds any is bound afresh.
            const ptx::Variable* variable = ptx::find_twin(module->variables, allocation.symbol);
            if (allocation.internal || !variable || !variable->relocations.empty()) continue;
            allocation.symbol = variable->name;
        }
        other.allocations.push_back(std::move(allocation));
    }
    other.module = std::move(module);
    bind_variables(other);
    return std::make_shared<const Job>(std::move(other));
}

}  // namespace gridlens
