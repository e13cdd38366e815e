#include "gpu/cuda/cuda_interop.hpp"

#include <algorithm>
#include <utility>

#include "engine/gpu_engine.hpp"
#include "gpu/cuda/context.hpp"
#include "gpu/processor.hpp"

namespace gridlens::gpu {
namespace {

class RegisteredBuffer final : public Interop::SharedBuffer {
public:
    explicit RegisteredBuffer(CUgraphicsResource resource) : resource_(resource) {}
    // NOLINTNEXTLINE(bugprone-exception-escape): cuda() throws only while there is no context.
    ~RegisteredBuffer() override { (void)cuda().unregister_resource(resource_); }

    [[nodiscard]] static CUgraphicsResource of(const Interop::Copy& copy) {
        return static_cast<const RegisteredBuffer&>(*copy.target).resource_;
    }

private:
    CUgraphicsResource resource_;
};

/// They go on this thread's own stream, which does not wait for a launch on the engine's.
class QueuedCopies final : public Interop::Copying {
public:
    explicit QueuedCopies(std::vector<Interop::Copy> copies) : copies_(std::move(copies)) {}
    // NOLINTNEXTLINE(bugprone-exception-escape): cuda() throws only while there is no context.
    ~QueuedCopies() override { (void)cuda().synchronize(CU_STREAM_PER_THREAD); }

    /// All under one mapping, since each mapping has the GPU change from OpenGL to CUDA and back.
    [[nodiscard]] bool queue() const {
        std::vector<CUgraphicsResource> resources(copies_.size());
        std::ranges::transform(copies_, resources.begin(), RegisteredBuffer::of);
        const auto count = static_cast<unsigned>(resources.size());
        if (cuda().map_resources(count, resources.data(), CU_STREAM_PER_THREAD) != CUDA_SUCCESS) return false;
        const bool copied = std::ranges::all_of(copies_, [](const Interop::Copy& copy) {
            CUdeviceptr target = 0;  // It can change at each map.
            std::size_t room = 0;
            const CUdeviceptr source = static_cast<const Memory&>(*copy.source).address() + copy.offset;
            return cuda().mapped_pointer(&target, &room, RegisteredBuffer::of(copy)) == CUDA_SUCCESS &&
                   copy.bytes <= room &&
                   cuda().copy_on_device(target, source, copy.bytes, CU_STREAM_PER_THREAD) == CUDA_SUCCESS;
        });
        return cuda().unmap_resources(count, resources.data(), CU_STREAM_PER_THREAD) == CUDA_SUCCESS && copied;
    }

private:
    std::vector<Interop::Copy> copies_;
};

class CudaInterop final : public Interop {
public:
    [[nodiscard]] bool available() const override {
        constexpr int all_devices = 1;  // CU_GL_DEVICE_LIST_ALL.
        unsigned count = 0;
        CUdevice drawing = 0;
        return cuda().gl_devices(&count, &drawing, 1, all_devices) == CUDA_SUCCESS && count > 0 &&
               drawing == Context::get().handle();
    }

    [[nodiscard]] std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) const override {
        CUgraphicsResource resource = nullptr;
        if (cuda().register_gl_buffer(&resource, gl_buffer, CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD) != CUDA_SUCCESS)
            return nullptr;
        return std::make_unique<RegisteredBuffer>(resource);
    }

    [[nodiscard]] std::unique_ptr<Copying> start(std::vector<Copy> copies) const override {
        auto copying = std::make_unique<QueuedCopies>(std::move(copies));
        return copying->queue() ? std::move(copying) : nullptr;
    }
};

}  // namespace

const Interop& cuda_interop() {
    static const CudaInterop interop;
    return interop;
}

bool interop_available() {
    try {
        return cuda_interop().available();
    } catch (const Error&) {
        return false;
    }
}

}  // namespace gridlens::gpu
