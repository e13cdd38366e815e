#include <fmt/format.h>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/instructions/tile_products.hpp"
#include "emulator/machine/access.hpp"

// Moves tiles between memory and the lanes' registers, by the plain accesses that each lane would make.
namespace gridlens::emulator {
namespace {

using TileKind = ptx::TileInstruction::Kind;

/// A lane's place along one axis, where `steps` has its parts in bytes: for lane 0, for each quad, and within the quad.
u32 along_axis(u32 lane, u32 steps) {
    return (steps & 0xff) + (steps >> 8 & 0xff) * (lane / 4) + (steps >> 16) * (lane % 4);
}

class TileMover {
public:
    TileMover(Lowering& lowering, const ptx::TileInstruction& tile)
        : l_(lowering),
          fragment_(tile.fragments[0]),
          by_columns_(tile.by_columns),
          stores_(tile.kind == TileKind::store),
          space_(take_space(lowering)),
          bytes_(fragment_.element_bytes()),
          stride_(l_.operand_count() > 2 ? l_.in(2, types::b32)
                                         : l_.b.word(by_columns_ ? fragment_.rows() : fragment_.columns())) {}

    void move() {
        const auto registers = registers_of(l_.operand(stores_ ? 1 : 0), fragment_);
        const u32 packed = fragment_.per_register(), filled = fragment_.per_lane() / packed;
        const Type whole = bytes_ == 8 ? types::f64 : fragment_.type == "f32" ? types::f32 : types::b32;
        // Neighbours in a register, and the sums of a pair, go together where they are neighbours in memory too.
        const bool are_adjacent = fragment_.per_lane() > 1 && place(0, 1).second == place(0, 0).second + 1;
        const u32 count = are_adjacent && packed == 1 && fragment_.matrix == ptx::Fragment::Matrix::sum ? 2 : 1;
        const u32 parts = are_adjacent ? 1 : packed, part_bytes = whole.bytes() / parts;
        std::vector<Reg> values(filled);
        for (u32 first = 0; first < filled; first += count) {
            for (u32 part = 0; part < parts; ++part) {
                Op op = access(first * packed + part, part_bytes, count);
                for (u32 i = 0; i < count; ++i) {
                    if (!stores_) op.out[i] = l_.b.fresh(whole.width()).id;
                    const Reg value = stores_ ? l_.bits(registers[first + i], whole) : Reg{};
                    op.in[1 + i] = (stores_ && part > 0 ? l_.bits_from(value, 8 * part * part_bytes) : value).id;
                }
                l_.b.effect(op);
                for (u32 i = 0; !stores_ && i < count; ++i)
                    values[first + i] =
                        part == 0 ? Reg{op.out[i]} : l_.pack(values[first + i], {op.out[i]}, 8 * part * part_bytes);
            }
        }
        for (std::size_t i = 0; !stores_ && i < registers.size(); ++i)
            l_.write(registers[i], values[i % filled], whole);
    }

private:
    /// The line in memory, and the place in that.
    [[nodiscard]] std::pair<u32, u32> place(u32 lane, u32 element) const {
        const auto [row, column] = fragment_.cell(lane, element);
        return by_columns_ ? std::pair(column, row) : std::pair(row, column);
    }

    Op access(u32 element, u32 size, u32 count) {
        const AccessForm form{.kind = stores_ ? Fault::Access::store : Fault::Access::load,
                              .space = space_,
                              .size = size * count,
                              .count = count,
                              .is_gathered = true};
        Op op = access_op(l_, l_.operand(stores_ ? 0 : 1), form);
        const auto axis = [&](u32 std::pair<u32, u32>::* which) {
            const u32 start = place(0, element).*which;
            const u32 steps =
                start | (place(4, element).*which - start) << 8 | (place(1, element).*which - start) << 16;
            return l_.b.map([](u32 lane, u32 each) { return along_axis(lane, each); }, read_special(l_, "%laneid"),
                            l_.b.word(steps));
        };
        const Reg offset =
            l_.b.map([](u32 line, u32 stride, u32 within, u32 bytes) { return (line * stride + within) * bytes; },
                     axis(&std::pair<u32, u32>::first), stride_, axis(&std::pair<u32, u32>::second), l_.b.word(bytes_));
        op.in[0] = l_.add({op.in[0]}, l_.resize(offset, l_.b.width({op.in[0]}))).id;
        stores_ ? make_store(op, l_.scope.unit.program, size) : make_load(op, l_.scope.unit.program, size, false);
        return op;
    }

