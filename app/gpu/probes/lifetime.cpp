#include "gpu/probes/lifetime.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "gpu/probes/helpers.hpp"
#include "gpu/probes/isolate.hpp"
#include "gpu/probes/tables.hpp"

namespace gridlens::gpu {
namespace {

/// The work between two looks at the deadline. They all go to one word of L2, so they must be rare.
constexpr int full_fuel = 8192;

void put_numbers(Emitter& out) {
    out.put(R"(mov.u32 %gl_r0, %tid.z; mov.u32 %gl_r1, %ntid.y; mov.u32 %gl_r2, %tid.y;
        mad.lo.u32 %gl_r0, %gl_r0, %gl_r1, %gl_r2;
        mov.u32 %gl_r1, %ntid.x; mov.u32 %gl_r2, %tid.x;
        mad.lo.u32 %gl_r0, %gl_r0, %gl_r1, %gl_r2;
        mov.u32 %gl_r3, %ctaid.z; mov.u32 %gl_r1, %nctaid.y; mov.u32 %gl_r2, %ctaid.y;
        mad.lo.u32 %gl_r3, %gl_r3, %gl_r1, %gl_r2;
        mov.u32 %gl_r1, %nctaid.x; mov.u32 %gl_r2, %ctaid.x;
        mad.lo.u32 %gl_r3, %gl_r3, %gl_r1, %gl_r2;
        ld.const.u32 %gl_r1, {};
        mad.lo.u32 %gl_thread, %gl_r3, %gl_r1, %gl_r0;
        ld.const.u32 %gl_r1, {};
        shr.u32 %gl_r0, %gl_r0, 5;
        mad.lo.u32 %gl_warp, %gl_r3, %gl_r1, %gl_r0;)",
            control_at(offsetof(Control, threads_per_block)), control_at(offsetof(Control, warps_per_block)));
}

/// Leaves the time in %gl_d0. A warp's lanes all store to one place, and the last to do so stands.
void put_warp_time(Emitter& out, std::size_t field) {
    if (!out.variant.records) return out.put("mov.u64 %gl_d0, %globaltimer;");
    out.put(R"(mov.u64 %gl_d0, %globaltimer;
        ld.const.u64 %gl_d1, {};
        mad.wide.u32 %gl_d1, %gl_warp, {}, %gl_d1;
        st.global.u64 [%gl_d1+{}], %gl_d0;)",
            control_at(offsetof(Control, warps)), sizeof(WarpRecord), field);
}

void put_records(Emitter& out) {
    if (!out.variant.records) return out.put("exit;");
    out.put(R"(mov.u32 %gl_r3, %laneid; mov.u32 %gl_r4, %warpid; mov.u32 %gl_r5, %smid;
        mad.lo.u32 %gl_r3, %gl_r4, 0x100, %gl_r3;
        mad.lo.u32 %gl_r3, %gl_r5, 0x10000, %gl_r3;
        or.b32 %gl_r3, %gl_r3, %gl_flags;
        ld.const.u64 %gl_d1, {};
        mad.wide.u32 %gl_d1, %gl_thread, {}, %gl_d1;
        st.global.u32 [%gl_d1], %gl_r3;)",
            control_at(offsetof(Control, threads)), sizeof(ThreadNote));
    put_warp_time(out, offsetof(WarpRecord, end_ns));
    out.put("exit;");
}

/// Sets %gl_p0 if the time in %gl_d0 is before the deadline, and leaves the Status's address in %gl_d1.
void put_in_time(Emitter& out, std::string_view load) {
    out.put(R"(ld.const.u64 %gl_d1, {};
        {}.u64 %gl_d2, [%gl_d1+{}];
        setp.lt.u64 %gl_p0, %gl_d0, %gl_d2;)",
            control_at(offsetof(Control, status)), load, offsetof(Status, deadline_ns));
}

