#pragma once

#include <string>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"

namespace gridlens {

/// For scripts; docs/command-line.md describes it. Fields may be added, but never renamed or removed.
[[nodiscard]] std::string json_report(const Capture& capture, const Analysis& analysis);

/// For people.
[[nodiscard]] std::string text_report(const Capture& capture, const Analysis& analysis);

/// "H200, measured", "the emulator as H200, modelled".
[[nodiscard]] std::string engine_words(EngineKind engine, const Device& device);

/// In a compiler's form, which editors can follow.
[[nodiscard]] std::string finding_line(const std::string& file, int line, Severity severity, std::string_view kind,
                                       std::uint64_t count, const std::string& message, bool partial = false);
[[nodiscard]] std::string finding_line(const KernelCall& kernel, const Finding& finding);

/// "8 blocks an SM, 64 of 64 warps; limited by warps".
[[nodiscard]] std::string occupancy_words(const Occupancy& occupancy, std::uint32_t warps_per_block,
                                          const Device& device);

}  // namespace gridlens
