#pragma once

#include "core/device.hpp"
#include "core/error.hpp"
#include "emulator/machine/program.hpp"

namespace gridlens::emulator {

struct Unsupported : Error {
    explicit Unsupported(const std::string& why) : Error(why + ". Run this kernel on a GPU.", "engine"), reason(why) {}

    std::string reason;  ///< Without the advice.
};

/// What a program tells: its block's Meter of its costs, or its Observer of the others.
enum class Telling { nothing, costs, events, insides };

/// Decodes the job's kernel and all that it can call; it points into the job's module. Throws an Error that names any
/// instruction that cannot be run, and its line.
[[nodiscard]] Program decode(const Job& job, const Device& device, Telling telling);

}  // namespace gridlens::emulator
