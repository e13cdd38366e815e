#include "gpu/probes/light.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "capture/records.hpp"
#include "gpu/probes/survey.hpp"
#include "ptx/parse.hpp"

namespace gridlens::gpu {
namespace {

template <typename Test>
bool any_instruction(const ptx::Function& function, const Test& test) {
    return std::ranges::any_of(function.body, [&](const ptx::Statement& statement) {
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        return instruction && test(*instruction);
    });
}

bool sees_the_schedule(const ptx::Instruction& instruction) {
    const auto is_place = [](const ptx::Operand& operand) {
        return operand.name == "%smid" || operand.name == "%warpid";
    };
    const bool polls = instruction.opcode == "ld" && instruction.space() != ptx::Space::shared &&
                       (instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire"));
    return polls || instruction.reads_clock() || std::ranges::any_of(instruction.operands, is_place);
}

/// The registers whose values a race or an unset cell could change: they come from memory that the kernel writes.
std::set<std::string_view> unsure_registers(const ptx::Function& entry, const ptx::Origins& origins) {
    std::vector<std::optional<ptx::Origin>> written;
    any_instruction(entry, [&](const ptx::Instruction& instruction) {
        const auto access = access_of(instruction, origins);
        if (access && access->kind != Fault::Access::load) written.push_back(access->origin);
        return false;
    });
    std::set<std::string_view> unsure;
    const auto spreads = [&](const ptx::Instruction& instruction) {
        const auto access = access_of(instruction, origins);
        const bool reads_written =
            access && access->space != ptx::Space::local &&
            (access->space != ptx::Space::global || std::ranges::count(written, access->origin) > 0);
        if (!reads_written &&
            std::ranges::none_of(instruction.sources(), [&](auto name) { return unsure.contains(name); }))
            return false;
        for (const std::string_view name : instruction.results()) unsure.insert(name);
        return false;
    };
    for (std::size_t known = SIZE_MAX; std::exchange(known, unsure.size()) != unsure.size();)
        any_instruction(entry, spreads);
    return unsure;
}

ptx::Function parsed_probe(std::string_view body) {
    return ptx::parse(fmt::format(R"(.version 7.0
        .target sm_75
        .address_size 64
        .entry probe(.param .u64 __gridlens_warps, .param .u64 __gridlens_places) {{
            .reg .b32 %gl_warp, %gl_r<4>;
            .reg .b64 %gl_d<2>;
            {}
        }})",
                                  body))
        .functions.front();
}

/// A warp's lanes all store to one place, and the last to do so stands.
std::string warp_time(std::size_t field) {
    return fmt::format(R"(mov.u64 %gl_d0, %globaltimer;
        ld.param.u64 %gl_d1, [__gridlens_warps];
        mad.wide.u32 %gl_d1, %gl_warp, {}, %gl_d1;
        st.global.u64 [%gl_d1+{}], %gl_d0;)",
                       sizeof(WarpRecord), field);
}

constexpr std::string_view number_and_place = R"(
    mov.u32 %gl_r0, %tid.z; mov.u32 %gl_r1, %ntid.y; mov.u32 %gl_r2, %tid.y;
    mad.lo.u32 %gl_r0, %gl_r0, %gl_r1, %gl_r2;
    mov.u32 %gl_r3, %ntid.x; mov.u32 %gl_r2, %tid.x;
    mad.lo.u32 %gl_r0, %gl_r0, %gl_r3, %gl_r2;
    shr.u32 %gl_warp, %gl_r0, 5;
    mul.lo.u32 %gl_r3, %gl_r3, %gl_r1; mov.u32 %gl_r1, %ntid.z;
    mad.lo.u32 %gl_r3, %gl_r3, %gl_r1, 31;
    shr.u32 %gl_r3, %gl_r3, 5;
    mov.u32 %gl_r0, %ctaid.z; mov.u32 %gl_r1, %nctaid.y; mov.u32 %gl_r2, %ctaid.y;
    mad.lo.u32 %gl_r0, %gl_r0, %gl_r1, %gl_r2;
    mov.u32 %gl_r1, %nctaid.x; mov.u32 %gl_r2, %ctaid.x;
    mad.lo.u32 %gl_r0, %gl_r0, %gl_r1, %gl_r2;
    mad.lo.u32 %gl_warp, %gl_r0, %gl_r3, %gl_warp;
    mov.u32 %gl_r0, %warpid; mov.u32 %gl_r1, %smid;
    shl.b32 %gl_r0, %gl_r0, 8;
    mad.lo.u32 %gl_r0, %gl_r1, 0x10000, %gl_r0;
    ld.param.u64 %gl_d1, [__gridlens_places];
    mad.wide.u32 %gl_d1, %gl_warp, 4, %gl_d1;
    st.global.u32 [%gl_d1], %gl_r0;)";

}  // namespace

