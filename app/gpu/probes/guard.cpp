#include "gpu/probes/guard.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include "gpu/probes/helpers.hpp"
#include "gpu/probes/tables.hpp"
#include "gpu/probes/translate.hpp"
#include "ptx/print.hpp"

namespace gridlens::gpu {
namespace {

using namespace fmt::literals;
using ptx::Operand;
using ptx::Space;

constexpr std::uint32_t write_flags = ThreadRecord::working_bit | ThreadRecord::wrote_bit;

/// One access. Each check leaves in %gl_p1 whether it is inside, and then decides on its alignment too.
class Guard {
public:
    Guard(Emitter& out, Marks& marks, const ptx::Instruction& instruction, const Access& access)
        : out_(out), marks_(marks), instruction_(instruction), access_(access), quiet_(is_helper(out.function)) {}

    void put() {
        put_address(out_, instruction_.operands[access_.operand]);
        if (access_.space == Space::generic) return put_any_space();
        if (access_.space != Space::global) return put_on_chip(access_.space);
        const auto& bound = out_.variant.bound;
        const auto found = std::ranges::find(bound, access_.origin, &BoundPointer::origin);
        found == bound.end() ? put_looked_up() : put_bound(*found, found - bound.begin());
    }

    /// The table has the handles that the kernel knows, and the real ones.
    void put_texture() {
        const Operand& handle = instruction_.operands[1].items.at(0);
        out_.put(R"(mov.b64 %gl_detail, {handle};
            and.b64 %gl_d0, %gl_detail, {numbers};
            ld.const.u64 %gl_d1, {last};
            min.u64 %gl_d0, %gl_d0, %gl_d1;
            ld.const.u64 %gl_d1, {table};
            mad.lo.u64 %gl_d0, %gl_d0, {size}, %gl_d1;
            ld.global.nc.v2.u64 {{%gl_d1, %gl_d2}}, [%gl_d0];
            setp.eq.u64 %gl_p1, %gl_d1, %gl_detail;
            mov.u32 %gl_r0, 0;)",
                 "handle"_a = ptx::print(handle), "numbers"_a = Texture::most - 1, "size"_a = sizeof(TextureHandles),
                 "last"_a = control_at(offsetof(Control, last_texture)),
                 "table"_a = control_at(offsetof(Control, textures)));
        decide({.lack = Fault::Lack::texture}, std::to_string(ThreadRecord::working_bit));
        ptx::Instruction real = instruction_;
        real.operands[1].items[0] = {.kind = Operand::Kind::reg, .name = "%gl_d2"};
        real.guard = Operand{.kind = Operand::Kind::reg, .name = ok()};
        out_.keep(real);
        put_zeros(out_, real.operands[0], "@!%gl_ok ");
    }

private:
    [[nodiscard]] bool writes() const { return access_.kind != Fault::Access::load; }
    [[nodiscard]] const char* ok() const { return quiet_ ? "%gl_found" : "%gl_ok"; }

    void put_any_space() {
        const std::string shared = out_.new_label(), local = out_.new_label(), done = out_.new_label();
        marks_.settle();
        out_.put(R"(isspacep.shared{} %gl_p0, %gl_address;
            @%gl_p0 bra {};
            isspacep.local %gl_p0, %gl_address;
            @%gl_p0 bra {};)",
                 out_.survey.reaches_cluster ? "::cluster" : "", shared, local);
        put_looked_up();
        out_.put("bra {};\n{}:", done, shared);
        put_on_chip(Space::shared);
        out_.put("bra {};\n{}:", done, local);
        put_on_chip(Space::local);
        out_.put("{}:", done);
    }

