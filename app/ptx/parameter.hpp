#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/layout.hpp"

namespace gridlens::ptx {

/// One thing to give a value to: a parameter, or a field of a struct that is passed by value, such as "a.width".
struct Parameter {
    static constexpr std::uint32_t of_variable = UINT32_MAX;  ///< The position of a variable among parameters.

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

    /// An array of Numba's or CuPy's comes with its sizes, as doublewords at these offsets in the parameter bytes.
    /// Those of its axes are followed by their strides in bytes, and `shape` is what Python gave.
    struct ArrayFields {
        std::uint32_t count = 0, shape = 0;
        std::optional<std::uint32_t> item_bytes;
    };
    std::optional<ArrayFields> fields;
};

}  // namespace gridlens::ptx