ptx::Module kernel_alone(const ptx::Module& module, const ptx::Function& entry) {
    ptx::Module alone{module.version, module.target, module.variables};
    const std::vector<const ptx::Function*> reached = module.reachable_from(entry);
    for (const ptx::Function& function : module.functions) {
        if (std::ranges::count(reached, &function) > 0) alone.functions.push_back(function);
    }
    return alone;
}

bool is_repeatable(const ptx::Module& module, const ptx::Function& entry) {
    // The maths library's slow paths are functions. They work on their own frames and on tables.
    const auto is_harmless = [&](const ptx::Function* function) {
        return function == &entry || (function->has_body && function->name.starts_with("__internal_"));
    };
    if (!std::ranges::all_of(module.reachable_from(entry), is_harmless)) return false;
    const ptx::Origins origins(module, entry);
    const std::set<std::string_view> unsure = unsure_registers(entry, origins);
    std::set<std::string_view> labels_passed, read;
    for (const ptx::Statement& statement : entry.body) {
        if (const auto* label = std::get_if<ptx::Label>(&statement)) labels_passed.insert(label->name);
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        if (!instruction) continue;
        for (const std::string_view name : instruction->sources()) read.insert(name);
        const auto is_unsure_address = [&](const ptx::Operand& operand) {
            return operand.kind == ptx::Operand::Kind::address && unsure.contains(operand.items.at(0).name);
        };
        const bool may_not_end = instruction->opcode == "bra" && instruction->guard &&
                                 labels_passed.contains(instruction->operands.at(0).name) &&
                                 unsure.contains(instruction->guard->name);
        if (may_not_end || instruction->samples_texture() || sees_the_schedule(*instruction) ||
            std::ranges::any_of(instruction->operands, is_unsure_address))
            return false;
    }
    return !any_instruction(entry, [&](const ptx::Instruction& instruction) {
        return instruction.opcode == "atom" &&
               std::ranges::any_of(instruction.results(), [&](std::string_view name) { return read.contains(name); });
    });
}

ptx::Module with_light_probes(const ptx::Module& module, const ptx::Function& entry) {
    static const ptx::Function start =
        parsed_probe(std::string(number_and_place) + warp_time(offsetof(WarpRecord, start_ns)));
    static const ptx::Function end = parsed_probe(warp_time(offsetof(WarpRecord, end_ns)));
    ptx::Module light = kernel_alone(module, entry);
    ptx::Function& probed = *std::ranges::find(light.functions, entry.name, &ptx::Function::name);
    probed.parameters.insert(probed.parameters.end(), start.parameters.begin(), start.parameters.end());
    probed.registers.insert(probed.registers.end(), start.registers.begin(), start.registers.end());
    probed.body = start.body;
    const auto put_end = [&](const std::optional<ptx::Operand>& guard) {
        for (ptx::Statement statement : end.body) {
            std::get<ptx::Instruction>(statement).guard = guard;
            probed.body.push_back(std::move(statement));
        }
    };
    bool has_ended = false;
    for (const ptx::Statement& statement : entry.body) {
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        const bool ends = instruction && (instruction->opcode == "ret" || instruction->opcode == "exit");
        if (ends) put_end(instruction->guard);
        has_ended = ends && !instruction->guard;
        probed.body.push_back(statement);
    }
    if (!has_ended) put_end(std::nullopt);
    return light;
}

}  // namespace gridlens::gpu
