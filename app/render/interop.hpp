#pragma once

#include <cstddef>
#include <memory>
#include <vector>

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

    /// Null if the driver refused the buffer.
    [[nodiscard]] cudaGraphicsResource* resource() const { return resource_; }

private:
    cudaGraphicsResource* resource_ = nullptr;
};

/// Device-to-device copies into OpenGL's buffers. OpenGL waits for them; the host goes on, until this is destroyed.
class DeviceCopies {
public:
    struct Copy {
        const SharedBuffer* target;          ///< Filled from its start.
        std::shared_ptr<const void> source;  ///< Held, since an engine uses its memory again as soon as it is dropped.
        std::size_t bytes;
    };

    /// Queues all under one mapping, since each mapping has the GPU change from OpenGL to CUDA and back.
    explicit DeviceCopies(std::vector<Copy> copies);
    ~DeviceCopies();
    DeviceCopies(const DeviceCopies&) = delete;
    DeviceCopies& operator=(const DeviceCopies&) = delete;

    /// False if the driver refused a buffer or a copy.
    [[nodiscard]] bool queued() const { return queued_; }

private:
    std::vector<Copy> copies_;
    bool queued_ = false;
};

}  // namespace gridlens::render
