#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/dim3.hpp"
#include "setup/source.hpp"
#include "setup/value.hpp"

namespace gridlens {

struct RecordedLaunch;

enum class EngineChoice { automatic, gpu, emulator };

/// What the user asked for; options.hpp reads and prints it. What is left out comes from the example's own defaults, or
/// is guessed.
struct Setup {
    Source source;
    std::optional<std::string> edited_source;  ///< Compiled in place of the file's text.
    bool may_be_example = false;               ///< Where its code is an example's, nothing is compiled.
    bool confined = false;                     ///< As in toolchain::CompileRequest.
    bool relocatable = false;                  ///< Likewise.
    std::string kernel;
    std::optional<Dim3> grid, block, cluster;
    bool fit = false;  ///< Round the grid up to cover the data even where an example has a grid of its own.
    std::optional<Dim3> per_thread;  ///< The elements that each thread covers, where the grid is fitted.
    std::string cover;               ///< The buffer that the grid is fitted to, if not the largest.
    std::optional<std::uint32_t> shared_bytes;
    std::map<std::string, Value> arguments;  ///< By name or position.
    std::vector<std::string> include_directories, defines;
    std::string shown;         ///< The buffer to draw.
    std::uint64_t launch = 0;  ///< Of the recorded program in a capture file; 0 for its first.
    /// A running program's launch of this kernel, whose data and arguments are used in place of guesses.
    std::shared_ptr<const RecordedLaunch> recorded;

    EngineChoice engine = EngineChoice::automatic;
    std::string device;  ///< A preset; implies the emulator, as does `sms`.
    std::optional<std::uint32_t> sms;
    std::uint32_t seed = 0;
    std::optional<double> time_limit_s;

    bool check = true;                                      ///< Run the emulator's deeper pass.
    std::map<std::string, std::filesystem::path> expected;  ///< A file of right contents, by buffer.
    std::optional<double> tolerance;  ///< Without one, floats may differ by rounding and integers not at all.

    bool operator==(const Setup&) const = default;

    [[nodiscard]] bool names_a_model() const { return !device.empty() || sms; }
    /// Whether it runs on the GPU if there is one, and else on the emulator.
    [[nodiscard]] bool takes_either_engine() const { return engine == EngineChoice::automatic && !names_a_model(); }
};

}  // namespace gridlens
