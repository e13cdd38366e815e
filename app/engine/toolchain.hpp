#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.hpp"
#include "engine/job.hpp"

// All that the other layers know of nvcc, the assembler and child processes. toolchain/ defines it, or absent/ in a
// build without that folder. Results are cached on disk.
namespace gridlens::toolchain {

struct CompileRequest {
    std::filesystem::path path;  ///< Names the source in messages; quoted includes are sought beside it.
    std::string source;
    int architecture = 75;             ///< An nvcc that is older than this takes the newest that it knows.
    bool as_written = false;           ///< -G, rather than optimised with -lineinfo.
    std::vector<std::string> options;  ///< Further arguments for nvcc. Never a user's text: nvcc hands it to a shell.
    std::vector<std::string> include_directories;
    std::vector<std::string> defines;  ///< NAME or NAME=VALUE.
    /// For a stranger's file, whose own directives have been vetted: refuses those that its macros make, with nothing
    /// of what the compiler then said. Nothing is cached.
    bool confined = false;
    /// With -rdc. A source that launches from device code, or names another's device code, gets that by itself.
    bool relocatable = false;
    bool launches_children = false;   ///< Likewise.
    bool for_this_chip_only = false;  ///< As sm_90a, for wgmma and its kind; likewise.
};

struct Compiled {
    std::string ptx, warnings;
};

/// PTX ends in this line if it was compiled with -rdc.
inline constexpr std::string_view relocatable_mark = "// relocatable\n";

/// Throws a ptx::CompileError, or an Error that says what the machine lacks.
[[nodiscard]] Compiled compile(const CompileRequest& request, const std::stop_token& stop = {});

/// What the assembler gives one kernel; a `register_limit` above 0 caps the registers of each thread. Empty where there
/// is no assembler, or the PTX is too new for it. Throws an Error with the assembler's words for bad PTX.
[[nodiscard]] std::optional<KernelResources> resources_of(std::string_view ptx, const std::string& entry,
                                                          int architecture, int register_limit = 0,
                                                          const std::stop_token& stop = {});

/// Likewise the machine code. Also empty where the assembler does not know the architecture, or is of a later major
/// version than the driver, whose version is as cuDriverGetVersion gives it.
[[nodiscard]] std::optional<std::string> cubin_of(std::string_view ptx, int architecture, int register_limit,
                                                  int driver_version);

/// Where nvcc is and its version, once it has really compiled something. Throws as compile does.
[[nodiscard]] std::string describe();

using ChildRunner = std::function<Capture(const Job& job, Progress& progress)>;

/// Runs the job on the GPU in another gridlens, whether or not it can be guarded. Throws an Error with that process's
/// own words if it leaves no capture.
[[nodiscard]] Capture run_in_child(const Job& job, Progress& progress);

/// Runs another gridlens with these arguments, and with its cache and temporary files in `folder`. False if it had to
/// be killed after `seconds`.
bool run_self(std::vector<std::string> arguments, const std::filesystem::path& folder, double seconds,
              const std::stop_token& stop);

}  // namespace gridlens::toolchain
