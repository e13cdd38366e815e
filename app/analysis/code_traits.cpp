#include "analysis/code_traits.hpp"

#include <algorithm>
#include <map>

namespace gridlens::analysis {
namespace {

using Names = std::set<std::string_view>;

bool is_among(const Names& names, const std::vector<std::string_view>& any) {
    return std::ranges::any_of(any, [&](std::string_view name) { return names.contains(name); });
}

/// Of memory that other threads can write.
bool is_common_access(const ptx::Instruction& instruction) {
    const ptx::Space space = instruction.space();
    return address_in(instruction) && space != ptx::Space::param && space != ptx::Space::local &&
           space != ptx::Space::constant;
}

bool is_strong(const ptx::Instruction& load) {
    return load.has("volatile") || load.has("cv") || load.has("relaxed") || load.has("acquire");
}

/// The line of the plain load that decides when the loop ends; 0 unless nothing in the loop itself can end it.
int spin_line(std::span<const ptx::Statement> loop) {
    std::vector<const ptx::Instruction*> instructions;
    Names changing;
    for (const ptx::Statement& statement : loop) {
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        if (!instruction) continue;
        const std::string& opcode = instruction->opcode;
        if (opcode == "call" || opcode == "brx" || opcode.starts_with("bar") || instruction->has("sync") ||
            (address_in(*instruction) && (opcode != "ld" || is_strong(*instruction))))
            return 0;
        instructions.push_back(instruction);
        for (const std::string_view name : instruction->results()) changing.insert(name);
    }
    std::map<std::string_view, int> loaded_on;
    int line = 0;
    for (const ptx::Instruction* instruction : instructions) {
        const std::vector<std::string_view> sources = instruction->sources();
        const bool changes =
            is_among(changing, sources) || std::ranges::any_of(instruction->operands, [](const ptx::Operand& operand) {
                return operand.name.starts_with("%clock") || operand.name.starts_with("%globaltimer");
            });
        int from = is_common_access(*instruction) ? instruction->line : 0;
        for (const std::string_view name : sources) from = from != 0 ? from : loaded_on[name];
        if (instruction->guard && changes) return 0;
        if (instruction->guard && from != 0) line = from;
        for (const std::string_view name : instruction->results()) {
            loaded_on[name] = from;
            changing.erase(name);
            if (changes) changing.insert(name);
        }
    }
    return line;
}

}  // namespace

const ptx::Operand* address_in(const ptx::Instruction& instruction) {
    const auto found = std::ranges::find(instruction.operands, ptx::Operand::Kind::address, &ptx::Operand::kind);
    return found == instruction.operands.end() ? nullptr : &*found;
}

Signals signals_of(const Job& job) {
    Signals signals;
    for (const ptx::Function* function : job.module->reachable_from(job.entry())) {
        signals.across_blocks |= function->name == "malloc";
        Names read;
        for (const ptx::Statement& statement : function->body) {
            if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
                for (const std::string_view name : instruction->sources()) read.insert(name);
            }
        }
        for (const ptx::Statement& statement : function->body) {
            const auto* instruction = std::get_if<ptx::Instruction>(&statement);
            if (!instruction) continue;
            const bool atomic = instruction->opcode == "atom" || instruction->opcode == "red";
            const bool fence = instruction->opcode == "membar" || instruction->opcode == "fence";
            signals.has_atomics |= atomic;
            signals.with_host |= instruction->has("sys");
            signals.across_blocks |= fence && !instruction->has("cta");
            const bool listens = atomic ? is_among(read, instruction->results())
                                        : instruction->opcode == "ld" && is_strong(*instruction);
            if (!listens || !is_common_access(*instruction)) continue;
            const bool global = instruction->space() != ptx::Space::shared;
            const bool swaps = instruction->has("cas") || instruction->has("exch");
            const ptx::Operand& operand = instruction->operands.back();
            const bool only_looks = !atomic || (operand.kind == ptx::Operand::Kind::integer && operand.value == 0);
            signals.across_blocks |= global;
            signals.waits |= global && (swaps || only_looks);
            signals.flags |= swaps || (global && only_looks);
        }
    }
    return signals;
}

std::set<int> plain_spins(const ptx::Module& module, const ptx::Function& entry) {
    std::set<int> lines;
    for (const ptx::Function* function : module.reachable_from(entry)) {
        const std::span body(function->body);
        std::map<std::string_view, std::size_t> labels;
        std::map<std::size_t, std::size_t> loops;  // From the first statement to the last branch back to it.
        for (std::size_t i = 0; i < body.size(); ++i) {
            if (const auto* label = std::get_if<ptx::Label>(&body[i])) labels[label->name] = i;
            const auto* branch = std::get_if<ptx::Instruction>(&body[i]);
            if (branch && branch->opcode == "bra" && !branch->operands.empty() &&
                labels.contains(branch->operands[0].name))
                loops[labels[branch->operands[0].name]] = i;
        }
        for (const auto [first, last] : loops) {
            const std::span loop = body.subspan(first, last - first + 1);
            const auto& back = std::get<ptx::Instruction>(loop.back());
            // Blocks that are merely laid out backwards are no loop: the way down to the branch must stay among them.
            const auto leaves = [&](const ptx::Statement& statement) {
                const auto* jump = std::get_if<ptx::Instruction>(&statement);
                if (!jump || jump == &back || jump->guard) return false;
                if (jump->opcode != "bra") return jump->opcode == "ret" || jump->opcode == "exit";
                const auto target = jump->operands.empty() ? labels.end() : labels.find(jump->operands[0].name);
                return target == labels.end() || target->second < first || target->second > last;
            };
            if (const int line = spin_line(loop); line != 0 && std::ranges::none_of(loop, leaves)) lines.insert(line);
        }
    }
    return lines;
}

std::set<std::uint64_t> sites_led_by_data(const ptx::Function& entry) {
    Names from_data;
    std::set<std::uint64_t> sites;
    for (std::size_t known = SIZE_MAX; std::exchange(known, from_data.size()) != from_data.size();) {
        for (std::size_t i = 0; i < entry.body.size(); ++i) {
            const auto* instruction = std::get_if<ptx::Instruction>(&entry.body[i]);
            if (!instruction) continue;
            const ptx::Operand* address = address_in(*instruction);
            if (address && from_data.contains(address->items.at(0).name)) sites.insert(i + 1);
            // A doubleword from memory is mostly a pointer, as in a struct, and says nothing of the index.
            const bool loads_data =
                is_common_access(*instruction) && !instruction->has("u64") && !instruction->has("b64");
            if (!loads_data && !is_among(from_data, instruction->sources())) continue;
            for (const std::string_view name : instruction->results()) from_data.insert(name);
        }
    }
    return sites;
}

}  // namespace gridlens::analysis
