#include "gpu/probes/translate.hpp"

#include <cstddef>

#include "gpu/probes/helpers.hpp"
#include "gpu/probes/tables.hpp"
#include "ptx/print.hpp"

namespace gridlens::gpu {

using namespace fmt::literals;
using ptx::Operand;

Operand address_in(std::string name) {
    return {.kind = Operand::Kind::address, .items = {{.kind = Operand::Kind::reg, .name = std::move(name)}}};
}

void put_address(Emitter& out, const Operand& address) {
    const Operand base = out.located(address.items.at(0));
    const bool narrow = base.kind == Operand::Kind::reg && out.register_size(base.name) == 4;
    out.put("{} %gl_address, {};\nadd.s64 %gl_address, %gl_address, {};", narrow ? "cvt.u64.u32" : "mov.b64",
            ptx::print(base), address.value);
}

void put_lookup(Emitter& out) {
    out.put(R"(sub.u64 %gl_d0, %gl_address, {first};
        shr.u64 %gl_d0, %gl_d0, {bits};
        ld.const.u64 %gl_d1, {count};
        setp.ge.u64 %gl_p2, %gl_d0, %gl_d1;
        selp.u64 %gl_d0, %gl_d1, %gl_d0, %gl_p2;
        mov.u64 %gl_d1, {control};
        mad.lo.u64 %gl_d0, %gl_d0, {size}, %gl_d1;
        add.u64 %gl_d0, %gl_d0, {slots};
        and.b64 %gl_d1, %gl_address, {mask};
        sub.u64 %gl_d1, %gl_d1, {middle};
        ld.const.u64 %gl_d2, [%gl_d0+{memory}];
        add.u64 %gl_d2, %gl_d2, %gl_d1;)",
            "first"_a = address_space::first, "bits"_a = address_space::slot_bits,
            "count"_a = control_at(offsetof(Control, slot_count)), "control"_a = Control::symbol,
            "size"_a = sizeof(Slot), "slots"_a = offsetof(Control, slots),
            "mask"_a = (std::uint64_t{1} << address_space::slot_bits) - 1,
            "middle"_a = address_space::base_of(0) - address_space::first, "memory"_a = offsetof(Slot, memory));
}

void put_translated(Emitter& out, ptx::Instruction instruction) {
    int scratch = 4;
    for (Operand& operand : instruction.operands) {
        if (operand.kind != Operand::Kind::address || operand.items.size() != 1 || scratch == 8) continue;
        const Operand base = out.located(operand.items[0]);
        if (base.kind == Operand::Kind::symbol || out.register_size(base.name) != sizeof(std::uint64_t)) continue;
        put_address(out, operand);
        put_lookup(out);
        out.put("selp.u64 %gl_d{}, %gl_address, %gl_d2, %gl_p2;", scratch);
        operand = address_in(fmt::format("%gl_d{}", scratch++));
    }
    out.put("or.b32 %gl_flags, %gl_flags, {};", ThreadRecord::working_bit);
    out.keep(std::move(instruction));
}

}  // namespace gridlens::gpu
