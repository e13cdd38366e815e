#pragma once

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

/// The errors and warnings in what nvcc printed.
[[nodiscard]] std::vector<Diagnostic> diagnostics_in(std::string_view output);

/// Turns each "PTX:12" and "ptxas FILE, line 12;" in a message into the line of the source that this PTX was made from.
[[nodiscard]] std::string in_source_lines(std::string_view message, std::string_view ptx, std::string_view source_name);

class CompileError : public Error {
public:
    /// `output` is what nvcc printed.
    explicit CompileError(const std::string& output);
};

}  // namespace gridlens::ptx
