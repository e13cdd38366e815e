#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "core/files.hpp"
#include "engine/toolchain.hpp"

namespace gridlens::toolchain {

/// A request's source, defines and include folders under harmless names in a temporary folder.
/// nvcc builds shell commands from its arguments, so a file called `$(…)` would be run; no user's text is among these.
class Staging {
public:
    explicit Staging(const CompileRequest& request);

    /// nvcc's arguments for the include folders and the source file.
    [[nodiscard]] const std::vector<std::string>& arguments() const { return arguments_; }
    /// A place for an output.
    [[nodiscard]] std::filesystem::path file(const std::string& name) const { return folder_.path() / name; }
    /// Puts the user's own folder names back into what the compiler wrote.
    [[nodiscard]] std::string restore_names(std::string text) const;

private:
    TemporaryDirectory folder_;
    std::vector<std::string> arguments_;
    std::vector<std::pair<std::string, std::string>> names_;  ///< Each staged name, and the user's.
};

}  // namespace gridlens::toolchain
