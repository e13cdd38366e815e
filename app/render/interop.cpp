#include "render/interop.hpp"

#include <glad/glad.h>
// After glad, which stands in for the OpenGL header that this one includes.
#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <utility>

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

// This thread's own stream does not wait for a launch on the engine's.
DeviceCopies::DeviceCopies(std::vector<Copy> copies) : copies_(std::move(copies)) {
    std::vector<cudaGraphicsResource*> resources(copies_.size());
    std::ranges::transform(copies_, resources.begin(), [](const Copy& copy) { return copy.target->resource(); });
    const auto count = static_cast<int>(resources.size());
    if (std::ranges::count(resources, nullptr) > 0 ||
        !succeeded(cudaGraphicsMapResources(count, resources.data(), cudaStreamPerThread)))
        return;
    const bool copied = std::ranges::all_of(copies_, [](const Copy& copy) {
        void* target = nullptr;  // It can change at each map.
        std::size_t room = 0;
        return succeeded(cudaGraphicsResourceGetMappedPointer(&target, &room, copy.target->resource())) &&
               copy.bytes <= room &&
               succeeded(cudaMemcpyAsync(target, copy.source.get(), copy.bytes, cudaMemcpyDeviceToDevice,
                                         cudaStreamPerThread));
    });
    queued_ = succeeded(cudaGraphicsUnmapResources(count, resources.data(), cudaStreamPerThread)) && copied;
}

DeviceCopies::~DeviceCopies() { succeeded(cudaStreamSynchronize(cudaStreamPerThread)); }

}  // namespace gridlens::render
