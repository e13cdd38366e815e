#include "analysis/causes/overflow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "analysis/code_traits.hpp"
#include "analysis/trial.hpp"

// The block runs again, with each step of the index also computed in 64 bits, and a trap where the two differ.
namespace gridlens::analysis {
namespace {

/// A hash wraps on purpose, and then cuts its value to size.
bool cuts_to_size(const ptx::Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    return opcode == "and" || opcode == "xor" || ((opcode == "rem" || opcode == "shr") && instruction.has("u32"));
}

/// The registers that the addresses on a line are computed from.
std::set<std::string_view> index_registers(const ptx::Function& function, int line) {
    std::set<std::string_view> names;
    for (std::size_t known = SIZE_MAX; std::exchange(known, names.size()) != names.size();) {
        for (const ptx::Statement& statement : std::views::reverse(function.body)) {
            const auto* instruction = std::get_if<ptx::Instruction>(&statement);
            if (!instruction) continue;
            if (const ptx::Operand* address = address_in(*instruction)) {
                if (instruction->line == line) names.insert(address->items.at(0).name);
            } else if (!cuts_to_size(*instruction) &&
                       std::ranges::any_of(instruction->results(),
                                           [&](std::string_view name) { return names.contains(name); })) {
                for (const std::string_view name : instruction->sources()) names.insert(name);
            }
        }
    }
    return names;
}

void put_overflow_trap(const ptx::Instruction& step, std::vector<ptx::Statement>& body) {
    const auto wide = [](int number) {
        return ptx::Operand{ptx::Operand::Kind::reg, fmt::format("%gl_wide{}", number)};
    };
    const ptx::Operand differs{ptx::Operand::Kind::reg, "%gl_differs"}, result = wide(1);
    const auto put = [&](std::string opcode, std::vector<std::string> modifiers, std::vector<ptx::Operand> operands) {
        body.emplace_back(
            ptx::Instruction{std::move(opcode), std::move(modifiers), std::move(operands), {}, step.line});
    };
    for (std::size_t i = 1; i < step.operands.size(); ++i)
        put("cvt", {"s64", "s32"}, {wide(static_cast<int>(i)), step.operands[i]});
    if (step.opcode == "shl") {
        put("shl", {"b64"}, {result, result, step.operands[2]});
    } else if (step.opcode == "add") {
        put("add", {"s64"}, {result, result, wide(2)});
    } else {
        put("mul", {"lo", "s64"}, {result, result, wide(2)});
        if (step.opcode == "mad") put("add", {"s64"}, {result, result, wide(3)});
    }
    put("cvt", {"s64", "s32"}, {wide(0), result});
    put("setp", {"ne", "s64"}, {differs, wide(0), result});
    body.emplace_back(ptx::Instruction{.opcode = "trap", .guard = differs, .line = step.line});
}

ptx::Function with_overflow_traps(const ptx::Function& original, int line) {
    const std::set<std::string_view> names = index_registers(original, line);
    ptx::Function function = original;
    function.body.clear();
    function.locals.clear();
    function.registers.insert(function.registers.end(), {{"b64", "%gl_wide", 4}, {"pred", "%gl_differs"}});
    for (const ptx::Statement& statement : original.body) {
        const auto* step = std::get_if<ptx::Instruction>(&statement);
        const std::string mnemonic = step && !step->guard && step->operands.size() >= 3 ? step->mnemonic() : "";
        const bool can_overflow =
            mnemonic == "mul.lo.s32" || mnemonic == "mad.lo.s32" || mnemonic == "add.s32" || mnemonic == "shl.b32";
        if (can_overflow && names.contains(step->operands[0].name)) put_overflow_trap(*step, function.body);
        function.body.push_back(statement);
    }
    return function;
}

}  // namespace

std::optional<int> overflow_before(const Job& job, const Device& device, const Finding& fault, Progress& progress) {
    // An index just before the start is a missing guard.
    if (*fault.element >= -1) return std::nullopt;
    ptx::Module module = *job.module;
    for (ptx::Function& function : module.functions) function = with_overflow_traps(function, fault.line);
    Job trial = job;
    trial.module = std::make_shared<const ptx::Module>(std::move(module));
    const ThreadNumber thread = job.launch.thread_at(fault.block, fault.thread);
    emulator::Observer none;
    const std::vector<Fault> faults = run_trial(trial, device, {job.launch.block_of(thread)}, none, progress).faults;
    // The trap has ended that thread before its access.
    const auto of_thread = [&](const Fault& each) {
        return each.thread == thread && each.kind == FindingKind::out_of_bounds && each.line == fault.line;
    };
    const auto trap = std::ranges::find_if(faults, [&](const Fault& each) {
        return each.kind == FindingKind::assertion && each.condition.empty() && each.thread <= thread;
    });
    return trap == faults.end() || std::ranges::any_of(faults, of_thread) ? std::nullopt : std::optional(trap->line);
}

}  // namespace gridlens::analysis
