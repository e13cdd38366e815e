#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "ptx/signature.hpp"
#include "setup/value.hpp"

namespace gridlens {

/// Sorts --arg values by the name of what they set. A key may also be a position, or a struct that takes a list of
/// values for its fields. Throws an Error that lists the names for a key that matches nothing.
[[nodiscard]] std::map<std::string, Value> given_values(const std::map<std::string, Value>& arguments,
                                                        const std::vector<ptx::Parameter>& parameters,
                                                        const std::vector<ptx::Parameter>& variables);

/// Stores a scalar's value, or an array's values with commas between them; those left out stay zero.
void store_scalars(const ptx::Parameter& parameter, const Value& value, std::byte* to);

/// Runs a step, and names the argument in any Error that it throws.
template <typename Step>
void about_argument(const std::string& name, const Step& step) {
    try {
        step();
    } catch (const Error& error) {
        throw Error(name + ": " + error.what(), "arg " + name);
    }
}

}  // namespace gridlens
