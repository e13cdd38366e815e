#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "toolchain/process.hpp"

// Finds and starts NVIDIA's compiler, and tells a fault of the machine from a fault of the source.
namespace gridlens::toolchain {

/// GRIDLENS_NVCC, else the one that share/gridlens/nvcc-path names, else the one on PATH, else the installer's.
/// Throws an Error that says how to get the compiler.
[[nodiscard]] std::filesystem::path nvcc_path();

/// No argument may hold a user's text: nvcc hands them to a shell. Throws an Error with a next step where nvcc is
/// missing, has no host compiler, finds the disk full or does not end. Any other failure is in the result.
[[nodiscard]] ProcessResult run_nvcc(const std::vector<std::string>& arguments, const std::stop_token& stop = {});

}  // namespace gridlens::toolchain
