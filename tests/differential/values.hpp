#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "cases.hpp"

namespace gridlens::differential {

/// Half of the inputs have only edge values; the rest mix those with everyday values and random bits.
/// Source k of input i is at k * inputs_per_case + i.
[[nodiscard]] std::vector<std::uint64_t> inputs_of(const Case& test_case, std::uint32_t seed);

/// Of the register that holds the type; 1 for a predicate.
[[nodiscard]] std::uint32_t register_bits(const std::string& type);

/// A hash of the answers, in which all NaNs are alike.
[[nodiscard]] std::uint64_t digest_of(const Case& test_case, const Answers& answers);

/// Empty if the emulator's answers agree with as many of the GPU's as are given; else says where they do not.
/// Any NaN agrees with any other, since PTX does not say which one an instruction gives.
[[nodiscard]] std::string differences(const Case& test_case, std::uint32_t seed, const Answers& emulated,
                                      const Answers& measured);

}  // namespace gridlens::differential