    Lowering& l_;
    const ptx::Fragment& fragment_;
    bool by_columns_, stores_;
    ptx::Space space_;
    u32 bytes_;
    Reg stride_;
};

void lower_tile(Lowering& l) {
    const std::optional<ptx::TileInstruction> tile = ptx::tile_instruction(l.instruction);
    if (!tile) Lowering::refuse();
    const ptx::TileShape shape = tile->fragments[0].shape;
    l.take(fmt::format("m{}n{}k{}", shape.m, shape.n, shape.k));
    for (const std::string& modifier : l.instruction.modifiers) {
        constexpr std::array known{"sync", "aligned", "mma", "load", "store", "a", "b", "c", "d", "row", "col"};
        if (std::ranges::count(known, modifier) > 0) l.take(modifier);
    }
    if (tile->kind == TileKind::multiply) return lower_product(l, *tile);
    meet_for_tile(l, WarpSync::barrier);
    TileMover(l, *tile).move();
    if (tile->kind == TileKind::store) meet_for_tile(l, WarpSync::barrier);
}

// In a matrix of 8 × 8, lane 4 × row + w holds word w of a row, which has two elements.

const Op* transpose_matrix(const Op* op, Warp& warp) {
    Row<u32> words;
    std::copy_n(warp.row<u32>(op->in[0]), warp_size, words.begin());
    const auto element = [&](u32 row, u32 column) { return words[4 * row + column / 2] >> (column % 2 * 16) & 0xffff; };
    return set_lanes(op, warp, [&](u32 lane) {
        return element(lane % 4 * 2, lane / 4) | element(lane % 4 * 2 + 1, lane / 4) << 16;
    });
}

/// Lane 8 × matrix + row has that row's words in its four operands. Gives matrix op->immediate.
const Op* rows_to_matrix(const Op* op, Warp& warp) {
    Row<u32> words;
    for (u32 lane = 0; lane < warp_size; ++lane)
        words[lane] = warp.row<u32>(op->in[lane % 4])[8 * op->immediate + lane / 4];
    return set_lanes(op, warp, [&](u32 lane) { return words[lane]; });
}

/// The reverse, from a matrix in each operand. Gives word op->immediate of each lane's row.
const Op* matrices_to_rows(const Op* op, Warp& warp) {
    return set_lanes(op, warp, [&](u32 lane) { return warp.row<u32>(op->in[lane / 8])[lane % 8 * 4 + op->immediate]; });
}

Reg turned_if(Lowering& l, bool turns, Reg matrix) {
    return turns ? l.b.effect({.run = transpose_matrix, .in = {matrix.id}}, Width::word) : matrix;
}

void lower_matrix_move(Lowering& l) {
    const u32 count = ptx::matrices_moved(l.instruction);
    const bool stores = l.instruction.opcode == "stmatrix", turns = l.take("trans");
    const std::vector<ptx::Operand>& matrices = l.operand(stores ? 1 : 0).items;
    if (count == 0 || matrices.size() != count) Lowering::refuse();
    for (const char* modifier : {"sync", "aligned", "m8n8", "x1", "x2", "x4"}) l.take(modifier);
    const AccessForm form{
        .kind = stores ? Fault::Access::store : Fault::Access::load, .space = take_space(l), .size = 16, .count = 4};
    meet_for_tile(l, WarpSync::barrier);

    Op spread{.run = matrices_to_rows};
    for (u32 i = 0; stores && i < 4; ++i)
        spread.in[i] = turned_if(l, turns, l.bits(matrices[i % count], types::b32)).id;
    std::array<Reg, 4> row;
    for (Reg& word : row) {
        word = l.b.fresh(Width::word, RegInfo::Life::variable);
        l.b.assign(word, stores ? l.b.effect(spread, Width::word) : l.b.word(0));
        ++spread.immediate;
    }
    // Only the first lanes name rows.
    const u32 after = l.b.new_block();
    branch_if(
        l,
        l.b.test(
            false, [](u32 lane, u32 rows) { return lane >= rows; }, read_special(l, "%laneid"), l.b.word(8 * count)),
        false, after, false);
    Op op = access_op(l, l.operand(stores ? 0 : 1), form);
    stores ? make_store(op, l.scope.unit.program, 4) : make_load(op, l.scope.unit.program, 4, false);
    for (u32 i = 0; i < 4; ++i) (stores ? op.in[1 + i] : op.out[i]) = (stores ? row[i] : l.b.fresh(Width::word)).id;
    l.b.effect(op);
    for (u32 i = 0; !stores && i < 4; ++i) l.b.assign(row[i], {op.out[i]});
    l.b.begin(after);

    meet_for_tile(l, stores ? WarpSync::barrier : WarpSync::exchange);
    for (u32 i = 0; !stores && i < count; ++i) {
        const Op collect{.run = rows_to_matrix, .in = {row[0].id, row[1].id, row[2].id, row[3].id}, .immediate = i};
        l.write(matrices[i], turned_if(l, turns, l.b.effect(collect, Width::word)), types::b32);
    }
}

void lower_movmatrix(Lowering& l) {
    for (const char* modifier : {"sync", "aligned", "m8n8", "trans"}) l.take(modifier);
    meet_for_tile(l, WarpSync::exchange);
    l.out(turned_if(l, true, l.in(1, types::b32)), types::b32);
}

constexpr std::array tiles_table{Opcode{"wmma", lower_tile}, Opcode{"mma", lower_tile},
                                 Opcode{"ldmatrix", lower_matrix_move}, Opcode{"stmatrix", lower_matrix_move},
                                 Opcode{"movmatrix", lower_movmatrix}};

}  // namespace

std::span<const Opcode> tile_opcodes() { return tiles_table; }

}  // namespace gridlens::emulator
