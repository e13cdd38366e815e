#include "ptx/tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/launch.hpp"

namespace gridlens::ptx {
namespace {

using Matrix = Fragment::Matrix;

constexpr auto element_types = std::to_array<std::pair<std::string_view, std::uint32_t>>({{"s8", 1},
                                                                                          {"u8", 1},
                                                                                          {"e4m3", 1},
                                                                                          {"e5m2", 1},
                                                                                          {"f16", 2},
                                                                                          {"bf16", 2},
                                                                                          {"tf32", 4},
                                                                                          {"f32", 4},
                                                                                          {"s32", 4},
                                                                                          {"f64", 8}});

std::uint32_t element_size(std::string_view type) {
    const auto found = std::ranges::find(element_types, type, &decltype(element_types)::value_type::first);
    return found == element_types.end() ? 0 : found->second;
}

std::optional<TileShape> tile_shape_of(const Instruction& instruction) {
    constexpr auto shapes = std::to_array<TileShape>({{16, 16, 16},
                                                      {32, 8, 16},
                                                      {8, 32, 16},
                                                      {16, 16, 8},
                                                      {8, 8, 4},
                                                      {8, 8, 16},
                                                      {16, 8, 4},
                                                      {16, 8, 8},
                                                      {16, 8, 16},
                                                      {16, 8, 32}});
    for (const TileShape shape : shapes) {
        if (instruction.has(fmt::format("m{}n{}k{}", shape.m, shape.n, shape.k))) return shape;
    }
    return std::nullopt;
}

/// Whether each of its pieces of 8 lines fills a register in every lane.
bool fills_registers(const Fragment& fragment) {
    if (fragment.matrix == Matrix::sum) return fragment.element_bytes() > 1;
    return fragment.shape.k % (4 * fragment.per_register()) == 0;
}

}  // namespace

std::uint32_t Fragment::element_bytes() const { return element_size(type); }

std::uint32_t Fragment::per_register() const { return std::max(4 / std::max(element_bytes(), 1U), 1U); }

std::uint32_t Fragment::per_lane() const { return rows() * columns() / warp_size; }

Fragment::Cell Fragment::cell(std::uint32_t lane, std::uint32_t element) const {
    if (shape.n > 16) {  // The hardware works this shape out as the transposed product.
        const Matrix other = matrix == Matrix::sum ? matrix : matrix == Matrix::a ? Matrix::b : Matrix::a;
        const Cell turned = Fragment{{shape.n, shape.m, shape.k}, other, type}.cell(lane, element);
        return {turned.column, turned.row};
    }
    // Four lanes share a line of each piece.
    const std::uint32_t line = lane / 4, place = lane % 4, halves = shape.m >= 16 ? 2 : 1;
    if (matrix == Matrix::sum) {
        const std::uint32_t piece = element / 2, down = shape.m / 8;
        return {line + 8 * (piece % down), 2 * place + element % 2 + 8 * (piece / down)};
    }
    const std::uint32_t packed = per_register(), piece = element / packed, along = shape.k / (4 * packed);
    const std::uint32_t inner = place * packed + element % packed;
    if (matrix == Matrix::b) return {inner + 4 * packed * (piece % along), line + 8 * (piece / along)};
    return {line + 8 * (piece % halves) + 16 * (piece / (halves * along)),
            inner + 4 * packed * (piece / halves % along)};
}

std::optional<TileInstruction> tile_instruction(const Instruction& instruction) {
    using Does = TileInstruction::Kind;
    if (instruction.opcode != "wmma" && instruction.opcode != "mma") return std::nullopt;
    const std::optional<TileShape> shape = tile_shape_of(instruction);
    std::vector<std::string> types;
    std::ranges::copy_if(instruction.modifiers, std::back_inserter(types), element_size);
    if (!shape || instruction.has("sp") || instruction.has("sp::ordered_metadata")) return std::nullopt;

    TileInstruction tile{instruction.has("load")    ? Does::load
                         : instruction.has("store") ? Does::store
                                                    : Does::multiply};
    if (tile.kind == Does::multiply) {
        if (instruction.opcode == "wmma" && types.size() == 2 && types[0] != "s32")
            types.insert(types.begin() + 1, 2, "f16");
        if (types.size() != 4 || instruction.operands.size() != 4) return std::nullopt;
        for (const Matrix matrix : {Matrix::sum, Matrix::a, Matrix::b, Matrix::sum})
            tile.fragments.push_back({*shape, matrix, types[tile.fragments.size()]});
    } else {
        if (types.size() != 1 || instruction.operands.size() < 2) return std::nullopt;
        tile.fragments = {{*shape,
                           instruction.has("a")   ? Matrix::a
                           : instruction.has("b") ? Matrix::b
                                                  : Matrix::sum,
                           types[0]}};
        tile.by_columns = instruction.has("col");
    }
    return std::ranges::all_of(tile.fragments, fills_registers) ? std::optional(tile) : std::nullopt;
}

std::uint32_t matrices_moved(const Instruction& instruction) {
    if ((instruction.opcode != "ldmatrix" && instruction.opcode != "stmatrix") || !instruction.has("m8n8") ||
        instruction.operands.size() != 2)
        return 0;
    return instruction.has("x4") ? 4 : instruction.has("x2") ? 2 : 1;
}

std::vector<std::pair<TileInstruction, int>> products_of(const Module& module, const Function& entry) {
    std::vector<std::pair<TileInstruction, int>> products;
    for (const Function* function : module.reachable_from(entry)) {
        for (const Statement& statement : function->body) {
            const auto* instruction = std::get_if<Instruction>(&statement);
            const auto tile = instruction ? tile_instruction(*instruction) : std::nullopt;
            const auto is_same = [&](const auto& known) { return known.first.fragments == tile->fragments; };
            if (tile && tile->kind == TileInstruction::Kind::multiply && std::ranges::none_of(products, is_same))
                products.emplace_back(*tile, instruction->line);
        }
    }
    return products;
}

}  // namespace gridlens::ptx
