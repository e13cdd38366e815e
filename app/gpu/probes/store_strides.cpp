#include "gpu/probes/store_strides.hpp"

#include "ptx/index_arithmetic.hpp"

namespace gridlens::gpu {

std::vector<StoreStride> store_strides(const Survey& survey, std::span<const std::byte> parameters) {
    const ptx::Function& entry = survey.module.functions.front();
    ptx::IndexArithmetic arithmetic(entry, parameters);
    std::vector<StoreStride> strides;
    for (const ptx::Statement& statement : entry.body) {
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        if (!instruction) continue;
        const auto access = access_of(*instruction, survey.origins.front());
        if (access && access->origin && access->kind != Fault::Access::load)
            strides.push_back({*access->origin, arithmetic.of(instruction->operands[access->operand]).step});
        arithmetic.execute(*instruction);
    }
    return strides;
}

}  // namespace gridlens::gpu
