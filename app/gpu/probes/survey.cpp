#include "gpu/probes/survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/probes/helpers.hpp"
#include "gpu/probes/isolate.hpp"
#include "ptx/tiles.hpp"

namespace gridlens::gpu {
namespace {

using ptx::Space;

bool is_address(const ptx::Operand& operand) { return operand.kind == ptx::Operand::Kind::address; }

std::optional<Fault::Access> plain_kind(const ptx::Instruction& instruction) {
    if (instruction.has("async") || instruction.has("bulk") || instruction.has("shared::cluster")) return std::nullopt;
    const std::string& opcode = instruction.opcode;
    if (opcode == "ld" || opcode == "ldu") return Fault::Access::load;
    if (opcode == "st") return Fault::Access::store;
    if (opcode == "atom" || opcode == "red") return Fault::Access::atomic;
    return std::nullopt;
}

/// A parameter can only have held a global or a constant address.
Space guarded_space(Space space) { return space == Space::constant || space == Space::param ? Space::global : space; }

/// With no origin yet.
std::optional<Access> bare_access_of(const ptx::Instruction& instruction) {
    const auto address = std::ranges::find_if(instruction.operands, is_address);
    const auto types = instruction.types();
    if (instruction.space() == Space::param || address == instruction.operands.end()) return std::nullopt;
    Access access{.operand = static_cast<std::size_t>(address - instruction.operands.begin()),
                  .space = guarded_space(instruction.space())};
    if (const auto kind = plain_kind(instruction); kind && !types.empty()) {
        access.kind = *kind;
        access.size = ptx::type_size(types.back()) * instruction.vector_width();
        return access;
    }
    access.is_part = true;
    if (instruction.opcode == "cp" && (instruction.has("ca") || instruction.has("cg")) &&
        instruction.operands.size() > 2)
        return Access{
            Fault::Access::load, static_cast<std::uint32_t>(instruction.operands[2].value), 1, Space::global, {}, true};
    if (access.operand == 0) access.kind = Fault::Access::store;
    if (const auto tile = ptx::tile_instruction(instruction)) access.size = tile->fragments[0].element_bytes();
    if (ptx::matrices_moved(instruction) > 0) access.size = 16;
    return access.size > 0 ? std::optional(access) : std::nullopt;
}

}  // namespace

std::optional<Access> access_of(const ptx::Instruction& instruction, const ptx::Origins& origins) {
    std::optional<Access> access = bare_access_of(instruction);
    if (const auto origin = access ? origins.of(instruction.operands[access->operand]) : std::nullopt) {
        const Space space = guarded_space(origin->variable->space);
        if (access->space == Space::generic) access->space = space;
        if (access->space == space) access->origin = origin;
    }
    return access;
}

bool is_unknown_access(const ptx::Instruction& instruction) {
    if (instruction.opcode == "cvta") return instruction.space() == Space::param;
    if (instruction.opcode == "alloca") return true;
    return !plain_kind(instruction) && !instruction.samples_texture() && !bare_access_of(instruction) &&
           std::ranges::any_of(instruction.operands, is_address);
}

Survey::Survey(const ptx::Module& original, const ptx::Function& entry, bool heap_in_use)
    : call_lines{entry.line}, has_foreign_memory(heap_in_use) {
    if (heap_in_use) give_up("may use what an earlier kernel got from malloc", 0);
    IsolatedKernel kernel = isolate_kernel(original, entry);
    module = std::move(kernel.module);
    if (kernel.recursive_call) {
        recursive = true;
        give_up("uses recursion", *kernel.recursive_call);
    }
    for (const ptx::Function& function : module.functions) {
        const ptx::Origins& traced = origins.emplace_back(module, function);
        prints |= function.name == log_helper;
        for (const ptx::Statement& statement : function.body) {
            if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
                note(*instruction, traced, is_helper(function));
            }
        }
    }
}

void Survey::note(const ptx::Instruction& instruction, const ptx::Origins& traced, bool in_helper) {
    if (instruction.opcode == "call") {
        if (instruction.line != 0 && std::ranges::count(call_lines, instruction.line) == 0) {
            call_lines.push_back(instruction.line);
        }
        const ptx::Function* callee = module.find(instruction.callee().name);
        if (callee && !callee->has_body) {
            has_foreign_memory = true;
            give_up(fmt::format("calls {}", callee->name), instruction.line);
        }
    } else if (instruction.samples_texture()) {
        samples_textures = true;
    } else if (instruction.opcode == "mapa") {
        reaches_cluster = true;
        give_up("uses the shared memory of blocks that may have exited", instruction.line);
    } else if (is_unknown_access(instruction)) {
        (std::ranges::any_of(instruction.operands, is_address) ? has_unknown_access : has_foreign_memory) = true;
        give_up(fmt::format("uses '{}'", instruction.mnemonic()), instruction.line);
    } else if (const auto access = access_of(instruction, traced)) {
        const bool anywhere = access->space == Space::generic;
        walks_frames |= anywhere || (access->space == Space::local && !access->origin);
        if (in_helper || (!anywhere && access->space != Space::global)) return;
        auto use = std::ranges::find(pointers, access->origin, &PointerUse::origin);
        if (use == pointers.end()) use = pointers.insert(use, {access->origin});
        use->widest = std::max(use->widest, access->is_part ? 16 : access->size);
        if (access->kind != Fault::Access::load) use->smallest_store = std::min(use->smallest_store, access->size);
    }
}

void Survey::give_up(const std::string& reason, int line) {
    if (unguardable.empty()) unguardable = line == 0 ? reason : fmt::format("{} ({})", reason, line_words(line));
}

}  // namespace gridlens::gpu
