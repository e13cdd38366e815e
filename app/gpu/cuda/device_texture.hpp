#pragma once

#include <cuda.h>

#include "data/texture.hpp"
#include "gpu/processor.hpp"

namespace gridlens::gpu {

/// A real texture object. An array gets a copy of the contents; any other memory is read where it is.
class DeviceTexture {
public:
    DeviceTexture(const Texture& texture, const SharedMemory& contents);

    [[nodiscard]] const std::uint64_t& handle() const { return handle_; }
    [[nodiscard]] bool is_of(const Texture& texture, const SharedMemory& contents) const {
        return texture == texture_ && contents == contents_.lock();
    }

private:
    [[nodiscard]] CUDA_RESOURCE_DESC resource_at(CUdeviceptr address);

    Texture texture_;
    std::weak_ptr<const Memory> contents_;
    std::uint64_t handle_ = 0;
    std::shared_ptr<void> array_, object_;  ///< These only release.
};

}  // namespace gridlens::gpu
