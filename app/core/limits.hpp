#pragma once

#include <cstdint>

/// gridlens's own limits, whatever the device allows.
namespace gridlens::limits {

inline constexpr std::uint64_t threads = 1U << 26;
inline constexpr std::uint64_t elements = 1U << 26;      ///< In one buffer; pixels, not channels.
inline constexpr std::uint64_t buffer_bytes = 1U << 31;  ///< That many double4.
inline constexpr std::uint64_t source_bytes = 16U << 20;
inline constexpr std::uint64_t printf_bytes = 16U << 20;

}  // namespace gridlens::limits
