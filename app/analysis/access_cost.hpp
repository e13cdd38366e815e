#pragma once

#include <cstdint>

#include "emulator/observer.hpp"

namespace gridlens::analysis {

inline constexpr std::uint32_t sector_bytes = 32;
inline constexpr std::uint32_t banks = 32;
inline constexpr std::uint32_t bank_bytes = 4;

struct AccessCost {
    std::uint32_t cost = 0, fewest = 0;

    bool operator==(const AccessCost&) const = default;
};

/// The distinct sectors of one warp's global access, and the fewest that could hold its distinct bytes.
/// `offsets` has one for each lane, aligned to `size`.
[[nodiscard]] AccessCost sectors_of(const std::uint32_t* offsets, emulator::LaneMask active, std::uint32_t size);

/// The passes that one warp's shared access needs, and those it would need without conflicts. Lanes that use the same
/// word share a pass. Accesses of 8 and 16 bytes are served a half or a quarter of the warp at a time.
[[nodiscard]] AccessCost bank_passes(const std::uint32_t* offsets, emulator::LaneMask active, std::uint32_t size);

}  // namespace gridlens::analysis
