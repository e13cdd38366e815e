#pragma once

#include "ptx/tokens.hpp"

namespace gridlens::ptx {

/// Reads the directives that open a declaration, such as `.shared .align 4 .b8`, into a nameless variable.
[[nodiscard]] Variable parse_variable_type(Tokens& tokens);

/// Reads `name[4] = {…}` for a variable of that type.
[[nodiscard]] Variable parse_declarator(Tokens& tokens, Variable type);

}  // namespace gridlens::ptx
