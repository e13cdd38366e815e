#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "engine/program_record.hpp"
#include "engine/toolchain.hpp"

// All that the other layers know of whole programs. runtime/ defines it, or absent/ in a build without that folder.
namespace gridlens::runtime {

struct Plan {
    std::vector<toolchain::CompileRequest> files;
    /// Gives `sources` for those of the files that are CUDA; it is called while the host code is being built.
    std::function<std::vector<std::shared_ptr<const CompiledSource>>(const std::vector<std::size_t>&)> open_sources;
    std::vector<std::shared_ptr<const CompiledSource>> sources;  ///< One for each file of CUDA, in order.
    std::vector<std::string> arguments;
    EngineKind engine = EngineKind::emulator;
    Device device;
    std::function<Capture(const Job&, const toolchain::ChildRunner&)> launch;
    double time_limit_s = 10;  ///< For each launch.
    bool is_patient = false;   ///< As in Job.
    std::uint32_t keep = 3;    ///< Launches of each kernel.
    bool collect_output = false;
    bool check = true;                             ///< The emulator may run a launch again, to learn what it reads.
    std::function<void(const std::string&)> warn;  ///< May be empty.
};

/// Builds the program, runs it and carries out its CUDA calls. If it crashes or is stopped, the record has what it did
/// till then.
[[nodiscard]] ProgramRecord run(Plan plan, Progress& progress);

/// `gridlens serve-jobs FOLDER` is the process in which a program's unguardable launches run, one after another.
inline constexpr std::string_view serve_command = "serve-jobs";
void serve_jobs(const std::filesystem::path& folder);

}  // namespace gridlens::runtime
