#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "ptx/module.hpp"

namespace gridlens::ptx {

/// The one thing that an address was computed from.
struct Origin {
    /// A shared, local, global or constant variable; or, with Space::param, a parameter of the entry that held it.
    /// A variable is certain. A parameter is a hint: it may have been an integer added to some other pointer.
    const Variable* variable = nullptr;
    std::int64_t offset = 0;  ///< Where in the parameter, for a pointer inside a struct.

    bool operator==(const Origin&) const = default;
};

/// Follows addresses through one function's registers, without regard to control flow. Both engines check a shared or
/// local access against the variable found here, so an overrun of one array into the next is still caught.
/// The module must outlive this.
class Origins {
public:
    Origins(const Module& module, const Function& function);

    /// For an address, register or symbol operand. Empty where it has no origin, or may have several.
    [[nodiscard]] std::optional<Origin> of(const Operand& operand) const;

private:
    struct Value {
        /// `parameter` has not yet been used as a pointer, so it yields to any origin that it is added to.
        enum class Kind { unset, number, parameter, address, mixed };
        Kind kind = Kind::unset;
        Origin origin;

        bool operator==(const Value&) const = default;
    };

    [[nodiscard]] Value value_of(const Operand& operand) const;
    [[nodiscard]] Value result_of(const Instruction& instruction, const Function& function) const;
    [[nodiscard]] static Value sum(Value a, Value b);
    [[nodiscard]] static Value either(Value a, Value b);
    bool assign(const Operand& target, Value value);

    std::map<std::string, const Variable*, std::less<>> variables_;
    std::map<std::string, Value, std::less<>> registers_;
};

}  // namespace gridlens::ptx