    /// Rotating the offset moves a misaligned one's low bits to the top, so one comparison checks both things.
    /// After a miss, loads and marks go to the first element: to skip them would take a branch, and the run is void.
    void put_bound(const BoundPointer& pointer, std::size_t index) {
        const auto field = [&](std::size_t offset) {
            return control_at(offsetof(Control, bindings) + index * sizeof(Binding) + offset);
        };
        out_.put(R"(mov.b64 {{%gl_r0, %gl_r1}}, %gl_address;
            shf.r.wrap.b32 %gl_r0, %gl_r0, %gl_r0, {shift};
            ld.const.u32 %gl_r2, {high};
            setp.eq.and.u32 %gl_ok, %gl_r1, %gl_r2, %gl_ok;
            ld.const.u32 %gl_r2, {size};
            setp.lt.and.u32 %gl_ok, %gl_r0, %gl_r2, %gl_ok;
            selp.u32 %gl_r0, %gl_r0, 0, %gl_ok;
            ld.const.u64 %gl_d2, {memory};
            mad.wide.u32 %gl_d2, %gl_r0, {bytes}, %gl_d2;
            or.b32 %gl_flags, %gl_flags, {flags};)",
                 "shift"_a = std::countr_zero(access_.size), "bytes"_a = access_.size,
                 "high"_a = field(offsetof(Binding, high_word)),
                 "size"_a = field(offsetof(Binding, counts) + sizeof(std::uint32_t) * std::countr_zero(access_.size)),
                 "memory"_a = field(offsetof(Binding, memory)),
                 "flags"_a = writes() ? write_flags : pointer.read_flags);
        // The marks go first: they need no value, so they travel while the thread still waits for its loads.
        if (writes() && out_.variant.records) put_bound_marks(pointer, field);
        put_access(Space::global, !writes());
    }

    void put_bound_marks(const BoundPointer& pointer, const auto& field) {
        const std::uint32_t cells = access_.size >> pointer.cell_shift;
        const std::size_t order = offsetof(Binding, order);
        for (std::uint32_t cell = 0; cell < cells; ++cell) {
            out_.put(R"(mad.lo.u32 %gl_r1, %gl_r0, {count}, {cell};
                ld.const.u32 %gl_r2, {reciprocal};
                mul.hi.u32 %gl_r3, %gl_r1, %gl_r2;
                ld.const.u32 %gl_r2, {shift};
                shr.u32 %gl_r3, %gl_r3, %gl_r2;
                ld.const.u32 %gl_r2, {rows};
                mul.lo.u32 %gl_r1, %gl_r1, %gl_r2;
                ld.const.u32 %gl_r2, {wrap};
                mad.lo.u32 %gl_r1, %gl_r3, %gl_r2, %gl_r1;
                ld.const.u64 %gl_d3, {cells};
                mad.wide.u32 %gl_d3, %gl_r1, {size}, %gl_d3;)",
                     "count"_a = cells, "cell"_a = cell,
                     "reciprocal"_a = field(order + offsetof(CellOrder, reciprocal)),
                     "shift"_a = field(order + offsetof(CellOrder, shift)),
                     "rows"_a = field(order + offsetof(CellOrder, rows)),
                     "wrap"_a = field(order + offsetof(CellOrder, wrap)), "cells"_a = field(offsetof(Binding, cells)),
                     "size"_a = sizeof(Cell));
            marks_.mark(access_.kind, true);
        }
    }

    void put_looked_up() {
        put_lookup(out_);
        out_.put(R"(ld.const.u64 %gl_d4, [%gl_d0+{}];
            add.u64 %gl_d5, %gl_d1, {};
            setp.lt.u64 %gl_p1, %gl_d1, %gl_d4;
            setp.le.and.u64 %gl_p1, %gl_d5, %gl_d4, %gl_p1;
            cvt.u32.u64 %gl_r0, %gl_address;
            mov.b64 %gl_detail, %gl_address;)",
                 offsetof(Slot, size), access_.size);
        if (writes()) {
            out_.put("ld.const.u64 %gl_d3, [%gl_d0+{}];\nsetp.ne.and.u64 %gl_p1, %gl_d3, 0, %gl_p1;",
                     offsetof(Slot, cells));
        } else {
            out_.put("ld.const.u32 %gl_r3, [%gl_d0+{}];", offsetof(Slot, read_flags));
        }
        if (out_.survey.has_foreign_memory) {
            // An address in no slot passes unchecked unless it is near null.
            out_.put(R"(setp.gt.and.u64 %gl_p2, %gl_address, 0xffffffff, %gl_p2;
                or.pred %gl_p1, %gl_p1, %gl_p2;
                selp.u64 %gl_d2, %gl_address, %gl_d2, %gl_p2;)");
        }
        decide({.space = instruction_.space() == Space::constant ? Space::constant : Space::global},
               writes() ? std::to_string(write_flags) : "%gl_r3");
        put_access(out_.survey.has_foreign_memory && instruction_.space() == Space::generic ? Space::generic
                                                                                            : Space::global);
        if (writes() && out_.variant.records) put_cell_loop();
    }

    void put_cell_loop() {
        const std::string next = out_.new_label(), done = out_.new_label();
        marks_.settle();
        out_.put(R"(setp.ne.and.u64 %gl_p0, %gl_d3, 0, %gl_ok;
            @!%gl_p0 bra {done};
            ld.const.u32 %gl_r1, [%gl_d0+{shift}];
            shr.u64 %gl_d1, %gl_d1, %gl_r1;
            mad.lo.u64 %gl_d3, %gl_d1, {cell}, %gl_d3;
            shr.u32 %gl_r1, {bytes}, %gl_r1;
            {next}:)",
                 "done"_a = done, "next"_a = next, "shift"_a = offsetof(Slot, cell_shift), "cell"_a = sizeof(Cell),
                 "bytes"_a = access_.size);
        marks_.mark(access_.kind);
        marks_.settle();
        out_.put(R"(add.u64 %gl_d3, %gl_d3, {};
            sub.u32 %gl_r1, %gl_r1, 1;
            setp.ne.u32 %gl_p0, %gl_r1, 0;
            @%gl_p0 bra {};
            {}:)",
                 sizeof(Cell), next, done);
    }

    /// Shared and local addresses have 32 bits on the hardware.
    void put_on_chip(Space space) {
        // Every block of a cluster has the same arrays, so an address is checked as if it were this block's.
        const bool may_be_remote = out_.survey.reaches_cluster && space == Space::shared && !access_.origin &&
                                   instruction_.space() == Space::generic;
        if (may_be_remote) {
            out_.put(R"(mov.b64 %gl_d5, %gl_address;
                mov.u32 %gl_r0, %cluster_ctarank;
                mapa.u64 %gl_address, %gl_address, %gl_r0;)");
        }
        if (instruction_.space() == Space::generic) {
            out_.put("cvta.to.{}.u64 %gl_address, %gl_address;", ptx::name_of(space));
        }
        out_.put("cvt.u32.u64 %gl_r0, %gl_address;");
        Fault fault{.space = space};
        if (access_.origin) {
            const ptx::Variable& variable = *access_.origin->variable;
            fault.variable = variable.name;
            fault.variable_size = variable.size();
            out_.put("mov.u64 %gl_d0, {};\ncvt.u32.u64 %gl_r1, %gl_d0;\nmov.u32 %gl_r2, {};", variable.name,
                     variable.count == 0 ? "%dynamic_smem_size" : std::to_string(variable.size()));
            put_within();
        } else if (space == Space::shared) {
            out_.put("mov.u32 %gl_r1, %gl_shared;\nmov.u32 %gl_r2, %gl_shared_size;");
            put_within();
        } else if (out_.survey.has_foreign_memory) {
            out_.put("mov.u32 %gl_r1, 0;\nsetp.eq.u32 %gl_p1, %gl_r1, 0;");
        } else {
            put_within_frames();
        }
        // The hardware has no atomics on local memory.
        const bool possible = space == Space::shared || access_.kind != Fault::Access::atomic;
        if (!possible) out_.put("setp.ne.u32 %gl_p1, %gl_r0, %gl_r0;");
        out_.put("cvt.s64.s32 %gl_detail, %gl_r1;");
        decide(fault, std::to_string(space == Space::shared ? ThreadRecord::working_bit : 0));
        // A generic access stays generic, since not all of its modifiers may be allowed in the space it turns out to be
        // in.
        out_.put("{}", space == Space::shared ? "cvt.u64.u32 %gl_d2, %gl_r0;" : "mov.b64 %gl_d2, %gl_address;");
        if (instruction_.space() == Space::generic) out_.put("cvta.{}.u64 %gl_d2, %gl_d2;", ptx::name_of(space));
        if (may_be_remote) out_.put("mov.b64 %gl_d2, %gl_d5;");
        put_access(possible ? instruction_.space() : Space::global);
    }

    /// Checks the address in %gl_r0 against the start in %gl_r1, which becomes the offset, and the size in %gl_r2.
    void put_within() {
        out_.put(R"(sub.u32 %gl_r1, %gl_r0, %gl_r1;
            sub.s32 %gl_r2, %gl_r2, {};
            max.s32 %gl_r2, %gl_r2, 0;
            setp.lt.u32 %gl_p1, %gl_r1, %gl_r2;)",
                 access_.size - 1);
    }

    void put_within_frames() {
        const std::string next = out_.new_label(), done = out_.new_label();
        out_.put(R"(mov.u64 %gl_d0, %gl_frames;
            mov.u32 %gl_r1, 0;
            {}:
            setp.ne.u64 %gl_p1, %gl_d0, -1;
            @!%gl_p1 bra {};
            ld.local.v2.u32 {{%gl_r1, %gl_r2}}, [%gl_d0+8];
            ld.local.u64 %gl_d0, [%gl_d0];)",
                 next, done);
        put_within();
        out_.put("@!%gl_p1 bra {};\n{}:", next, done);
    }

    /// Takes the address's low word in %gl_r0. The thread gets `flags` if the access passes, and is no longer idle if
    /// it does not.
    void decide(Fault fault, const std::string& flags) {
        const bool sticky = out_.quick() && !quiet_;
        if (sticky) out_.put("and.pred %gl_p1, %gl_p1, %gl_ok;");
        out_.put("and.b32 %gl_r4, %gl_r0, {};\nsetp.eq.and.u32 {}, %gl_r4, 0, %gl_p1;", access_.size - 1, ok());
        if (quiet_) return;
        out_.put("{}or.b32 %gl_flags, %gl_flags, {};", sticky ? "" : "@%gl_ok ", flags);
        if (sticky) return;

        const std::string passed = out_.new_label();
        out_.put("@%gl_ok bra {};\nor.b32 %gl_flags, %gl_flags, {};", passed, ThreadRecord::working_bit);
        fault.access = access_.kind;
        fault.size = access_.size;
        std::array faults{fault, fault};
        faults[1].kind = FindingKind::misaligned;
        out_.select_site(instruction_.line, faults);
        out_.put("@%gl_p1 add.u32 %gl_site, %gl_site, 1;");
        out_.record_fault(false);
        out_.put("{}:", passed);
    }

    /// Takes the real address in %gl_d2.
    void put_access(Space space, bool always = false) {
        if (access_.is_part) return;
        ptx::Instruction real = instruction_;
        if (real.opcode == "ldu") real.opcode = "ld";
        if (space != instruction_.space()) {
            std::erase_if(real.modifiers,
                          [](const std::string& modifier) { return ptx::space_named(modifier).has_value(); });
            real.modifiers.emplace(real.modifiers.begin(), ptx::name_of(space));
        }
        for (Operand& operand : real.operands) operand = out_.located(operand);
        real.operands[access_.operand] = address_in("%gl_d2");
        if (always) return out_.keep(real);
        real.guard = Operand{.kind = Operand::Kind::reg, .name = ok()};
        // An atomic's result may also be one of its sources.
        if (!writes()) put_zeros(out_, real.operands[0], "");
        out_.keep(real);
        if (real.opcode == "atom") put_zeros(out_, real.operands[0], "@!%gl_ok ");
    }

    Emitter& out_;
    Marks& marks_;
    const ptx::Instruction& instruction_;
    const Access& access_;
    bool quiet_;
};

}  // namespace

void put_zeros(Emitter& out, const Operand& target, const char* guard) {
    for (const Operand& item : target.items) put_zeros(out, item, guard);
    if (target.kind != Operand::Kind::reg) return;
    const std::uint32_t size = out.register_size(target.name);
    if (size == 1) return out.put("{}cvt.u8.u32 {}, 0;", guard, target.name);
    if (size == 16) return out.put("mov.b64 %gl_d4, 0;\n{}mov.b128 {}, {{%gl_d4, %gl_d4}};", guard, target.name);
    out.put("{}mov.b{} {}, 0;", guard, size * 8, target.name);
}

void put_sample(Emitter& out, Marks& marks, const ptx::Instruction& instruction) {
    Guard(out, marks, instruction, {.size = 1}).put_texture();
}

void put_guarded(Emitter& out, Marks& marks, const ptx::Instruction& instruction, const Access& access) {
    Guard(out, marks, instruction, access).put();
}

}  // namespace gridlens::gpu
