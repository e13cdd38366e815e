#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/fault.hpp"

namespace gridlens::emulator {

/// Runs PTX on the CPU, with SMs and times from a model of `device`. Cheap to call.
[[nodiscard]] std::unique_ptr<Engine> make_engine(Device device, std::uint32_t seed);

/// Runs a launch only for its cost. Empty if it has not ended within the job's time limit.
[[nodiscard]] std::optional<Cost> cost_within_limit(const Job& job, const Device& device, Progress& progress);

/// Why the emulator would refuse the job; empty if it would not. Nothing runs.
[[nodiscard]] std::optional<std::string> unsupported_in(const Job& job, const Device& device);

/// What a launch left behind.
struct RawResult {
    std::vector<Bytes> contents;  ///< The final bytes of each of Job::allocations.
    std::vector<Fault> faults;    ///< One for each kind and line.
};

/// For tests: runs a launch under the guards, and records nothing. Throws as Engine::run does.
[[nodiscard]] RawResult run_raw(const Job& job, const Device& device);

}  // namespace gridlens::emulator
