#pragma once

#include "binding/buffer_spec.hpp"
#include "ptx/signature.hpp"
#include "ptx/usage.hpp"

namespace gridlens {

/// The texture or surface that a parameter gets over its buffer. Throws an Error for one that no GPU would make.
[[nodiscard]] Texture texture_for(const ptx::Parameter& parameter, const ptx::Usage& usage, const BufferValue& value,
                                  const Allocation& buffer, std::uint32_t number);

}  // namespace gridlens
