#pragma once

#include "runtime/session.hpp"

namespace gridlens::runtime {

/// With only the type and the channels of its texels. Fails the call for a format that has none.
[[nodiscard]] Texture texture_of(const cudaChannelFormatDesc& format);

/// Fails the call unless the handle is a live cudaArray's.
[[nodiscard]] const Texture& array_at(Session& session, Word handle);

}  // namespace gridlens::runtime
