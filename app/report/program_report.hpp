#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/program_record.hpp"

namespace gridlens {

/// One of a program's kept launches, after its checks.
struct CheckedLaunch {
    std::shared_ptr<const RecordedLaunch> launch;
    std::shared_ptr<const Analysis> analysis;
    std::vector<Finding> findings;
};

[[nodiscard]] std::string text_report(const ProgramRecord& record, std::span<const CheckedLaunch> checked);

/// docs/programs.md describes it. Fields may be added, but never renamed or removed.
[[nodiscard]] std::string json_report(const ProgramRecord& record, std::span<const CheckedLaunch> checked);

/// The whole run in one file; a handout has neither the kernels' code nor the host's.
void save_recording(const std::filesystem::path& path, ProgramRecord record, std::span<const CheckedLaunch> checked,
                    bool handout);

}  // namespace gridlens
