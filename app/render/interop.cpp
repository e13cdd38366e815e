#include "render/interop.hpp"

#include <glad/glad.h>
// After glad, which stands in for the OpenGL header that this one includes.
#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

namespace gridlens::render {
namespace {

/// Clears a failure, so that the next user of CUDA on this thread is not blamed for it.
bool succeeded(cudaError_t status) {
    if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
    return status == cudaSuccess;
}

}  // namespace

bool interop_available() {
    unsigned count = 0;
    int drawing = -1, computing = -1;
    return succeeded(cudaGLGetDevices(&count, &drawing, 1, cudaGLDeviceListAll)) && count > 0 &&
           succeeded(cudaGetDevice(&computing)) && drawing == computing;
}

SharedBuffer::SharedBuffer(unsigned gl_buffer) {
    if (!succeeded(cudaGraphicsGLRegisterBuffer(&resource_, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard))) {
        resource_ = nullptr;
    }
}

SharedBuffer::~SharedBuffer() {
    if (resource_) succeeded(cudaGraphicsUnregisterResource(resource_));
}

bool SharedBuffer::fill(const void* device_pointer, std::size_t bytes) {
    // This thread's own stream does not wait for a launch on the engine's.
    cudaStream_t stream = cudaStreamPerThread;
    if (!resource_ || !succeeded(cudaGraphicsMapResources(1, &resource_, stream))) return false;
    void* target = nullptr;  // It can change at each map.
    std::size_t room = 0;
    const bool copied = succeeded(cudaGraphicsResourceGetMappedPointer(&target, &room, resource_)) && bytes <= room &&
                        succeeded(cudaMemcpyAsync(target, device_pointer, bytes, cudaMemcpyDeviceToDevice, stream));
    const bool unmapped = succeeded(cudaGraphicsUnmapResources(1, &resource_, stream));
    // The engine may use the source again as soon as its capture is dropped.
    return succeeded(cudaStreamSynchronize(stream)) && copied && unmapped;
}

}  // namespace gridlens::render
