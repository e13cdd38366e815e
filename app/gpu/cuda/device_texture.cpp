#include "gpu/cuda/device_texture.hpp"

#include <bit>

#include "gpu/cuda/context.hpp"

namespace gridlens::gpu {
namespace {

CUarray_format array_format(Scalar scalar) {
    switch (scalar) {
        case Scalar::u8: return CU_AD_FORMAT_UNSIGNED_INT8;
        case Scalar::i8: return CU_AD_FORMAT_SIGNED_INT8;
        case Scalar::u16: return CU_AD_FORMAT_UNSIGNED_INT16;
        case Scalar::i16: return CU_AD_FORMAT_SIGNED_INT16;
        case Scalar::u32: return CU_AD_FORMAT_UNSIGNED_INT32;
        case Scalar::i32: return CU_AD_FORMAT_SIGNED_INT32;
        case Scalar::f16: return CU_AD_FORMAT_HALF;
        default: return CU_AD_FORMAT_FLOAT;
    }
}

template <typename Release>
std::shared_ptr<void> on_release(Release release) {
    return {nullptr, [release](void*) {
                if (Context::alive()) (void)release();
            }};
}

}  // namespace

DeviceTexture::DeviceTexture(const Texture& texture, const SharedMemory& contents)
    : texture_(texture), contents_(contents) {
    const std::uint64_t offset = texture.address - address_space::base_of(*address_space::slot_of(texture.address));
    const CUDA_RESOURCE_DESC resource = resource_at(contents->address() + offset);
    CUDA_TEXTURE_DESC how{.filterMode = texture.sampling.linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT};
    for (std::size_t axis = 0; axis < 3; ++axis)
        how.addressMode[axis] = static_cast<CUaddress_mode>(texture.sampling.edges[axis]);
    for (std::size_t i = 0; i < 4; ++i) how.borderColor[i] = std::bit_cast<float>(texture.border[i]);
    if (texture.sampling.normalized) how.flags |= CU_TRSF_NORMALIZED_COORDINATES;
    if (!texture.as_fractions && !is_real(texture.layout.scalar)) how.flags |= CU_TRSF_READ_AS_INTEGER;
    CUtexObject object = 0;
    check(cuda().create_texture(&object, &resource, &how, nullptr));
    object_ = on_release([object] { return cuda().destroy_texture(object); });
    handle_ = object;
}

CUDA_RESOURCE_DESC DeviceTexture::resource_at(CUdeviceptr address) {
    const Layout& layout = texture_.layout;
    const Dim3 size = layout.extent;
    const CUarray_format format = array_format(layout.scalar);
    if (texture_.memory == Texture::Memory::linear)
        return {CU_RESOURCE_TYPE_LINEAR, {.linear = {address, format, layout.channels, layout.bytes()}}};
    if (texture_.memory == Texture::Memory::pitched)
        return {CU_RESOURCE_TYPE_PITCH2D,
                {.pitch2D = {address, format, layout.channels, size.x, size.y, texture_.pitch}}};

    const bool has_depth = texture_.rank == 3 || (texture_.flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) != 0;
    const CUDA_ARRAY3D_DESCRIPTOR shape{
        size.x, texture_.rank > 1 ? size.y : 0, has_depth ? size.z : 0, format, layout.channels, texture_.flags};
    CUarray array = nullptr;
    check(cuda().create_array(&array, &shape));
    array_ = on_release([array] { return cuda().destroy_array(array); });
    const CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                             .srcDevice = address,
                             .srcPitch = texture_.pitch,
                             .srcHeight = size.y,
                             .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                             .dstArray = array,
                             .WidthInBytes = texture_.pitch,
                             .Height = size.y,
                             .Depth = size.z};
    check(cuda().copy_3d(&copy, Context::get().stream()));
    return {CU_RESOURCE_TYPE_ARRAY, {.array = {array}}};
}

}  // namespace gridlens::gpu
