#include "gpu/probes/helpers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <vector>

#include "engine/device_printf.hpp"
#include "gpu/probes/isolate.hpp"
#include "gpu/probes/tables.hpp"
#include "ptx/origins.hpp"
#include "ptx/parse.hpp"

namespace gridlens::gpu {
namespace {

using namespace fmt::literals;

constexpr std::size_t most_argument_bytes = 32 * 8;  // A device printf takes 32 values at most.

/// With no lines of its own, a helper's faults are blamed on its caller.
ptx::Function define(const std::string& text) {
    ptx::Function function = ptx::parse(".version 8.0\n" + text).functions.at(0);
    for (ptx::Statement& statement : function.body) {
        if (auto* instruction = std::get_if<ptx::Instruction>(&statement)) instruction->line = 0;
    }
    return function;
}

/// Logs `size` bytes at `from`; for a string, those before its end, and nothing if it starts outside all memory.
ptx::Function make_log_helper() {
    return define(fmt::format(R"(
        .func {name}(.param .b64 address, .param .b64 from, .param .b32 size, .param .b32 kind) {{
            .reg .b64 %address, %from, %at, %to, %status, %wide;
            .reg .b32 %size, %kind, %i, %byte, %word;
            .reg .pred %p, %is_call;
            ld.param.b64 %address, [address];
            ld.param.b64 %from, [from];
            ld.param.b32 %size, [size];
            ld.param.b32 %kind, [kind];
            setp.eq.u32 %is_call, %kind, 0;
            @%is_call bra RESERVE;
            mov.b64 %at, %from;
        MEASURE:
            ld.u8 %byte, [%at];
            setp.eq.and.u32 %p, %size, 0, !%gl_found;
            @%p ret;
            setp.ne.u32 %p, %byte, 0;
            setp.lt.and.u32 %p, %size, {largest}, %p;
            @!%p bra RESERVE;
            add.u32 %size, %size, 1;
            add.u64 %at, %at, 1;
            bra MEASURE;
        RESERVE:
            add.u32 %word, %size, {header} + 7;
            and.b32 %word, %word, -8;
            cvt.u64.u32 %wide, %word;
            ld.const.u64 %status, {status};
            atom.global.add.u64 %wide, [%status+{log_bytes}], %wide;
            setp.lt.u64 %p, %wide, {capacity};
            @%p bra WRITE;
            @%is_call red.global.add.u64 [%status+{dropped}], 1;
            ret;
        WRITE:
            ld.const.u64 %to, {log};
            add.u64 %to, %to, %wide;
            st.global.b64 [%to], %address;
            mad.lo.u32 %word, %kind, 65536, %size;
            st.global.v2.b32 [%to+8], {{%gl_thread, %word}};
        COPY:
            setp.eq.u32 %p, %size, 0;
            @%p ret;
            ld.u8 %byte, [%from];
            st.global.u8 [%to+{header}], %byte;
            add.u64 %from, %from, 1;
            add.u64 %to, %to, 1;
            sub.u32 %size, %size, 1;
            bra COPY;
        }})",
                              "name"_a = log_helper, "largest"_a = LogEntry::largest, "header"_a = sizeof(LogEntry),
                              "capacity"_a = LogEntry::capacity, "status"_a = control_at(offsetof(Control, status)),
                              "log"_a = control_at(offsetof(Control, log)), "log_bytes"_a = offsetof(Status, log_bytes),
                              "dropped"_a = offsetof(Status, calls_dropped)));
}

std::string log_call(const char* address, const char* from, std::size_t size, LogEntry::Kind kind) {
    return fmt::format(R"({{
        .param .b64 a, b;
        .param .b32 c, d;
        st.param.b64 [a], {};
        st.param.b64 [b], {};
        st.param.b32 [c], {};
        st.param.b32 [d], {};
        call {}, (a, b, c, d);
    }})",
                       address, from, size, static_cast<int>(kind), log_helper);
}

/// The offsets of the %s values in the argument block, found by formatting a block in which each word is its offset.
std::vector<std::uint64_t> string_offsets(const std::string& format, std::size_t argument_bytes) {
    std::vector<std::uint64_t> words(ceil_div<std::size_t>(argument_bytes, 8)), offsets;
    std::iota(words.begin(), words.end(), 1);
    (void)format_printf(format, std::as_bytes(std::span(words)), [&](std::uint64_t word) {
        offsets.push_back((word - 1) * 8);
        return std::string();
    });
    return offsets;
}

/// Stands in for vprintf with one format, or with any where `format` is empty.
ptx::Function make_printf_helper(const std::string& name, const std::optional<std::string>& format) {
    const PrintfNeeds needs = format ? printf_needs(*format) : PrintfNeeds{most_argument_bytes};
    std::string strings = format ? "" : log_call("%format", "%format", 0, LogEntry::Kind::string);
    if (needs.has_string) {
        for (const std::uint64_t offset : string_offsets(*format, needs.argument_bytes)) {
            strings += fmt::format("ld.u64 %string, [%values+{}];", offset);
            strings += log_call("%string", "%string", 0, LogEntry::Kind::string);
        }
    }
    const std::size_t size = std::min<std::size_t>(needs.argument_bytes, LogEntry::largest);
    return define(fmt::format(R"(
        .func (.param .b32 result) {}(.param .b64 format, .param .b64 values) {{
            .reg .b64 %format, %values, %string;
            ld.param.b64 %format, [format];
            ld.param.b64 %values, [values];
            or.b32 %gl_flags, %gl_flags, {};
            {} {}
            st.param.b32 [result], {};
            ret;
        }})",
                              name, ThreadRecord::working_bit, strings,
                              log_call("%format", "%values", size, LogEntry::Kind::call), needs.arguments));
}

