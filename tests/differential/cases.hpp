#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.hpp"

// Small pieces of device code, each run on many inputs, whose results both engines must agree on.
namespace gridlens::differential {

enum class Family { forms, functions, programs };

struct Case {
    std::string code;  ///< Which also names it.
    std::string result;
    std::vector<std::string> sources;  ///< Types, as in forms.txt.
    double ulps = 0, absolute = 0;     ///< Either bound is enough.
    std::string definition;            ///< C++ that the code needs before it.

    [[nodiscard]] bool exact() const { return ulps == 0 && absolute == 0; }
};

/// The result's bits for each input.
using Answers = std::vector<std::uint64_t>;

inline constexpr std::uint32_t inputs_per_case = 2048, most_sources = 4;

/// Forms and functions come from their tables; programs are made from the seed.
[[nodiscard]] std::vector<Case> cases_of(Family family, std::uint32_t seed);

[[nodiscard]] std::vector<Case> random_programs(std::uint32_t seed, int count);

/// Builds kernels around the cases and runs them. The seed chooses the inputs.
[[nodiscard]] std::vector<Answers> run_cases(Engine& engine, Family family, std::span<const Case> cases,
                                             std::uint32_t seed);

}  // namespace gridlens::differential