void put_stop(Emitter& out, int line, FindingKind kind) {
    out.select_site(line, std::array{Fault{.kind = kind}});
    out.record_fault(kind == FindingKind::timeout);
    put_exit(out);
}

void put_stack_guard(Emitter& out) {
    const auto frame = out.variant.frames.find(out.function.name);
    out.put("{}\nadd.u32 %gl_stack, %gl_stack, {};",
            out.function.is_entry ? "mov.u32 %gl_stack, 0;" : "ld.local.u32 %gl_stack, [%gl_state+28];",
            frame == out.variant.frames.end() ? 0 : frame->second);
    const std::string fits = out.new_label();
    out.put("setp.le.u32 %gl_p0, %gl_stack, {};\n@%gl_p0 bra {};", out.variant.stack_bytes, fits);
    out.select_site(0, std::array{Fault{.access = Fault::Access::store, .space = ptx::Space::local}});
    out.record_fault(false);
    put_exit(out);
    out.put("{}:", fits);
}

/// The span from the first shared variable's start to the last one's end.
void put_shared_span(Emitter& out) {
    out.put("mov.u32 %gl_shared, -1; mov.u32 %gl_r2, 0;");
    bool any = false;
    for (const ptx::Variable& variable : out.survey.module.variables) {
        if (variable.space != ptx::Space::shared) continue;
        any = true;
        out.put(R"(mov.u32 %gl_r0, {}; mov.u32 %gl_r1, {};
            min.u32 %gl_shared, %gl_shared, %gl_r0;
            add.u32 %gl_r0, %gl_r0, %gl_r1;
            max.u32 %gl_r2, %gl_r2, %gl_r0;)",
                variable.name, variable.count == 0 ? "%dynamic_smem_size" : std::to_string(variable.size()));
    }
    out.put("{}", any ? "sub.u32 %gl_shared_size, %gl_r2, %gl_shared;" : "mov.u32 %gl_shared_size, 0;");
}

/// Taking the address of a function's parameter moves it to local memory.
bool is_address_taken(const ptx::Function& function, const ptx::Variable& parameter) {
    return !function.is_entry && std::ranges::any_of(function.body, [&](const ptx::Statement& statement) {
        const auto* move = std::get_if<ptx::Instruction>(&statement);
        return move && move->opcode == "mov" && move->operands.back().name == parameter.name;
    });
}

/// Pushes {next, start, size} onto %gl_frames for each local variable. The list ends at -1.
void put_frames(Emitter& out) {
    const auto push = [&](const ptx::Variable& variable) {
        const std::string node = "__gridlens_frame_" + variable.name;
        out.put(R"(.local .align 8 .b8 {0}[16];
            mov.u64 %gl_d0, {1}; cvt.u32.u64 %gl_r0, %gl_d0; mov.u32 %gl_r1, {2};
            st.local.u64 [{0}], %gl_frames;
            st.local.v2.u32 [{0}+8], {{%gl_r0, %gl_r1}};
            mov.u64 %gl_frames, {0};)",
                node, variable.name, variable.size());
    };
    for (const ptx::Variable& variable : out.function.variables) {
        if (variable.space == ptx::Space::local) push(variable);
    }
    for (const auto* list : {&out.function.parameters, &out.function.returns}) {
        for (const ptx::Variable& parameter : *list) {
            if (parameter.space == ptx::Space::param && is_address_taken(out.function, parameter)) push(parameter);
        }
    }
}

void put_save(Emitter& out) {
    out.put(R"(selp.u32 %gl_r0, 1, 0, %gl_ok;
        st.local.v4.u32 [%gl_state], {{%gl_flags, %gl_fuel, %gl_order, %gl_r0}};)");
}

void put_restore(Emitter& out) {
    out.put(R"(ld.local.v4.u32 {{%gl_flags, %gl_fuel, %gl_order, %gl_r0}}, [%gl_state];
        setp.ne.u32 %gl_ok, %gl_r0, 0;)");
}

}  // namespace

