#include "emulator/instructions/memory.hpp"

#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/machine/access.hpp"
#include "emulator/machine/region.hpp"

namespace gridlens::emulator {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;

constexpr std::size_t most_elements = 4;

const ptx::Operand& base_of(const ptx::Operand& address) {
    if (address.kind != Kind::address || address.items.size() != 1) throw Error("an operand is no address");
    return address.items[0];
}

/// The type as it lies in memory: a packed one is just its bits.
Type stored_type(const Lowering& l) {
    if (l.type() == types::pred) Lowering::refuse();
    return l.type().packed ? types::b32.with_bits(l.type().bytes() * 8) : l.type();
}

/// The word of a call's parameter at which an element of the instruction starts, and the bit within it.
std::pair<const Reg*, u32> parameter_word(const std::vector<Reg>& words, const ptx::Operand& address, Type type,
                                          std::size_t element) {
    const u64 offset = address.value + base_of(address).value + element * type.bytes();
    if (offset >= words.size() * 4 || offset + type.bytes() > words.size() * 4 ||
        offset % std::min(type.bytes(), 4U) != 0) {
        throw Error("it reaches outside its parameter");
    }
    return {&words[offset / 4], offset % 4 * 8};
}

/// An element of a parameter whose place is known now; empty if it must be read from memory.
std::optional<Reg> read_parameter(Lowering& l, const ptx::Operand& address, Type type, std::size_t element) {
    const ptx::Operand& base = base_of(address);
    if (base.kind != Kind::symbol) return std::nullopt;
    if (const std::vector<Reg>* words = l.scope.words_of(base.name)) {
        const auto [word, bit] = parameter_word(*words, address, type, element);
        return type.is_wide() ? l.pack(word[0], word[1], 32) : l.extend(l.bits_from(*word, bit), type);
    }
    const FunctionScope::Symbol symbol = l.scope.symbol(base.name);
    const std::vector<std::byte>& bytes = l.scope.unit.job.parameters;
    const u64 offset = symbol.address - window::param + base.value + address.value + element * type.bytes();
    if (symbol.space != Space::param || offset >= bytes.size() || offset + type.bytes() > bytes.size())
        return std::nullopt;
    u64 value = 0;
    std::memcpy(&value, &bytes[offset], type.bytes());
    return l.extend(l.b.constant(type.width(), value), type);
}

void write_parameter(Lowering& l, const Reg* word, u32 bit, Reg value, Type type) {
    if (type.is_wide()) {
        l.b.assign(word[0], l.bits_from(value, 0));
        l.b.assign(word[1], l.bits_from(value, 32));
    } else if (type.bits == 32) {
        l.b.assign(*word, value);
    } else {
        const auto insert = [](u32 old, u32 part, u32 mask) {
            return (old & ~mask) | (part << std::countr_zero(mask) & mask);
        };
        l.b.assign(*word, l.b.each(insert, *word, value, l.b.word(((1U << type.bits) - 1) << bit)));
    }
}

void lower_ld(Lowering& l) {
    const Type type = stored_type(l);
    AccessForm form = take_access_form(l, Fault::Access::load, take_space(l));
    const std::span<const ptx::Operand> targets = take_elements(l, l.operand(0));
    form.polls = form.is_volatile || form.ordering != Ordering::weak;
    for (std::size_t first = 0; first < targets.size();) {
        const std::optional<Reg> known =
            form.space == Space::param ? read_parameter(l, l.operand(1), type, first) : std::nullopt;
        if (known) {
            l.write(targets[first++], *known, type);
            continue;
        }
        form.count = std::min(targets.size() - first, most_elements);
        form.size = form.count * type.bytes();
        Op op = access_op(l, l.operand(1), form, static_cast<s64>(first * type.bytes()));
        const bool settles = op.access->space == Space::shared && l.b.is_invariant(l.b.source_of({op.in[0]}));
        if (settles && l.scope.unit.program.is_metered) op.in[1] = l.b.memo().id;
        make_load(op, l.scope.unit.program, type.bytes(), type.is_signed());
        for (u32 i = 0; i < form.count; ++i) op.out[i] = l.b.fresh(type.width()).id;
        l.b.effect(op);
        for (u32 i = 0; i < form.count; ++i) l.write(targets[first++], {op.out[i]}, type);
    }
}

void lower_st(Lowering& l) {
    const Type type = stored_type(l);
    AccessForm form = take_access_form(l, Fault::Access::store, take_space(l));
    const std::span<const ptx::Operand> sources = take_elements(l, l.operand(1));
    const std::vector<Reg>* words = l.scope.words_of(base_of(l.operand(0)).name);
    for (std::size_t first = 0; first < sources.size();) {
        if (words != nullptr) {
            const auto [word, bit] = parameter_word(*words, l.operand(0), type, first);
            write_parameter(l, word, bit, l.bits(sources[first++], type), type);
            continue;
        }
        form.count = std::min(sources.size() - first, most_elements);
        form.size = form.count * type.bytes();
        Op op = access_op(l, l.operand(0), form, static_cast<s64>(first * type.bytes()));
        make_store(op, l.scope.unit.program, type.bytes());
        for (u32 i = 0; i < form.count; ++i) op.in[1 + i] = l.bits(sources[first++], type).id;
        l.b.effect(op);
    }
}

constexpr std::array memory_table{Opcode{"ld", lower_ld}, Opcode{"ldu", lower_ld}, Opcode{"st", lower_st}};

}  // namespace

