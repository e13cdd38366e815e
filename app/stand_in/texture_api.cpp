#include "stand_in/forward.hpp"

// Arrays, textures and surfaces.
// NOLINTBEGIN(readability-identifier-naming, bugprone-multi-level-implicit-pointer-conversion)
extern "C" {

using gridlens::stand_in::call;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}
cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
    return call(__func__, array, format, width, height, 0, flags);
}
cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent size,
                              unsigned flags) {
    return call(__func__, array, format, size.width, size.height, size.depth, flags);
}
cudaError_t cudaFreeArray(cudaArray_t array) { return call(__func__, array); }
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* size, unsigned* flags, cudaArray_t array) {
    return call(__func__, format, size, flags, array);
}
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return call("cudaArrayGetInfo", format, 0, 0, array);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    return call(__func__, to, x, y, from, pitch, width, height, kind);
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return call(__func__, to, x, y, from, pitch, width, height, kind, stream);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
    return call(__func__, from, x, y, to, pitch, width, height, kind);
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return call(__func__, from, x, y, to, pitch, width, height, kind, stream);
}
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t size, cudaMemcpyKind kind) {
    return call(__func__, to, x, y, from, size, size, 1, kind);
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
    return call(__func__, from, x, y, to, size, size, 1, kind);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, const cudaResourceViewDesc* view) {
    return view ? cudaErrorNotSupported : call(__func__, texture, resource, how);
}
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return call(__func__, texture); }
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
    return call(__func__, surface, resource);
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return call(__func__, surface); }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
GRIDLENS_ALIAS(cudaMemcpyToArray_ptds, cudaMemcpyToArray);
GRIDLENS_ALIAS(cudaMemcpyFromArray_ptds, cudaMemcpyFromArray);
#pragma GCC diagnostic pop
GRIDLENS_ALIAS(cudaMemcpy2DToArray_ptds, cudaMemcpy2DToArray);
GRIDLENS_ALIAS(cudaMemcpy2DFromArray_ptds, cudaMemcpy2DFromArray);
GRIDLENS_ALIAS(cudaMemcpy2DToArrayAsync_ptsz, cudaMemcpy2DToArrayAsync);
GRIDLENS_ALIAS(cudaMemcpy2DFromArrayAsync_ptsz, cudaMemcpy2DFromArrayAsync);
}
// NOLINTEND(readability-identifier-naming, bugprone-multi-level-implicit-pointer-conversion)
