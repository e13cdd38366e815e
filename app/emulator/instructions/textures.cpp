#include "emulator/instructions/families.hpp"
#include "emulator/instructions/reals.hpp"
#include "emulator/machine/access.hpp"
#include "emulator/machine/block.hpp"

// Samples textures. The fixed-point steps are those that an H100 was seen to take.
namespace gridlens::emulator {
namespace {

using Edge = Sampling::Edge;

/// What the instruction says, as its op's immediate.
struct Fetch {
    u8 rank = 1;
    bool is_layered = false, is_whole = false;  ///< The second for integer coordinates.
    s8 gathered = -1;                           ///< The channel that is taken from each of four texels.
    u32 spare = 0;
};

constexpr s32 whole_weight = 256, outside = -1;

/// The two texels around a coordinate, and the weight of the second.
struct Between {
    std::array<s32, 2> texels{};
    s32 weight = 0;
};

s32 texel_at(s64 index, s64 size, Edge edge) {
    if (index >= 0 && index < size) return static_cast<s32>(index);
    if (edge == Edge::border) return outside;
    if (edge == Edge::clamp) return index < 0 ? 0 : static_cast<s32>(size - 1);
    const s64 period = edge == Edge::wrap ? size : 2 * size, folded = (index % period + period) % period;
    return static_cast<s32>(folded < size ? folded : period - 1 - folded);
}

Between locate_axis(const Texture& texture, Fetch fetch, u32 axis, u32 coordinate) {
    const Dim3 extent = texture.layout.extent;
    const s64 size = std::array{extent.x, extent.y, extent.z}[axis];
    const Sampling& how = texture.sampling;
    Edge edge = texture.memory == Texture::Memory::linear ? Edge::border : how.edges[axis];
    if (edge != Edge::border && (!how.normalized || fetch.is_whole)) edge = Edge::clamp;
    if (fetch.is_whole) return {{texel_at(static_cast<s32>(coordinate), size, edge)}};

    constexpr f64 fine = 1 << 21, far = 1e15;
    f64 at = std::bit_cast<f32>(coordinate);
    if (how.normalized) at = std::floor(at * fine) / fine * static_cast<f64>(size);
    at = std::isnan(at) ? 0 : std::clamp(at, -far, far);
    if (!how.linear && fetch.gathered < 0) return {{texel_at(static_cast<s64>(std::floor(at)), size, edge)}};
    const auto fixed = static_cast<s64>(std::floor((at - 0.5) * whole_weight + 0.5));
    const std::array texels{texel_at(fixed >> 8, size, edge), texel_at((fixed >> 8) + 1, size, edge)};
    return {texels, edge == Edge::clamp && texels[0] == texels[1] ? 0 : static_cast<s32>(fixed & 255)};
}

/// The weights of the corners are whole numbers too: the whole is split along z, then x, then y.
s32 corner_weight(const std::array<Between, 3>& axes, u32 corner) {
    const auto share = [](s32 total, s32 weight) { return (total * weight + whole_weight / 2) / whole_weight; };
    const auto split = [&](s32 total, s32 weight, bool second) {
        return second ? share(total, weight) : total - share(total, weight);
    };
    const bool right = (corner & 1) != 0, below = (corner & 2) != 0;
    const s32 column = split(split(whole_weight, axes[2].weight, (corner & 4) != 0), axes[0].weight, right);
    return right ? split(column, axes[1].weight, below) : split(column, whole_weight - axes[1].weight, !below);
}

f64 channel_value(const Texture& texture, const Texel& texel, u32 channel) {
    const Scalar scalar = texture.layout.scalar;
    const u32 bytes = size_of(scalar);
    const f64 value = load_scalar(scalar, &texel[std::size_t{channel} * bytes]);
    if (!texture.as_fractions) return value;
    const bool is_signed = scalar == Scalar::i8 || scalar == Scalar::i16;
    return std::max(value / ((1U << (8 * std::min(bytes, 2U) - (is_signed ? 1 : 0))) - 1), -1.0);
}

u32 result_bits(const Texture& texture, f64 value) {
    if (!texture.as_fractions && !is_real(texture.layout.scalar)) return static_cast<u32>(static_cast<s64>(value));
    // Fractions are filtered in 16 bits.
    const bool is_unsigned = texture.layout.scalar == Scalar::u8 || texture.layout.scalar == Scalar::u16;
    if (texture.as_fractions && texture.sampling.linear && is_unsigned) value = std::floor(value * 65535 + 0.5) / 65535;
    return std::bit_cast<u32>(static_cast<f32>(value));
}

using Channels = std::array<std::array<u32, 4>, warp_size>;

void sample_lanes(const Op* op, Warp& warp, const Texture& texture, LaneMask lanes, Channels& results) {
    const auto fetch = std::bit_cast<Fetch>(op->immediate);
    // A line is a picture of one row, sampled on its upper edge.
    const u32 rank =
        fetch.rank == 1 && !fetch.is_whole && texture.sampling.linear && texture.sampling.edges[1] == Edge::border
            ? 2
            : fetch.rank;
    std::array<std::array<Between, 3>, warp_size> places{};
    for_each_lane(lanes, [&](u32 lane) {
        for (u32 axis = 0; axis < rank; ++axis)
            places[lane][axis] =
                locate_axis(texture, fetch, axis, axis < fetch.rank ? warp.row<u32>(op->in[1 + axis])[lane] : 0);
        if (fetch.is_layered)
            places[lane][2].texels[0] =
                static_cast<s32>(std::min(warp.row<u32>(op->in[4])[lane], texture.layout.extent.z - 1));
    });
    const AccessForm& form = warp.program().accesses[op->access->number + std::countr_zero(texture.texel_bytes())];
    const u32 channels = texture.layout.channels;
    const bool blends = (texture.sampling.linear && !fetch.is_whole) || fetch.gathered >= 0;
    std::array<std::array<f64, 4>, warp_size> sums{};
    for (u32 corner = 0; corner < (blends ? 1U << rank : 1); ++corner) {
        Row<u64> addresses{};
        Row<s32> weights{};
        LaneMask read = 0;
        for_each_lane(lanes, [&](u32 lane) {
            const std::array<Between, 3>& axes = places[lane];
            const s32 x = axes[0].texels[corner & 1], y = axes[1].texels[corner >> 1 & 1],
                      z = axes[2].texels[corner >> 2];
            weights[lane] = fetch.gathered >= 0 ? whole_weight : corner_weight(axes, corner);
            if (weights[lane] != 0 && (x | y | z) >= 0) read |= lane_bit[lane];
            addresses[lane] = texture.address + (static_cast<u64>(z) * texture.layout.extent.y + y) * texture.pitch +
                              static_cast<u64>(x) * form.size;
        });
        std::array<Texel, warp_size> texels{};
        gather(*op, warp, form, read, addresses, texels);
        for_each_lane(lanes, [&](u32 lane) {
            for (u32 channel = 0; channel < channels && weights[lane] != 0; ++channel) {
                const f64 value = has_lane(read, lane) ? channel_value(texture, texels[lane], channel)
                                                       : std::bit_cast<f32>(texture.border[channel]);
                // A gather goes round the four, from the lower left.
                if (std::cmp_equal(channel, fetch.gathered)) sums[lane][std::array{3, 2, 0, 1}[corner]] = value;
                if (fetch.gathered < 0) sums[lane][channel] += value * weights[lane] / whole_weight;
            }
            // Floats often carry other bits, such as the halves of a double.
            if (!blends && texture.layout.scalar == Scalar::f32 && has_lane(read, lane))
                results[lane] = std::bit_cast<std::array<u32, 4>>(texels[lane]);
        });
        if (!blends && texture.layout.scalar == Scalar::f32) lanes &= ~read;
    }
    for_each_lane(lanes, [&](u32 lane) {
        for (u32 channel = 0; channel < 4; ++channel)
            results[lane][channel] = result_bits(texture, sums[lane][channel]);
    });
}

/// The operands are the handle, three coordinates and the layer.
const Op* sample(const Op* op, Warp& warp) {
    const u64* handles = warp.row<u64>(op->in[0]);
    const std::vector<Texture>& textures = warp.block().machine().job.kernel.textures;
    Channels results{};
    warp.working |= warp.active();
    for (LaneMask left = warp.active(); left != 0;) {
        const u64 handle = handles[first_lane(left)];
        const LaneMask lanes = left & lanes_where([&](u32 lane) { return handles[lane] == handle; });
        left &= ~lanes;
        if (const auto texture = std::ranges::find(textures, handle, &Texture::handle); texture != textures.end()) {
            sample_lanes(op, warp, *texture, lanes, results);
            continue;
        }
        warp.block().log().add({.line = warp.line_of(op),
                                .count = static_cast<u64>(std::popcount(lanes)),
                                .thread = warp.block().thread(warp, first_lane(lanes)),
                                .lack = Fault::Lack::texture});
    }
    for (u32 channel = 0; channel < 4; ++channel)
        for_each_lane(warp.active(), [&](u32 lane) { warp.row<u32>(op->out[channel])[lane] = results[lane][channel]; });
    return op + 1;
}

void lower_tex(Lowering& l) {
    const std::vector<ptx::Operand>&place = l.operand(1).items, &targets = l.operand(0).items;
    // A level or a gradient changes nothing, since there are no mipmaps.
    const std::size_t further = l.take("level") ? 1 : l.take("grad") ? 2 : 0;
    if (!l.instruction.samples_texture() || !l.take("v4") || place.size() != 2 || targets.size() != 4 ||
        l.operand_count() != 2 + further || l.type().bits != 32)
        Lowering::refuse();
    l.take("base");
    const std::size_t geometry = l.choose({"1d", "2d", "3d", "a1d", "a2d"});
    Fetch fetch{static_cast<u8>(geometry % 3 + 1), geometry > 2, !l.type(1).is_real()};
    if (l.instruction.opcode == "tld4") fetch.gathered = static_cast<s8>(l.choose({"r", "g", "b", "a"}));
    const std::vector<ptx::Operand>& coordinates = place[1].items;
    const u32 first = fetch.is_layered ? 1 : 0;
    if (coordinates.size() < first + fetch.rank || (fetch.gathered >= 0 && fetch.rank != 2)) Lowering::refuse();

    Op op{.run = sample, .in = {l.bits(place[0], types::b64).id}, .immediate = std::bit_cast<s64>(fetch)};
    for (u32 axis = 0; axis < fetch.rank; ++axis) op.in[1 + axis] = l.bits(coordinates[first + axis], l.type(1)).id;
    if (fetch.is_layered) op.in[4] = l.bits(coordinates[0], types::b32).id;
    for (u32 size = 1; size <= sizeof(Texel); size *= 2) {  // Which it is, only the texture says.
        const AccessForm& form = l.scope.unit.program.add({.space = ptx::Space::global,
                                                           .size = size,
                                                           .count = 0,
                                                           .is_gathered = true,
                                                           .line = l.instruction.line,
                                                           .plan = l.scope.access_plan});
        if (size == 1) op.access = &form;
    }
    for (u32& result : op.out) result = l.b.fresh(Width::word).id;
    l.b.effect(op);
    for (u32 i = 0; i < 4; ++i) l.write(targets[i], {op.out[i]}, types::b32);
}

constexpr std::array textures_table{Opcode{"tex", lower_tex}, Opcode{"tld4", lower_tex}};

}  // namespace

std::span<const Opcode> texture_opcodes() { return textures_table; }

}  // namespace gridlens::emulator
