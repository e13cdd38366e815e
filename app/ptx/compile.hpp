#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace gridlens::ptx {

struct Diagnostic {
    std::string file;
    int line = 0;
    bool is_error = true;
    std::string message;
};

class CompileError : public Error {
public:
    /// `output` is what nvcc printed.
    explicit CompileError(const std::string& output);

    [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    std::vector<Diagnostic> diagnostics_;
};

struct CompileRequest {
    std::filesystem::path path;  ///< Names the source in messages; quoted includes are sought beside it.
    std::string source;
    int architecture = 75;
    bool as_written = false;           ///< -G, rather than optimised with -lineinfo.
    std::vector<std::string> options;  ///< Further arguments for nvcc. Never a user's text: nvcc hands it to a shell.
    std::vector<std::string> include_directories;
    std::vector<std::string> defines;  ///< NAME or NAME=VALUE.
};

/// The PTX, from the disk cache while the source and every header it includes are unchanged.
[[nodiscard]] std::string compile(const CompileRequest& request, const std::stop_token& stop = {});

}  // namespace gridlens::ptx
