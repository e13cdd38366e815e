#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

// The operating system's calls, kept in one place so that another platform needs only another system.cpp.
namespace gridlens {

struct ProcessResult {
    int status = 0;  ///< The exit status, or 128 + the signal.
    bool timed_out = false;
    std::string output;  ///< Standard output.
    std::string errors;  ///< Standard error.
};

/// Runs a program to its end, with no shell. It is killed at `limit`, or on `stop`, which throws Cancelled.
[[nodiscard]] ProcessResult run_process(const std::vector<std::string>& command, const std::stop_token& stop = {},
                                        std::chrono::duration<double> limit = std::chrono::hours(24));

[[nodiscard]] std::filesystem::path executable_path();

/// Looks a program up on PATH.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name);

/// The variable's value; empty if it is not set.
[[nodiscard]] std::string environment_variable(const char* name);

/// Returns once the file's contents would survive a power cut.
void flush_to_disk(const std::filesystem::path& file);

/// Zeroed pages straight from the system. Throws std::bad_alloc.
[[nodiscard]] std::byte* map_pages(std::size_t size);
void unmap_pages(std::byte* pages, std::size_t size);

}  // namespace gridlens