std::span<const Opcode> memory_opcodes() { return memory_table; }

Space take_space(Lowering& l) {
    if (l.take("global")) return Space::global;
    if (l.take_one({"shared", "shared::cta", "shared::cluster"})) return Space::shared;
    if (l.take_one({"param", "param::entry", "param::func"})) return Space::param;
    if (l.take("local")) return Space::local;
    return l.take("const") ? Space::constant : Space::generic;
}

Scope take_scope(Lowering& l) {
    if (l.take("cluster")) return l.scope.unit.job.launch.has_clusters() ? Scope::device : Scope::block;
    return l.take_one({"gpu", "sys", "gl", "cta"}).value_or(0) < 3 ? Scope::device : Scope::block;
}

AccessForm take_access_form(Lowering& l, Fault::Access kind, Space space) {
    for (const std::string& modifier : l.instruction.modifiers) {
        if (modifier.starts_with("L1::") || modifier.starts_with("L2::")) l.take(modifier);
    }
    l.take_one({"ca", "cg", "cs", "lu", "wb", "wt"});
    l.take("nc");
    l.take("mmio");
    AccessForm form{.kind = kind, .space = space, .is_volatile = l.take("volatile") || l.take("cv")};
    const std::size_t usual = kind == Fault::Access::atomic ? 1 : 0;
    form.ordering =
        static_cast<Ordering>(l.take_one({"weak", "relaxed", "acquire", "release", "acq_rel"}).value_or(usual));
    form.scope = take_scope(l);
    form.is_unused = l.instruction.is_unused;
    return form;
}

Op access_op(Lowering& l, const ptx::Operand& address, AccessForm form, s64 offset) {
    const ptx::Operand& base = base_of(address);
    Program& program = l.scope.unit.program;
    // A device function's parameter whose address is taken lies in its frame.
    if (form.space == Space::param && !l.scope.function.is_entry) form.space = Space::local;
    if (form.space == Space::generic && base.kind == Kind::symbol) form.space = l.scope.symbol(base.name).space;
    form.short_address = form.space == Space::shared || form.space == Space::local;

    const std::optional<ptx::Origin> origin = l.scope.origins.of(address);
    const Space origin_space = origin ? origin->variable->space : Space::generic;
    if ((origin_space == Space::shared || origin_space == Space::local) &&
        (form.space == origin_space || form.space == Space::generic)) {
        const FunctionScope::Symbol symbol = l.scope.symbol(origin->variable->name);
        form.variable = origin->variable;
        form.variable_space = origin_space;
        form.variable_offset = symbol.address - (origin_space == Space::shared ? Block::reserved_shared_bytes : 0);
        form.variable_size = symbol.size;
    } else if (form.kind != Fault::Access::load && !form.short_address) {
        program.smallest_store = std::min(program.smallest_store, form.size);
    }
    program.polls |= form.polls;
    form.line = l.instruction.line;
    form.plan = l.scope.access_plan;

    const Reg start = l.bits(base, form.short_address ? types::b32 : types::b64);
    return {.in = {start.id}, .immediate = address.value + offset, .access = &program.add(form)};
}

std::span<const ptx::Operand> take_elements(Lowering& l, const ptx::Operand& operand) {
    l.take_one({"v2", "v4", "v8"});
    const std::span elements = operand.kind == Kind::vector ? std::span(operand.items) : std::span(&operand, 1);
    if (elements.size() != l.instruction.vector_width()) throw Error("a vector has the wrong number of elements");
    return elements;
}

}  // namespace gridlens::emulator
