#pragma once

#include <cstdint>
#include <optional>

/// The global and constant addresses that a kernel sees, the same on both engines.
///
/// Each allocation starts in the middle of its own 32 GiB slot. An address therefore names its allocation by a shift,
/// any overrun by a 32-bit index is blamed on the right one, and a pointer keeps its meaning inside a struct, in
/// another buffer or in a file. The engines translate an address when they guard it.
namespace gridlens::address_space {

inline constexpr int slot_bits = 35;
inline constexpr std::uint64_t first = 0x2000'0000'0000;  ///< A range that Linux leaves free in a process, too.
inline constexpr std::uint32_t slots = 1536;

[[nodiscard]] constexpr std::uint64_t base_of(std::uint32_t slot) {
    return first + (std::uint64_t{slot} << slot_bits) + (std::uint64_t{1} << (slot_bits - 1));
}

[[nodiscard]] constexpr std::optional<std::uint32_t> slot_of(std::uint64_t address) {
    const std::uint64_t slot = (address - first) >> slot_bits;
    if (slot >= slots) return std::nullopt;
    return static_cast<std::uint32_t>(slot);
}

/// Where the heap of a kernel's malloc starts on the emulator.
inline constexpr std::uint64_t heap = 0x1380'0000'0000;

/// The value of a pointer to Module::functions[index].
[[nodiscard]] constexpr std::uint64_t function_address(std::uint32_t index) { return 0x1f00'0000'0000 + 16ULL * index; }

}  // namespace gridlens::address_space
