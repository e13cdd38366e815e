#include "emulator/decode/decode.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/machine/block.hpp"
#include "emulator/machine/insides.hpp"

namespace gridlens::emulator {
namespace {

using Lower = void (*)(Lowering&);

struct Lowerers {
    Lower plain = nullptr, real = nullptr;
};

Lower lowerer_of(const ptx::Instruction& instruction) {
    static const auto table = [] {
        std::unordered_map<std::string_view, Lowerers> all;
        for (const auto family :
             {integer_opcodes, bit_opcodes, comparison_opcodes, conversion_opcodes, move_opcodes, memory_opcodes,
              atomic_opcodes, async_copy_opcodes, control_opcodes, call_opcodes, barrier_opcodes,
              barrier_object_opcodes, collective_opcodes, cluster_opcodes, tile_opcodes, texture_opcodes}) {
            for (const Opcode& opcode : family()) all[opcode.name].plain = opcode.lower;
        }
        for (const Opcode& opcode : real_opcodes()) all[opcode.name].real = opcode.lower;
        return all;
    }();
    const auto found = table.find(instruction.opcode);
    if (found == table.end()) Lowering::refuse();
    const bool is_real = std::ranges::any_of(instruction.modifiers, [](const std::string& modifier) {
        return type_named(modifier).value_or(Type{}).is_real();
    });
    const Lower lower = is_real && found->second.real != nullptr ? found->second.real : found->second.plain;
    if (lower == nullptr) Lowering::refuse();
    return lower;
}

/// Tells of each local that the instruction gives a value.
void watch_locals(FunctionScope& scope, const ptx::Instruction& instruction) {
    const std::vector<ptx::Local>& locals = scope.function.locals;
    for (const std::string_view result : instruction.results()) {
        for (const ptx::Local& local : locals) {
            const auto holds = [&](std::string_view name) { return std::ranges::count(local.registers, name) > 0; };
            // Where paths meet, it moves from one of its registers to another, even if it has not been set.
            if (!holds(result) || (instruction.opcode == "mov" && holds(instruction.operands.back().name))) continue;
            const Reg value = scope.reg(std::string(result));
            if (const Handler tell = assignment_teller(scope.unit.builder.width(value)))
                scope.unit.builder.effect({.run = tell, .in = {value.id}, .immediate = &local - locals.data()});
        }
    }
}

const Op* go_on(const Op* op, Warp& /*warp*/) { return op + 1; }

void count_if_any(Unit& unit, std::map<u32, model::Stretch>& stretches, u32 statement) {
    const auto found = stretches.find(statement);
    if (found == stretches.end()) return;
    const model::Stretch& stretch = unit.program.stretches.emplace_back(std::move(found->second));
    unit.builder.effect(
        {.run = go_on,
         .stretch = {static_cast<u32>(unit.program.stretches.size()), stretch.cycles, stretch.runs_together - 1}});
}

void lower(FunctionScope& scope, const ptx::Instruction& instruction, model::FunctionPlan& plan, u32 statement) {
    count_if_any(scope.unit, plan.stretches, statement);
    if (const auto access = plan.accesses.find(statement); access != plan.accesses.end())
        scope.access_plan = access->second;
    Lowering l(scope, instruction);
    const Lower lower_it = lowerer_of(instruction);
    // Lanes whose guard is false branch around the instruction.
    const bool skips = instruction.guard && instruction.opcode != "bra";
    const u32 after = skips ? l.b.new_block() : 0;
    const bool leaves = instruction.opcode == "ret" || instruction.opcode == "exit";
    if (skips) branch_if(l, l.guard(), !instruction.guard->negated, after, leaves);
    count_if_any(scope.unit, plan.guarded, statement);
    lower_it(l);
    l.finish();
    if (scope.unit.program.tells_insides) watch_locals(scope, instruction);
    if (skips) l.b.begin(after);
}

const Op* tell_executed(const Op* op, Warp& warp) {
    warp.block().observer()->executed(warp.step(op, warp.active()), op->immediate);
    return op + 1;
}

/// The user's line from which a library function is reached; 0 if there is none.
int line_that_calls(const std::vector<const ptx::Function*>& functions, const ptx::Function* callee) {
    // Callers come earlier in the list, so this ends.
    for (auto caller = functions.begin(); *caller != callee; ++caller) {
        for (const ptx::Statement& statement : (*caller)->body) {
            const auto* call = std::get_if<ptx::Instruction>(&statement);
            if (call == nullptr || std::ranges::count(call->operands, callee->name, &ptx::Operand::name) == 0) continue;
            return call->line != 0 ? call->line : line_that_calls(functions, *caller);
        }
    }
    return 0;
}

/// The labels that something jumps to; debug information adds many others.
std::set<std::string> jump_targets(const ptx::Function& function) {
    std::set<std::string> names;
    for (const ptx::Statement& statement : function.body) {
        if (const auto* table = std::get_if<ptx::BranchTargets>(&statement)) {
            names.insert(table->labels.begin(), table->labels.end());
        }
        const auto* branch = std::get_if<ptx::Instruction>(&statement);
        if (branch != nullptr && branch->opcode == "bra" && !branch->operands.empty()) {
            names.insert(branch->operands[0].name);
        }
    }
    return names;
}

void lower_function(Unit& unit, const ptx::Function& function, const std::vector<const ptx::Function*>& all) {
    const auto index = static_cast<u32>(&function - unit.job.module->functions.data());
    Builder& b = unit.builder;
    b.begin_routine(index);
    FunctionScope scope(unit, function, unit.program.routines[index]);
    for (u32 i = 0; unit.program.tells_insides && i < function.locals.size(); ++i) {
        const ptx::Local& local = function.locals[i];
        if (local.frame.empty()) continue;
        const auto offset = static_cast<u32>(scope.symbol(local.frame).address + local.offset);
        unit.program.routines[index].frame_locals.push_back({i, offset, size_of(local.scalar)});
    }
    const std::set<std::string> targets = jump_targets(function);
    model::FunctionPlan plan;
    if (unit.timed) plan = model::plan_function(function, unit.job.kernel.resources.registers);
    const ptx::Instruction implied{.opcode = "ret"};
    const ptx::Instruction* current = &implied;
    try {
        Lowering frame(scope, implied);
        b.at(0, 0);
        enter_function(frame);
        std::optional<Builder::Place> run;  // The op that tells of the current straight run on one line.
        for (const ptx::Statement& statement : function.body) {
            if (const auto* label = std::get_if<ptx::Label>(&statement); label && targets.contains(label->name)) {
                b.begin(scope.label(label->name));
                run.reset();
            }
            const auto* instruction = std::get_if<ptx::Instruction>(&statement);
            if (instruction == nullptr) continue;
            if (instruction->line != current->line) run.reset();
            current = instruction;
            const auto site = static_cast<u32>(&statement - function.body.data()) + 1;
            b.at(current->line, site);
            if (unit.observed && !run) {
                b.effect({.run = unit.program.tells_insides ? tell_reached : tell_executed});
                run = b.last_place();
            }
            if (run) ++b.op_at(*run).immediate;
            lower(scope, *current, plan, site - 1);
            constexpr std::array breaks{"bra", "brx", "call", "ret", "exit", "bar", "barrier"};
            if (std::ranges::count(breaks, current->opcode) > 0) run.reset();
        }
        leave_function(frame);
    } catch (const Error& error) {
        const std::string_view reason = error.what();
        const int line = current->line != 0 ? current->line : line_that_calls(all, &function);
        throw Unsupported(fmt::format("{}:{}: the emulator does not support '{}'{}{}",
                                      line < 0 ? unit.job.module->header_at(line) : unit.job.kernel.source_name,
                                      number_in_file(line), current->mnemonic(),
                                      reason.empty() ? "" : " here: ", reason));
    }
}

bool has_clock(const ptx::Function* function) {
    return std::ranges::any_of(function->body, [](const ptx::Statement& statement) {
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        return instruction != nullptr && instruction->reads_clock();
    });
}

/// Appends the routine's ops to the program, with their branches pointing at each other.
void link(RoutineDraft& routine, Program& program) {
    std::vector<Op>& ops = program.ops;
    program.routines[routine.function].entry = ops.size();
    std::vector<s32> starts(routine.blocks.size());
    std::vector<std::pair<s32, const BasicBlock*>> branches;
    for (std::size_t i = 0; i < routine.order.size(); ++i) {
        const BasicBlock& block = routine.blocks[routine.order[i]];
        starts[routine.order[i]] = static_cast<s32>(ops.size());
        for (const Step& step : block.steps) {
            // A stretch begins at its first real op, where it has one.
            if (&step == block.steps.data() || ops.back().run != go_on || step.op.run == go_on) {
                ops.push_back(step.op);
            } else {
                const Op::Beginning stretch = ops.back().stretch;
                (ops.back() = step.op).stretch = stretch;
            }
        }
        const bool falls_through = block.end == BasicBlock::End::jump && i + 1 < routine.order.size() &&
                                   block.successors[0] == routine.order[i + 1];
        if (block.end == BasicBlock::End::jump && !falls_through)
            ops.push_back({.run = jump_handler, .line = block.line});
        if (block.end != BasicBlock::End::leave && !falls_through) branches.emplace_back(ops.size() - 1, &block);
    }
    for (const auto& [at, block] : branches) {
        Op& op = ops[at];
        op.taken = starts[block->successors.front()] - at;
        op.other = starts[block->successors.back()] - at;
        if (block->end != BasicBlock::End::table) continue;
        op.immediate = std::ssize(program.jump_tables);
        std::vector<s32>& table = program.jump_tables.emplace_back();
        for (const u32 target : block->successors) table.push_back(starts[target] - at);
    }
}

/// The driver makes room for each function's frame once, whatever the limit. Without the assembler's figure, a frame is
/// taken to hold no more than its arrays and a return address.
void size_stack(const Job& job, Program& program) {
    u32 once_each = 0;
    for (std::size_t i = 0; i < program.routines.size(); ++i) {
        Routine& routine = program.routines[i];
        if (routine.entry == 0) continue;
        const auto& frames = job.kernel.resources.frames;
        const auto counted = frames.find(job.module->functions[i].name);
        routine.stack_bytes = counted != frames.end() ? counted->second : routine.local_bytes + sizeof(u64);
        once_each += routine.stack_bytes;
    }
    if (job.stack_bytes > 0) program.stack_limit = std::max(job.stack_bytes, once_each);
}

}  // namespace

Program decode(const Job& job, const Device& device, Telling telling) {
    if (job.heap.is_on_gpu)
        throw Error(fmt::format("{} may use memory that an earlier kernel got from malloc on the GPU", job.kernel.name),
                    "engine");
    const ptx::Module& module = *job.module;
    Program program;
    program.shared = shared_layout(job);
    program.tells_insides = telling == Telling::insides;
    program.is_metered = telling == Telling::costs;
    program.routines.resize(module.functions.size());
    program.kernel = &job.entry() - module.functions.data();

    Draft draft;
    Builder builder(draft);
    const std::vector<const ptx::Function*> functions = module.reachable_from(job.entry());
    const bool timed = program.is_metered || std::ranges::any_of(functions, has_clock);
    Unit unit{job, device, telling >= Telling::events, timed, program, builder};
    for (const ptx::Function* function : functions) {
        if (!function->has_body || (function->is_entry && function != &job.entry())) continue;
        lower_function(unit, *function, functions);
        order_blocks(draft.routines.back());
    }

    const std::vector<u32> offsets = allocate_registers(draft, program);
    for (const Reg word : unit.argument_words) program.argument_rows.push_back(offsets[word.id]);
    for (const Step& step : draft.preamble) program.preamble.push_back(step.op);
    program.ops.emplace_back();  // Never run: no routine starts at 0, and a warp that is told to stop there stops.
    for (RoutineDraft& routine : draft.routines) link(routine, program);
    size_stack(job, program);
    return program;
}

}  // namespace gridlens::emulator
