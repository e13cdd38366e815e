#pragma once

#include <filesystem>
#include <string_view>

#include "engine/job.hpp"

// How a job reaches a child process of the same build. This is no format for keeping anything.
namespace gridlens {

/// `gridlens run-job JOB CAPTURE` is that process.
inline constexpr std::string_view child_command = "run-job";

/// The job's module must be that of its kernel's PTX.
void save_job(const std::filesystem::path& path, const Job& job);
[[nodiscard]] Job load_job(const std::filesystem::path& path);

}  // namespace gridlens
