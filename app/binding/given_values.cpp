#include "binding/given_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"

namespace gridlens {

std::map<std::string, Value> given_values(const std::map<std::string, Value>& arguments,
                                          const std::vector<ptx::Parameter>& parameters,
                                          const std::vector<ptx::Parameter>& variables) {
    std::vector<std::string> names;
    for (const auto* list : {&parameters, &variables}) {
        for (const ptx::Parameter& each : *list) names.push_back(each.name);
    }
    std::map<std::string, Value> values;
    for (const auto& [key, value] : arguments) {
        const std::string subject = "arg " + key;
        std::vector<std::string> targets;
        for (const ptx::Parameter& each : parameters) {
            if (each.name.starts_with(key + ".") || std::to_string(each.position) == key) targets.push_back(each.name);
        }
        if (std::ranges::count(names, key) > 0) targets = {key};
        if (targets.empty()) {
            throw Error(names.empty()
                            ? fmt::format("there is no argument '{}': the kernel takes none", key)
                            : fmt::format("there is no argument '{}'; the kernel has {}", key, fmt::join(names, ", ")),
                        subject);
        }
        const auto parts = targets.size() == 1 ? std::vector{value} : value.fields();
        if (parts.size() != targets.size()) {
            throw Error(
                fmt::format("{} needs a value for each of {}, with commas between them", key, fmt::join(targets, ", ")),
                subject);
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (!values.emplace(targets[i], parts[i]).second)
                throw Error(fmt::format("{} is given twice", targets[i]), subject);
        }
    }
    return values;
}

void store_scalars(const ptx::Parameter& parameter, const Value& value, std::byte* to) {
    const Layout& layout = parameter.layout;
    const auto refuse = [&] {
        return Error(fmt::format("'{}' is not a value of the type {}", value.text(), parameter.type));
    };
    if (!value.numbers()) throw refuse();
    const std::vector<std::string>& parts = value.numbers()->items;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string_view part = parts[i], number = part == "true" ? "1" : part == "false" ? "0" : part;
        std::byte* place = to + i * size_of(layout.scalar);
        // PTX gives an integer's width, but not whether it has a sign.
        const auto with_sign = static_cast<Scalar>(static_cast<int>(layout.scalar) | 1);
        const bool either_sign = !parameter.is_typed && !is_real(layout.scalar);
        if (i < layout.scalars() &&
            (parse_scalar(layout.scalar, place, number) || (either_sign && parse_scalar(with_sign, place, number)))) {
            continue;
        }
        throw refuse();
    }
}

}  // namespace gridlens
