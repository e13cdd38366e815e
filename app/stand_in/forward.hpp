#pragma once

#include <cuda_runtime_api.h>

#include "stand_in/call.hpp"

namespace gridlens::stand_in {

template <typename... Arguments>
cudaError_t call(const char* name, Arguments... arguments) {
    return static_cast<cudaError_t>(send_call(name, {word(arguments)...}));
}

}  // namespace gridlens::stand_in

/// A second name for a function of the same file.
#define GRIDLENS_ALIAS(other, name) __attribute__((alias(#name))) decltype(name) other
