#include "binding/textures.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {

Texture texture_for(const ptx::Parameter& parameter, const ptx::Usage& usage, const BufferValue& value,
                    const Allocation& buffer, std::uint32_t number) {
    Layout layout = buffer.layout;
    if (layout.planar || layout.channels == 3 || layout.channels > 4 || size_of(layout.scalar) > 4 ||
        layout.scalar == Scalar::bf16)
        throw Error(
            fmt::format("a texel has 1, 2 or 4 channels of up to 32 bits, side by side, and this is {}; for a picture, "
                        "add :grey or :rgba",
                        to_string(layout)));
    const auto found = usage.pointers.find(parameter.offset);
    const ptx::PointerUse use = found == usage.pointers.end() ? ptx::PointerUse{} : found->second;
    const std::uint32_t rank = use.texture_rank > 0 ? use.texture_rank : layout.extent.rank();
    if (rank == 1) layout.extent = {static_cast<std::uint32_t>(layout.elements())};
    Texture texture{.handle = Texture::handle_for(buffer.address, number),
                    .address = buffer.address,
                    .memory = use.fetches ? Texture::Memory::linear : Texture::Memory::array,
                    .layout = layout,
                    .pitch = static_cast<std::uint32_t>(layout.offset_of(layout.extent.x)),
                    .rank = rank,
                    .flags = rank == 2 && layout.extent.z > 1 ? 1U : 0U,  // In layers.
                    .sampling = value.sampling.value_or(Sampling{}),
                    .as_fractions = use.type == "f32" && !is_real(layout.scalar),
                    .is_surface = parameter.object == ptx::Parameter::Object::surface};
    if (texture.is_surface) return texture;
    const bool reads_integers = use.type == "u32" || use.type == "s32";
    if ((reads_integers && is_real(layout.scalar)) || (texture.as_fractions && size_of(layout.scalar) > 2))
        throw Error(fmt::format("the kernel reads {} from it, which a texture of {} does not give",
                                reads_integers ? "integers" : "floats", name_of(layout.scalar)));
    if (texture.sampling.linear && (reads_integers || use.fetches))
        throw Error("only floats can be filtered, and not by tex1Dfetch; leave out :linear");
    const Sampling::Edge edge = texture.sampling.edges[0];
    if (!texture.sampling.normalized && (edge == Sampling::Edge::wrap || edge == Sampling::Edge::mirror))
        throw Error("a texture wraps or mirrors only where its coordinates run from 0 to 1; add :normalized");
    return texture;
}

}  // namespace gridlens