ptx::Function make_assert_helper() {
    return define(fmt::format(R"(
        .func {}(.param .b64 text, .param .b64 file, .param .b32 line, .param .b64 function, .param .b64 char_size) {{
            ld.param.b64 %gl_detail, [text];
            trap;
        }})",
                              assert_helper));
}

/// The format of a vprintf call, if it is a string literal.
std::optional<std::string> literal_format(const ptx::Function& function, const ptx::Origins& origins,
                                          const ptx::Instruction& call) {
    for (const ptx::Statement& statement : function.body) {
        const auto* store = std::get_if<ptx::Instruction>(&statement);
        if (!store || store->opcode != "st" ||
            store->operands.at(0).items.at(0).name != call.operands.back().items.at(0).name) {
            continue;
        }
        const auto origin = origins.of(store->operands.at(1));
        if (!origin || !origin->variable->name.starts_with("$str")) break;
        return text_of(origin->variable->initial);
    }
    return std::nullopt;
}

}  // namespace

std::string control_at(std::size_t offset) { return fmt::format("[{}+{}]", Control::symbol, offset); }

std::string text_of(std::span<const std::byte> bytes) {
    return std::string(reinterpret_cast<const char*>(bytes.data()),
                       std::ranges::find(bytes, std::byte{0}) - bytes.begin());
}

bool is_helper(const ptx::Function& function) { return function.name.starts_with("__gridlens_"); }

void replace_driver_calls(ptx::Module& module) {
    std::map<std::optional<std::string>, std::string> printers;
    bool asserts = false;
    for (ptx::Function& function : module.functions) {
        const ptx::Origins origins(module, function);
        for (ptx::Statement& statement : function.body) {
            auto* call = std::get_if<ptx::Instruction>(&statement);
            if (!call || call->opcode != "call") continue;
            const std::string& callee = call->callee().name;
            std::string helper = assert_helper;
            if (callee == "vprintf") {
                const std::string name = fmt::format("__gridlens_printf_{}", printers.size());
                helper = printers.try_emplace(literal_format(function, origins, *call), name).first->second;
            } else if (callee == "__assertfail") {
                asserts = true;
            } else {
                continue;
            }
            std::ranges::find(call->operands, callee, &ptx::Operand::name)->name = helper;
        }
    }
    std::erase_if(module.functions, [](const ptx::Function& function) {
        return function.name == "vprintf" || function.name == "__assertfail";
    });
    if (asserts) module.functions.push_back(make_assert_helper());
    if (!printers.empty()) module.functions.push_back(make_log_helper());
    for (const auto& [format, name] : printers) module.functions.push_back(make_printf_helper(name, format));
}

ptx::Function make_fault_helper() {
    // Threads that the deadline stops leave others with unset data, so only timeouts count from then on.
    return define(fmt::format(R"(
        .func {name}(.param .b32 site, .param .b64 detail, .param .b32 thread, .param .b32 order, .param .b32 timeout) {{
            .reg .b64 %status, %record, %word, %old;
            .reg .b32 %value, %rank, %low, %high;
            .reg .pred %p;
            ld.const.u64 %status, {status};
            ld.volatile.global.u64 %old, [%status];
            mov.u64 %word, %globaltimer;
            ld.param.b32 %value, [timeout];
            setp.ge.u64 %p, %word, %old;
            setp.eq.and.u32 %p, %value, 0, %p;
            @%p ret;
            ld.param.b32 %value, [site];
            mad.wide.u32 %record, %value, {size}, %status;
            add.u64 %record, %record, {first};
            red.global.add.u64 [%record], 1;
            ld.param.b32 %rank, [thread];
            not.b32 %rank, %rank;
            mov.b32 %value, 0;
            mov.b64 %word, {{%value, %rank}};
            ld.volatile.global.u64 %old, [%record+{claim}];
            setp.ge.u64 %p, %old, %word;
            @%p ret;
            red.global.max.u64 [%record+{claim}], %word;
            ld.param.b32 %value, [order];
            mov.b64 %word, {{%value, %rank}};
            red.global.max.u64 [%record+{order}], %word;
            ld.param.b64 %word, [detail];
            mov.b64 {{%low, %high}}, %word;
            mov.b64 %word, {{%low, %rank}};
            red.global.max.u64 [%record+{low}], %word;
            mov.b64 %word, {{%high, %rank}};
            red.global.max.u64 [%record+{high}], %word;
            st.global.u32 [%status+{faulted}], 1;
            ret;
        }})",
                              "name"_a = fault_helper, "status"_a = control_at(offsetof(Control, status)),
                              "size"_a = sizeof(FaultRecord), "first"_a = sizeof(Status),
                              "claim"_a = offsetof(FaultRecord, claim), "order"_a = offsetof(FaultRecord, order),
                              "low"_a = offsetof(FaultRecord, detail_low),
                              "high"_a = offsetof(FaultRecord, detail_high), "faulted"_a = offsetof(Status, faulted)));
}

}  // namespace gridlens::gpu
