#include "emulator/instructions/tile_products.hpp"

#include "emulator/instructions/collectives.hpp"
#include "emulator/instructions/reals.hpp"

// The tensor cores' products. Each sum is made in double precision and rounded once.
namespace gridlens::emulator {
namespace {

constexpr u32 most_staged = 64, most_cells = 512;

template <const Type& Format>
f64 small_real_value(u64 bits) {
    static const std::vector<f32> values = [] {
        std::vector<f32> all(std::size_t{1} << Format.bits);
        for (u32 each = 0; each < all.size(); ++each) all[each] = static_cast<f32>(widen(each, Format));
        return all;
    }();
    return values[bits];
}

using ValueOf = f64 (*)(u64 bits);
using BitsOf = u64 (*)(f64 sum);

ValueOf reader_of(std::string_view type) {
    if (type == "f16") return small_real_value<types::f16>;
    if (type == "bf16") return small_real_value<types::bf16>;
    if (type == "e4m3") return small_real_value<types::e4m3>;
    if (type == "e5m2") return small_real_value<types::e5m2>;
    if (type == "tf32") return [](u64 bits) -> f64 { return std::bit_cast<f32>(static_cast<u32>(bits) & ~0x1fffU); };
    if (type == "f32") return [](u64 bits) -> f64 { return std::bit_cast<f32>(static_cast<u32>(bits)); };
    if (type == "f64") return [](u64 bits) { return std::bit_cast<f64>(bits); };
    if (type == "s8") return [](u64 bits) -> f64 { return static_cast<s8>(bits); };
    return [](u64 bits) -> f64 { return static_cast<s32>(bits); };
}

BitsOf writer_of(std::string_view type, bool saturates) {
    if (type == "f16") return [](f64 sum) -> u64 { return narrow(sum, types::f16, Rounding::nearest); };
    if (type == "f32") return [](f64 sum) -> u64 { return std::bit_cast<u32>(canonical(static_cast<f32>(sum))); };
    if (type == "f64") return [](f64 sum) { return std::bit_cast<u64>(sum); };
    if (type != "s32") Lowering::refuse();
    if (saturates) return [](f64 sum) -> u64 { return static_cast<s32>(std::clamp<f64>(sum, INT32_MIN, INT32_MAX)); };
    return [](f64 sum) -> u64 { return static_cast<s64>(sum); };
}

/// Puts its first op->taken operands at op->immediate.
const Op* stage(const Op* op, Warp& warp) {
    warp.staged.resize(most_staged);
    for (s32 i = 0; i < op->taken; ++i)
        std::copy_n(warp.row<u32>(op->in[i]), warp_size, warp.staged[op->immediate + i].begin());
    return op + 1;
}

const Op* unstage(const Op* op, Warp& warp) {
    return set_lanes(op, warp, [&row = warp.staged[op->immediate]](u32 lane) { return row[lane]; });
}

void unpack(const TileProduct::Matrix& matrix, const Warp& warp, std::span<f64> values) {
    const u32 bytes = matrix.element_bytes;
    for (u32 i = 0; i < matrix.cells.size(); ++i) {
        const u32 lane = i % warp_size, byte = i / warp_size * bytes, word = matrix.first_word + byte / 4;
        const u64 low = warp.staged[word][lane];
        values[matrix.cells[i]] = matrix.value_of(bytes == 8 ? low | u64{warp.staged[word + 1][lane]} << 32
                                                             : low >> (byte % 4 * 8) & ((u64{1} << 8 * bytes) - 1));
    }
}

const Op* multiply_tiles(const Op* op, Warp& warp) {
    const TileProduct& product = warp.program().products[op->immediate];
    std::array<f64, most_cells> a, b, sums;
    unpack(product.matrices[1], warp, a);
    unpack(product.matrices[2], warp, b);
    unpack(product.matrices[3], warp, sums);
    for (u32 row = 0; row < product.m; ++row) {
        for (u32 step = 0; step < product.k; ++step) {
            const f64 factor = a[row * product.k + step];
            for (u32 column = 0; column < product.n; ++column) {
                // Only a product of doubles can be inexact, and then it is fused as on a GPU.
                f64& sum = sums[row * product.n + column];
                sum = product.matrices[1].element_bytes == 8 ? std::fma(factor, b[step * product.n + column], sum)
                                                             : sum + factor * b[step * product.n + column];
            }
        }
    }
    const TileProduct::Matrix& result = product.matrices[0];
    for (u32 i = 0; i < result.cells.size(); ++i) {
        const u32 lane = i % warp_size, byte = i / warp_size * result.element_bytes,
                  word = result.first_word + byte / 4;
        const u64 bits = product.bits_of(sums[result.cells[i]]);
        u32& low = warp.staged[word][lane];
        low = byte % 4 == 0 ? static_cast<u32>(bits) : low | static_cast<u32>(bits) << 16;
        if (result.element_bytes == 8) warp.staged[word + 1][lane] = bits >> 32;
    }
    return op + 1;
}

}  // namespace

void meet_for_tile(Lowering& l, WarpSync kind) {
    l.b.effect(meeting(l, kind, l.b.word(all_lanes), {}, [](const Op* op, Warp&) { return op + 1; }));
}

std::span<const ptx::Operand> registers_of(const ptx::Operand& operand, const ptx::Fragment& fragment) {
    const std::span all =
        operand.kind == ptx::Operand::Kind::vector ? std::span(operand.items) : std::span(&operand, 1);
    if (all.size() * fragment.per_register() < fragment.per_lane()) throw Error("a fragment has too few registers");
    return all;
}

void lower_product(Lowering& l, const ptx::TileInstruction& tile) {
    const ptx::TileShape shape = tile.fragments[0].shape;
    TileProduct product{shape.m, shape.n, shape.k, {}, writer_of(tile.fragments[0].type, l.take("satfinite"))};
    l.take("rn");
    std::vector<Reg> words;
    for (const std::size_t i : {1, 2, 3, 0}) {
        const ptx::Fragment& fragment = tile.fragments[i];
        TileProduct::Matrix& matrix = product.matrices[i];
        matrix = {{}, static_cast<u32>(words.size()), fragment.element_bytes(), reader_of(fragment.type)};
        for (u32 cell = 0; cell < fragment.per_lane() * warp_size; ++cell) {
            const auto [row, column] = fragment.cell(cell % warp_size, cell / warp_size);
            matrix.cells.push_back(row * fragment.columns() + column);
        }
        const bool is_wide = matrix.element_bytes == 8;
        for (const ptx::Operand& each :
             registers_of(l.operand(i), fragment).first(i == 0 ? 0 : fragment.per_lane() / fragment.per_register())) {
            const Reg value = l.bits(each, is_wide ? types::f64 : fragment.type == "f32" ? types::f32 : types::b32);
            words.push_back(l.bits_from(value, 0));
            if (is_wide) words.push_back(l.bits_from(value, 32));
        }
    }
    const ptx::Fragment& sums = tile.fragments[0];
    if (words.size() + sums.per_lane() * sums.element_bytes() / 4 > most_staged) Lowering::refuse();

    meet_for_tile(l, WarpSync::exchange);
    for (std::size_t first = 0; first < words.size(); first += Op().in.size()) {
        Op op{.run = stage, .immediate = static_cast<s64>(first)};
        for (; op.taken < std::ssize(op.in) && first + op.taken < words.size(); ++op.taken)
            op.in[op.taken] = words[first + op.taken].id;
        l.b.effect(op);
    }
    std::vector<TileProduct>& products = l.scope.unit.program.products;
    l.b.effect({.run = vectorised<multiply_tiles>(), .immediate = std::ssize(products)});
    products.push_back(std::move(product));
    s64 next = std::ssize(words);
    const auto take_word = [&] { return l.b.effect({.run = unstage, .immediate = next++}, Width::word); };
    for (const ptx::Operand& target : registers_of(l.operand(0), sums).first(sums.per_lane() / sums.per_register())) {
        const Reg low = take_word();
        l.write(target, sums.element_bytes() == 8 ? l.pack(low, take_word(), 32) : low, types::b32);
    }
}

}  // namespace gridlens::emulator
