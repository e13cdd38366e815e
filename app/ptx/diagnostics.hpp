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

class CompileError : public Error {
public:
    /// `output` is what nvcc printed.
    explicit CompileError(const std::string& output);

    [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    std::vector<Diagnostic> diagnostics_;
};

}  // namespace gridlens::ptx