void put_prologue(Emitter& out) {
    put_numbers(out);
    put_shared_span(out);
    out.put("mov.u64 %gl_detail, 0;");
    if (!out.function.is_entry) {
        out.put(R"(ld.param.b64 %gl_state, [{}];
            ld.local.u64 %gl_frames, [%gl_state+16];
            ld.local.u32 %gl_caller, [%gl_state+24];)",
                state_parameter);
        put_restore(out);
        if (out.survey.walks_frames) put_frames(out);
        if (out.variant.stack_bytes > 0) put_stack_guard(out);
        if (!is_helper(out.function)) put_poll(out, out.function.line, call_work);
        return;
    }

    out.put(R"(mov.u32 %gl_flags, 0; mov.u32 %gl_fuel, {}; mov.u32 %gl_order, 0; mov.u32 %gl_caller, 0;
        setp.eq.u32 %gl_ok, %gl_order, 0;
        mov.u64 %gl_frames, -1;)",
            full_fuel);
    if (out.survey.module.functions.size() > 1) {
        out.put(".local .align 16 .b8 {0}[32];\nmov.u64 %gl_state, {0};", state_parameter);
    }
    if (out.survey.walks_frames) put_frames(out);
    // This load may come from L1 and miss a cancel, but never the deadline, which is set before the launch.
    const std::string begin = out.new_label();
    put_warp_time(out, offsetof(WarpRecord, start_ns));
    put_in_time(out, "ld.global.ca");
    out.put("@%gl_p0 bra {};", begin);
    put_stop(out, out.function.line, FindingKind::timeout);
    out.put("{}:", begin);
    if (out.variant.stack_bytes > 0) put_stack_guard(out);
}

void put_call(Emitter& out, const ptx::Instruction& call) {
    const auto& lines = out.survey.call_lines;
    const auto caller = std::ranges::find(lines, call.line) - lines.begin();
    put_save(out);
    out.put("st.local.u64 [%gl_state+16], %gl_frames;\nst.local.u32 [%gl_state+24], {};",
            call.line == 0 ? "%gl_caller" : std::to_string(caller));
    if (out.variant.stack_bytes > 0) out.put("st.local.u32 [%gl_state+28], %gl_stack;");
    out.keep(call);
    put_restore(out);
}

void put_return(Emitter& out) {
    if (out.function.is_entry) return put_exit(out);
    put_save(out);
    out.put("ret;");
}

void put_exit(Emitter& out) {
    if (out.quick()) {
        // A miss in good time ends the whole launch. A later one may be the deadline's doing, which the host decides.
        const std::string clean = out.new_label();
        out.put("@%gl_ok bra {};\nmov.u64 %gl_d0, %globaltimer;", clean);
        put_in_time(out, "ld.volatile.global");
        out.put("st.global.u32 [%gl_d1+{}], 1;\n@%gl_p0 st.volatile.global.u64 [%gl_d1+{}], 0;\n{}:",
                offsetof(Status, missed), offsetof(Status, deadline_ns), clean);
    }
    put_records(out);
}

void put_poll(Emitter& out, int line, std::int64_t work) {
    const std::string go_on = out.new_label();
    out.put(R"(sub.s32 %gl_fuel, %gl_fuel, {};
        setp.gt.s32 %gl_p0, %gl_fuel, 0;
        @%gl_p0 bra {};
        mov.u32 %gl_fuel, {};
        mov.u64 %gl_d0, %globaltimer;)",
            std::min<std::int64_t>(work, full_fuel), go_on, full_fuel);
    put_in_time(out, "ld.volatile.global");
    if (out.quick()) out.put("and.pred %gl_p0, %gl_p0, %gl_ok;");
    out.put("@%gl_p0 bra {};\nmov.u64 %gl_detail, 0;", go_on);
    put_stop(out, line, FindingKind::timeout);
    out.put("{}:", go_on);
}

void put_trap(Emitter& out, int line) { put_stop(out, line, FindingKind::assertion); }

}  // namespace gridlens::gpu
