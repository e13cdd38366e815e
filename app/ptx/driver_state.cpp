#include "ptx/driver_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/texture.hpp"
#include "ptx/parse.hpp"
#include "ptx/print.hpp"

namespace gridlens::ptx {
namespace {

void declare(Module& module, std::string_view name, std::uint64_t bytes) {
    if (std::ranges::count(module.variables, name, &Variable::name) > 0) return;
    module.variables.push_back(
        {.name = std::string(name), .type = "b8", .align = 16, .count = bytes, .is_array = true});
}

/// The surface and its coordinates; null for any other instruction, and for one that converts formats.
const Operand* surface_in(const Instruction& instruction) {
    const bool loads = instruction.opcode == "suld";
    if ((!loads && instruction.opcode != "sust") || !instruction.has("b") || instruction.operands.size() != 2 ||
        instruction.types().empty())
        return nullptr;
    const Operand& place = instruction.operands[loads ? 1 : 0];
    const bool is_whole = place.kind == Operand::Kind::address && place.items.size() == 2 &&
                          place.items[0].kind == Operand::Kind::reg && !place.items[1].items.empty();
    return is_whole ? &place : nullptr;
}

/// In the text, # stands for the start of the names of its own registers.
std::string plain_access(const Instruction& instruction, const Operand& place) {
    const bool loads = instruction.opcode == "suld", layered = instruction.has("a1d") || instruction.has("a2d");
    const std::vector<Operand>& given = place.items[1].items;
    const auto at = [&](std::size_t index) { return index < given.size() ? print(given[index]) : "0"; };
    const std::string_view type = instruction.types().back();
    const std::uint32_t count = instruction.vector_width();
    std::string text = fmt::format(R"(
        .reg .b32 #x, #y, #z, #width, #height, #depth, #spare, #entry;
        .reg .b64 #sizes, #address, #offset;
        .reg .pred #inside;
        cvt.u32.u64 #entry, {0};
        and.b32 #entry, #entry, {1};
        mov.u64 #sizes, {2};
        mad.wide.u32 #sizes, #entry, 16, #sizes;
        ld.global.v4.u32 {{#width, #height, #depth, #spare}}, [#sizes];
        mov.b32 #x, {3}; mov.b32 #y, {4}; mov.b32 #z, {5};)",
                                   print(place.items[0]), Texture::most - 1, surface_sizes, at(layered ? 1 : 0),
                                   at(layered ? 2 : 1), layered ? at(0) : at(2));
    if (instruction.has("clamp")) {
        text += fmt::format(R"(
            sub.s32 #spare, #width, {}; min.s32 #x, #x, #spare; max.s32 #x, #x, 0;
            sub.s32 #spare, #height, 1; min.s32 #y, #y, #spare; max.s32 #y, #y, 0;
            sub.s32 #spare, #depth, 1; min.s32 #z, #z, #spare; max.s32 #z, #z, 0;)",
                            type_size(type) * count);
    }
    // What is outside goes just past the end, where the guards catch it.
    text += fmt::format(R"(
        setp.lt.u32 #inside, #x, #width;
        setp.lt.and.u32 #inside, #y, #height, #inside;
        setp.lt.and.u32 #inside, #z, #depth, #inside;
        mad.lo.u32 #y, #z, #height, #y; mad.lo.u32 #x, #y, #width, #x;
        mul.lo.u32 #spare, #width, #height; mul.lo.u32 #spare, #spare, #depth;
        selp.u32 #x, #x, #spare, #inside;
        cvt.u64.u32 #offset, #x;
        and.b64 #address, {}, {};
        add.s64 #address, #address, #offset;)",
                        print(place.items[0]), -(std::int64_t{1} << 34));

    const Operand& values = instruction.operands[loads ? 0 : 1];
    const std::string value = print(values.items.size() == 1 ? values.items[0] : values);
    std::string guard = instruction.guard ? fmt::format("@{} ", print(*instruction.guard)) : "";
    if (instruction.has("zero")) {
        for (const std::string_view name : instruction.results())
            text += fmt::format("{}mov.b{} {}, 0;", guard, std::max(8 * type_size(type), 16U), name);
        if (instruction.guard)
            text += fmt::format("setp.ne.and.u32 #inside, #x, #spare, {};", print(*instruction.guard));
        guard = "@#inside ";
    }
    return text + fmt::format("{}{}.global{}.{} {};", guard, loads ? "ld" : "st",
                              count > 1 ? fmt::format(".v{}", count) : "", type,
                              loads ? value + ", [#address]" : "[#address], " + value);
}

/// The piece does not declare the registers that it takes from its function.
void mark_registers(Operand& operand) {
    if (operand.name.starts_with('%')) operand.kind = Operand::Kind::reg;
    std::ranges::for_each(operand.items, mark_registers);
}

void spell_out(const Instruction& instruction, const Operand& place, Function& function) {
    const std::string prefix = fmt::format("%gs{}_", function.body.size());
    std::string text;
    for (const char letter : plain_access(instruction, place)) letter == '#' ? text += prefix : text += letter;
    Function piece = parse(fmt::format(".version 8.0\n.func piece() {{ {} }}", text)).functions.at(0);
    function.registers.insert(function.registers.end(), piece.registers.begin(), piece.registers.end());
    for (Statement& statement : piece.body) {
        auto& part = std::get<Instruction>(statement);
        std::ranges::for_each(part.operands, mark_registers);
        if (part.guard) mark_registers(*part.guard);
        part.line = instruction.line;
        part.ptx_line = instruction.ptx_line;
        function.body.push_back(std::move(statement));
    }
}

}  // namespace

void spell_out_driver_state(Module& module) {
    for (Function& function : module.functions) {
        for (Statement& statement : std::exchange(function.body, {})) {
            const auto* instruction = std::get_if<Instruction>(&statement);
            if (instruction && std::ranges::count(instruction->operands, "%envreg1", &Operand::name) > 0)
                declare(module, grid_counter, 8);
            if (const Operand* place = instruction ? surface_in(*instruction) : nullptr) {
                declare(module, surface_sizes, std::uint64_t{16} * Texture::most);
                spell_out(*instruction, *place, function);
            } else {
                function.body.push_back(std::move(statement));
            }
        }
    }
}

}  // namespace gridlens::ptx
