#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "data/layout.hpp"
#include "ptx/debug_info.hpp"
#include "ptx/declarations.hpp"
#include "ptx/module.hpp"

namespace gridlens::ptx {

/// The names and types in a module's debug information.
class Signatures {
public:
    /// Of PTX compiled with -G, or with declarations; any other has none.
    explicit Signatures(std::string_view ptx);
    Signatures() = default;

    /// Without debug information, parameters are named by position, and those used as addresses are pointers.
    [[nodiscard]] std::vector<Parameter> parameters(const Module& module, const Function& entry) const;

    /// The type and shape of a __device__, __constant__ or __shared__ variable, if they are known.
    [[nodiscard]] std::optional<Parameter> variable(const Variable& variable) const;

    /// Gives the module of the same PTX its functions' locals and its shared arrays' types.
    void describe(Module& module) const;

private:
    std::map<std::uint64_t, DebugEntry> entries_;
    Declarations declared_;
};

}  // namespace gridlens::ptx
