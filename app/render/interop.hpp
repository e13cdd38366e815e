#pragma once

#include <cstddef>

struct cudaGraphicsResource;

namespace gridlens::render {

/// Whether the current OpenGL context runs on the current CUDA device. Starts CUDA.
[[nodiscard]] bool interop_available();

/// An OpenGL buffer registered with CUDA. It must go before the buffer does.
class SharedBuffer {
public:
    explicit SharedBuffer(unsigned gl_buffer);
    ~SharedBuffer();
    SharedBuffer(const SharedBuffer&) = delete;
    SharedBuffer& operator=(const SharedBuffer&) = delete;

    /// Copies device to device, to the buffer's start. False if the driver refused the buffer or the copy.
    [[nodiscard]] bool fill(const void* device_pointer, std::size_t bytes);

private:
    cudaGraphicsResource* resource_ = nullptr;
};

}  // namespace gridlens::render
