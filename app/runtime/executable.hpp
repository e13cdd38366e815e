#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "core/files.hpp"
#include "engine/program_record.hpp"
#include "engine/toolchain.hpp"
#include "stand_in/protocol.hpp"

namespace gridlens::runtime {

/// A user's program, linked to the stand-in runtime, in a temporary folder.
class Executable {
public:
    /// Compiles the files that are plain C or C++.
    Executable(std::vector<toolchain::CompileRequest> files, const std::stop_token& stop);

    /// The others, which register their kernels in this order.
    [[nodiscard]] const std::vector<std::size_t>& of_cuda() const { return of_cuda_; }

    /// Compiles those, as toolchain::CompileRequest describes, and links. Throws a CompileError, or an Error that names
    /// the calls and libraries which the stand-in does not have.
    void build(bool relocatable, bool for_this_chip_only, const std::stop_token& stop);

    [[nodiscard]] std::filesystem::path path() const { return folder_.path() / "program"; }

    /// Tells lines_of that the function of this name is a kernel.
    void add_kernel(const std::string& name) { kernels_.insert(name); }

    /// For each call stack, its innermost line in the user's files.
    [[nodiscard]] std::vector<HostLine> lines_of(std::span<const stand_in::Frames> stacks);

private:
    [[nodiscard]] std::filesystem::path object(std::size_t index) const;
    /// Gives the compiler's words if it fails.
    [[nodiscard]] std::string compile(std::size_t index, std::vector<std::string> arguments,
                                      const std::stop_token& stop) const;
    void look_up(const std::vector<std::uint64_t>& addresses);

    TemporaryDirectory folder_;
    std::vector<toolchain::CompileRequest> files_;
    std::vector<std::size_t> of_cuda_;
    std::set<std::string> kernels_;
    std::map<std::uint64_t, HostLine> known_;
};

}  // namespace gridlens::runtime
