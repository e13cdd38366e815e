#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/program_record.hpp"
#include "setup/setup.hpp"

namespace gridlens {

struct ProgramSetup {
    /// The first file and any edit of it, the include folders and defines, and where and how long launches run.
    Setup setup;
    std::vector<std::string> more_files, arguments;
    std::uint32_t keep = 3;                                 ///< Launches of each kernel.
    bool collect_output = false;                            ///< Rather than pass it through.
    std::function<void(std::uint64_t launches)> on_launch;  ///< Called on the running thread.
    std::function<void(const std::string&)> warn;  ///< Likewise, before the program starts, of what would stop it.
};

/// The set-up that opens one of a program's launches.
[[nodiscard]] Setup setup_for(const Setup& program, std::shared_ptr<const RecordedLaunch> launch);

}  // namespace gridlens
