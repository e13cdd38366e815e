#include "report/launch_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace gridlens {

std::string launch_code(const Capture& capture) {
    std::vector<std::string> values;
    for (const Argument& argument : capture.kernel.arguments) {
        // A struct stands once for all its fields.
        const std::string name = argument.name.substr(0, argument.name.find('.'));
        const bool by_name = argument.is_buffer || name != argument.name;
        if (argument.is_variable || (by_name && !values.empty() && values.back() == name)) continue;
        values.push_back(argument.value == "null" ? "nullptr" : by_name ? name : argument.value);
    }
    const Launch& launch = capture.launch;
    return fmt::format("dim3 block({});\ndim3 grid({});\n{}<<<grid, block{}>>>({});", to_string(launch.block, ", "),
                       to_string(launch.grid, ", "), capture.kernel.name,
                       launch.shared_bytes > 0 ? fmt::format(", {}", launch.shared_bytes) : "",
                       fmt::join(values, ", "));
}

}  // namespace gridlens
