#include "runtime/textures.hpp"

#include <fmt/format.h>

#include <bit>

// Texture and surface objects, and what can be asked of arrays.
namespace gridlens::runtime {
namespace {

cudaChannelFormatDesc format_of(const Layout& layout) {
    const auto bits = [&](std::uint32_t channel) {
        return static_cast<int>(channel < layout.channels ? 8 * size_of(layout.scalar) : 0);
    };
    const char kind = name_of(layout.scalar).front();
    return {bits(0), bits(1), bits(2), bits(3),
            kind == 'f'   ? cudaChannelFormatKindFloat
            : kind == 'u' ? cudaChannelFormatKindUnsigned
                          : cudaChannelFormatKindSigned};
}

void array_info(Session& session, Word format, Word extent, Word flags, Word handle) {
    const Texture& array = array_at(session, handle);
    const Dim3 size = array.layout.extent;
    const bool has_depth = array.rank == 3 || (array.flags & (cudaArrayLayered | cudaArrayCubemap)) != 0;
    if (format != 0) session.put(format, format_of(array.layout));
    if (extent != 0) session.put(extent, cudaExtent{size.x, array.rank > 1 ? size.y : 0, has_depth ? size.z : 0});
    if (flags != 0) session.put(flags, array.flags);
}

Texture over_memory(Session& session, const cudaResourceDesc& resource) {
    const bool is_linear = resource.resType == cudaResourceTypeLinear;
    const auto& [linear, rows] = std::pair(resource.res.linear, resource.res.pitch2D);
    Texture texture = texture_of(is_linear ? linear.desc : rows.desc);
    texture.address = reinterpret_cast<Word>(is_linear ? linear.devPtr : rows.devPtr);
    texture.memory = is_linear ? Texture::Memory::linear : Texture::Memory::pitched;
    texture.rank = is_linear ? 1 : 2;
    const Word width = is_linear ? linear.sizeInBytes / texture.texel_bytes() : rows.width,
               height = is_linear ? 1 : rows.height;
    const Word row_bytes = width * texture.texel_bytes(), pitch = is_linear ? row_bytes : rows.pitchInBytes;
    const Region* region = session.memory.near(texture.address);
    if (!region || region->freed_at || width - 1 > INT32_MAX || height - 1 > INT32_MAX || pitch < row_bytes ||
        pitch > INT32_MAX || !region->holds(texture.address, (height - 1) * pitch + row_bytes))
        session.fail(cudaErrorInvalidValue, "bad-texture",
                     "needs device memory that holds all of its texels. Check the pointer and the size.");
    if (texture.address % 512 != 0 || (!is_linear && pitch % 32 != 0))
        session.fail(cudaErrorInvalidValue, "bad-texture",
                     "needs memory that starts at a multiple of 512 bytes, and a pitch that is a multiple of 32. Use "
                     "cudaMallocPitch.");
    texture.layout.extent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    texture.pitch = pitch;
    return texture;
}

void add_object(Session& session, Word pointer, Texture texture) {
    std::set<std::uint32_t> taken;
    for (const auto& [handle, other] : session.textures) taken.insert(other.number());
    std::uint32_t number = 1;
    while (taken.contains(number)) ++number;
    if (number == Texture::most)
        throw Error(
            fmt::format("the program holds more than gridlens's limit of {} textures and surfaces", number - 1));
    texture.handle = Texture::handle_for(session.memory.near(texture.address)->allocation.address, number);
    session.put(pointer, texture.handle);
    session.textures[texture.handle] = texture;
}

void create_texture(Session& session, Word pointer, Word resource_at, Word description) {
    const auto resource = session.get<cudaResourceDesc>(resource_at);
    const auto how = session.get<cudaTextureDesc>(description);
    if (resource.resType == cudaResourceTypeMipmappedArray) throw CallFailed(cudaErrorInvalidValue);
    Texture texture = resource.resType == cudaResourceTypeArray
                          ? array_at(session, reinterpret_cast<Word>(resource.res.array.array))
                          : over_memory(session, resource);
    for (std::size_t axis = 0; axis < 3; ++axis)
        texture.sampling.edges[axis] = static_cast<Sampling::Edge>(how.addressMode[axis] & 3);
    for (std::size_t i = 0; i < 4; ++i) texture.border[i] = std::bit_cast<std::uint32_t>(how.borderColor[i]);
    texture.sampling.linear = how.filterMode == cudaFilterModeLinear && texture.memory != Texture::Memory::linear;
    texture.sampling.normalized = how.normalizedCoords != 0 && texture.memory != Texture::Memory::linear;
    const Scalar scalar = texture.layout.scalar;
    texture.as_fractions = how.readMode == cudaReadModeNormalizedFloat && !is_real(scalar);
    if (how.readMode == cudaReadModeNormalizedFloat && size_of(scalar) > 2)
        session.fail(cudaErrorInvalidNormSetting, "bad-texture",
                     "asks for cudaReadModeNormalizedFloat, which is for integers of 8 or 16 bits. Use "
                     "cudaReadModeElementType.");
    if (texture.sampling.linear && !texture.as_fractions && !is_real(scalar))
        session.fail(cudaErrorInvalidFilterSetting, "bad-texture",
                     "asks to filter integers. Read them as floats, with cudaReadModeNormalizedFloat, or use "
                     "cudaFilterModePoint.");
    add_object(session, pointer, texture);
}

void create_surface(Session& session, Word pointer, Word resource_at) {
    const auto resource = session.get<cudaResourceDesc>(resource_at);
    if (resource.resType != cudaResourceTypeArray)
        session.fail(cudaErrorInvalidValue, "bad-texture", "needs a cudaArray.");
    Texture surface = array_at(session, reinterpret_cast<Word>(resource.res.array.array));
    surface.is_surface = true;
    add_object(session, pointer, surface);
}

void destroy_object(Session& session, Word handle) { session.textures.erase(handle); }

}  // namespace

Texture texture_of(const cudaChannelFormatDesc& format) {
    const char kind = format.f == cudaChannelFormatKindFloat      ? 'f'
                      : format.f == cudaChannelFormatKindUnsigned ? 'u'
                                                                  : 'i';
    const std::optional<Scalar> scalar = scalar_named(fmt::format("{}{}", kind, format.x));
    const Layout layout{scalar.value_or(Scalar::u8), {}, format.w != 0 ? 4U : format.y != 0 ? 2U : 1U};
    const cudaChannelFormatDesc same = format_of(layout);
    if (!scalar || format.x > 32 || same.y != format.y || same.z != format.z || same.w != format.w ||
        same.f != format.f)
        throw CallFailed(cudaErrorInvalidChannelDescriptor);
    return {.layout = layout};
}

const Texture& array_at(Session& session, Word handle) {
    const Region* region = session.memory.near(handle);
    if (!region || !region->array || region->freed_at)
        session.fail(cudaErrorInvalidResourceHandle, "use-after-free",
                     "is given an array that has been freed, or was never allocated.");
    return *region->array;
}

void add_texture_calls(Calls& calls) {
    calls.add({"cudaArrayGetInfo"}, array_info);
    calls.add({"cudaCreateTextureObject"}, create_texture);
    calls.add({"cudaCreateSurfaceObject"}, create_surface);
    calls.add({"cudaDestroyTextureObject", "cudaDestroySurfaceObject"}, destroy_object);
}

}  // namespace gridlens::runtime
