#include "ptx/usage.hpp"

#include <algorithm>
#include <bit>

#include "ptx/index_arithmetic.hpp"
#include "ptx/origins.hpp"

namespace gridlens::ptx {
namespace {

void note_operand(const Operand& operand, Usage& usage) {
    for (const Operand& item : operand.items) note_operand(item, usage);
    if (operand.kind == Operand::Kind::symbol) usage.symbols.insert(operand.name);
    if (operand.kind == Operand::Kind::special) usage.specials.insert(operand.name);
    usage.tells_blocks_apart |= operand.name.starts_with("%ctaid.");
    if (operand.name.starts_with("%tid.") || operand.name.starts_with("%ctaid.")) {
        usage.rank = std::clamp(operand.name.back() - 'x' + 1, usage.rank, 3);
    }
}

void note_texture(const Instruction& sample, const Function& entry, PointerUse& use) {
    use.type = sample.types().front();
    use.texture_rank = sample.has("3d") ? 3 : sample.has("2d") || sample.has("a2d") ? 2 : 1;
    use.fetches = sample.types().back() == "s32";
    const std::vector<std::string_view> results = sample.results();
    for (const Statement& statement : entry.body) {
        const auto* reader = std::get_if<Instruction>(&statement);
        for (const std::string_view name : reader ? reader->sources() : std::vector<std::string_view>()) {
            const auto channel = static_cast<std::uint32_t>(std::ranges::find(results, name) - results.begin());
            if (channel < results.size() && sample.opcode == "tex")
                use.texture_channels = std::max(use.texture_channels, std::bit_ceil(channel + 1));
        }
    }
}

void note_access(const Instruction& instruction, const Function& entry, const Origins& origins,
                 const IndexArithmetic& arithmetic, Usage& usage) {
    const auto address = std::ranges::find(instruction.operands, Operand::Kind::address, &Operand::kind);
    if (address == instruction.operands.end() || instruction.types().empty()) return;
    const auto origin = origins.of(*address);
    if (!origin || origin->variable->space != Space::param) return;
    PointerUse& use =
        usage.pointers[parameter_offsets(entry)[origin->variable - entry.parameters.data()] + origin->offset];
    const bool loads = instruction.opcode == "ld" || instruction.has("load") || instruction.samples_texture();
    (loads ? use.loaded : instruction.opcode == "st" || instruction.has("store") ? use.stored : use.updated) = true;
    if (instruction.samples_texture()) return note_texture(instruction, entry, use);
    if (use.accesses++ > 0) return;
    use.type = instruction.types().back();
    use.vector_width = instruction.vector_width();
    use.step = arithmetic.of(*address).step;
}

}  // namespace

Usage usage_of(const Module& module, const Function& entry) {
    Usage usage;
    const Origins origins(module, entry);
    IndexArithmetic arithmetic(entry, {});
    for (const Function* function : module.reachable_from(entry)) {
        for (const Statement& statement : function->body) {
            const auto* instruction = std::get_if<Instruction>(&statement);
            if (!instruction) continue;
            for (const Operand& operand : instruction->operands) note_operand(operand, usage);
            if (function != &entry) continue;
            note_access(*instruction, entry, origins, arithmetic, usage);
            arithmetic.execute(*instruction);
        }
    }
    usage.has_dynamic_shared = std::ranges::any_of(module.variables, [&](const Variable& variable) {
        return variable.space == Space::shared && variable.count == 0 && usage.symbols.contains(variable.name);
    });
    return usage;
}

}  // namespace gridlens::ptx
