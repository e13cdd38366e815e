#include "gpu/probes/insert.hpp"

#include <map>
#include <set>

#include "gpu/probes/guard.hpp"
#include "gpu/probes/helpers.hpp"
#include "gpu/probes/lifetime.hpp"
#include "gpu/probes/parts.hpp"
#include "gpu/probes/tables.hpp"
#include "gpu/probes/translate.hpp"
#include "ptx/print.hpp"

namespace gridlens::gpu {
namespace {

using ptx::Instruction;

class Inserter {
public:
    Inserter(Emitter& out, const ptx::Origins& origins) : out_(out), marks_(out), origins_(origins) {
        std::vector<std::string> labels;
        for (const ptx::Statement& statement : out.function.body) {
            if (const auto* label = std::get_if<ptx::Label>(&statement)) labels.push_back(label->name);
            if (const auto* instruction = std::get_if<Instruction>(&statement)) {
                const bool ends =
                    instruction->opcode == "exit" || (instruction->opcode == "ret" && out.function.is_entry);
                if (ends && !instruction->guard) exits_.insert(labels.begin(), labels.end());
                labels.clear();
            }
        }
    }

    void put_function() {
        put_prologue(out_);
        for (const ptx::Statement& statement : out_.function.body) {
            if (const auto* instruction = std::get_if<Instruction>(&statement)) {
                put_instruction(*instruction);
                continue;
            }
            if (const auto* label = std::get_if<ptx::Label>(&statement)) work_at_[label->name] = work_;
            marks_.settle();
            out_.keep(statement);
        }
        marks_.settle();
        put_return(out_);
    }

private:
    void put_instruction(const Instruction& instruction) {
        const std::string& opcode = instruction.opcode;
        const bool in_helper = is_helper(out_.function);
        const auto access = access_of(instruction, origins_);
        work_ += opcode == "call"                      ? call_work
                 : !access                             ? 1
                 : access->kind == Fault::Access::load ? load_work
                                                       : write_work;
        if (instruction.samples_texture()) {
            replace(instruction, [&](const Instruction& bare) { put_sample(out_, marks_, bare); });
        } else if (access && access->is_part) {
            replace(instruction, [&](const Instruction& bare) { put_in_parts(out_, marks_, bare, *access, origins_); });
        } else if (access && (!in_helper || instruction.space() == ptx::Space::generic)) {
            replace(instruction, [&](const Instruction& bare) { put_guarded(out_, marks_, bare, *access); });
        } else if (is_unknown_access(instruction)) {
            replace(instruction, [&](const Instruction& bare) { put_translated(out_, bare); });
        } else if (opcode == "call") {
            leave(instruction, [&](const Instruction& bare) { put_call(out_, bare); });
        } else if (opcode == "ret") {
            leave(instruction, [&](const Instruction&) { put_return(out_); });
        } else if (opcode == "exit" || (opcode == "bra" && exits_.contains(instruction.operands.at(0).name))) {
            leave(instruction, [&](const Instruction&) { put_exit(out_); });
        } else if (opcode == "trap" || opcode == "brkpt") {
            if (out_.function.name != assert_helper) out_.put("mov.u64 %gl_detail, 0;");
            leave(instruction, [&](const Instruction&) { put_trap(out_, instruction.line); });
        } else if (opcode == "bra" || opcode == "brx") {
            marks_.settle();
            const auto top = work_at_.find(instruction.operands.at(0).name);
            if (opcode == "brx") put_poll(out_, instruction.line, work_);
            if (top != work_at_.end() && !in_helper) put_poll(out_, instruction.line, work_ - top->second);
            out_.keep(instruction);
        } else {
            put_plain(instruction);
        }
    }

    void put_plain(Instruction instruction) {
        // Settling branches, which it may not do among the stores of a call's arguments.
        if (instruction.opcode == "st") marks_.settle();
        // A sleep can last a millisecond, so the next backward branch looks at the clock.
        if (instruction.opcode == "nanosleep") out_.put("mov.u32 %gl_fuel, 1;");
        const ptx::Space space = instruction.space();
        if (instruction.opcode == "cvta" && (space == ptx::Space::global || space == ptx::Space::constant)) {
            instruction.opcode = "mov";
            instruction.modifiers = {"u64"};
        }
        for (ptx::Operand& operand : instruction.operands) operand = out_.located(operand);
        constexpr std::array collectives{"shfl", "vote", "match", "redux", "elect"};
        const bool has_mask = instruction.has("warp") || std::ranges::count(collectives, instruction.opcode) > 0;
        if (has_mask && instruction.has("sync")) guard_mask(instruction.operands.at(instruction.operands.size() - 1));
        out_.keep(std::move(instruction));
    }

    /// A lane that its own mask leaves out would end the context. It goes on alone instead, as on the emulator.
    void guard_mask(ptx::Operand& mask) {
        if (mask.kind == ptx::Operand::Kind::integer && static_cast<std::uint32_t>(mask.value) == UINT32_MAX) return;
        out_.put(R"(mov.u32 %gl_r0, %lanemask_eq;
            and.b32 %gl_r1, %gl_r0, {0};
            setp.ne.u32 %gl_p0, %gl_r1, 0;
            selp.b32 %gl_r0, {0}, %gl_r0, %gl_p0;
            ld.const.u64 %gl_d1, {1};
            @!%gl_p0 st.global.u64 [%gl_d1+{2}], 1;)",
                 ptx::print(mask), control_at(offsetof(Control, status)), offsetof(Status, mended));
        mask = {ptx::Operand::Kind::reg, "%gl_r0"};
    }

    /// Calls `put` for the instruction without its predicate, and branches around the result instead.
    template <typename Put>
    void replace(Instruction instruction, const Put& put) {
        auto skip = std::exchange(instruction.guard, std::nullopt);
        if (!skip) return put(instruction);
        skip->negated = !skip->negated;
        const std::string label = out_.new_label();
        marks_.settle();
        out_.put("@{} bra {};", ptx::print(*skip), label);
        put(instruction);
        marks_.settle();
        out_.put("{}:", label);
    }

    template <typename Put>
    void leave(const Instruction& instruction, const Put& put) {
        marks_.settle();
        replace(instruction, put);
    }

    Emitter& out_;
    Marks marks_;
    const ptx::Origins& origins_;
    std::set<std::string> exits_;  ///< Labels at which the thread only ends.
    std::int64_t work_ = 0;        ///< Of the instructions so far.
    /// The same at each label so far. Every loop branches back to one.
    std::map<std::string, std::int64_t> work_at_;
};

}  // namespace

ProbedCode insert_probes(const Survey& survey, const Variant& variant) {
    ptx::Module module{survey.module.version, survey.module.target, survey.module.variables};
    std::erase_if(module.variables, [](const ptx::Variable& variable) { return variable.space != ptx::Space::shared; });
    module.variables.push_back({.name = Control::symbol,
                                .space = ptx::Space::constant,
                                .type = "b8",
                                .align = alignof(Control),
                                .count = sizeof(Control),
                                .is_array = true});
    ProbedCode code;
    for (std::size_t i = 0; i < survey.module.functions.size(); ++i) {
        const ptx::Function& function = survey.module.functions[i];
        if (!function.has_body) {
            module.functions.push_back(function);
            continue;
        }
        Emitter out(survey, variant, function, code.sites);
        Inserter(out, survey.origins[i]).put_function();
        module.functions.push_back(std::move(out.probed()));
    }
    module.functions.push_back(make_fault_helper());
    code.ptx = ptx::print(module);
    return code;
}

}  // namespace gridlens::gpu
