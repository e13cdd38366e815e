#pragma once

#include <array>
#include <string>

#include "gpu/cuda/context.hpp"
#include "gpu/cuda/loaded_code.hpp"

namespace gridlens::gpu {

template <typename Signature>
class Kernel;

/// A kernel whose parameters are known when gridlens is built. The code must outlive it.
template <typename... Parameters>
class Kernel<void(Parameters...)> {
public:
    Kernel(const LoadedCode& code, const std::string& name) : function_(code.function(name)) {}

    /// Queues it on the context's stream.
    void launch(Dim3 grid, Dim3 block, Parameters... arguments) const {
        std::array<void*, sizeof...(Parameters)> places{static_cast<void*>(&arguments)...};
        check(cuda().launch(function_, grid.x, grid.y, grid.z, block.x, block.y, block.z, 0, Context::get().stream(),
                            places.data(), nullptr));
    }

private:
    CUfunction function_;
};

}  // namespace gridlens::gpu
