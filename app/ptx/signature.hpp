#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "data/layout.hpp"
#include "ptx/debug_info.hpp"
#include "ptx/module.hpp"

namespace gridlens::ptx {

/// One thing to give a value to: a parameter, or a field of a struct that is passed by value, such as "a.width".
struct Parameter {
    std::string name;
    std::string type;            ///< As the source spells it.
    std::uint32_t position = 0;  ///< Of the parameter that it is, or is part of.
    std::uint32_t offset = 0;    ///< In the launch's parameter bytes.
    bool is_pointer = false;
    /// The value's own layout; for a pointer, that of one element. A struct of one scalar type has a channel for each
    /// field, and any other a channel for each byte.
    Layout layout;
    bool is_const = false;             ///< Points at const.
    bool is_typed = true;              ///< False for void* and in bare PTX, where the layout is a guess.
    std::vector<std::uint32_t> shape;  ///< Of a variable that is an array, as declared.

    /// A texture or surface object counts as a pointer to its texels.
    enum class Object { none, texture, surface };
    Object object = Object::none;
};

/// The names and types in a module's debug information.
class Signatures {
public:
    /// Of PTX compiled with -G; any other has none.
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
};

}  // namespace gridlens::ptx
