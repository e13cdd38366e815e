#include "report/launch_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace gridlens {

std::string launch_code(const Capture& capture) {
    const Launch& launch = capture.launch;
    if (is_python(capture.kernel.source_name)) {
        const auto tuple = [](Dim3 sides) { return to_string(sides, ", ") + (sides.rank() == 1 ? "," : ""); };
        return fmt::format("block = ({})\ngrid = ({})", tuple(launch.block), tuple(launch.grid));
    }
    std::vector<std::string> values;
    for (const Argument& argument : capture.kernel.arguments) {
        // A struct stands once for all its fields.
        const std::string name = argument.name.substr(0, argument.name.find('.'));
        const bool by_name = argument.is_buffer || name != argument.name;
        if (argument.is_variable || (by_name && !values.empty() && values.back() == name)) continue;
        values.push_back(argument.value == "null" ? "nullptr" : by_name ? name : argument.value);
    }
    const std::string shapes =
        fmt::format("dim3 block({});\ndim3 grid({});\n", to_string(launch.block, ", "), to_string(launch.grid, ", "));
    if (launch.has_clusters() || launch.cooperative) {
        values.insert(values.begin(), capture.kernel.name);
        const std::string attribute =
            launch.cooperative
                ? "{cudaLaunchAttributeCooperative};\nhow.val.cooperative = 1"
                : fmt::format("{{cudaLaunchAttributeClusterDimension}};\nhow.val.clusterDim = {{{}, {}, {}}}",
                              launch.cluster.x, launch.cluster.y, launch.cluster.z);
        return fmt::format(
            "{}cudaLaunchAttribute how{};\ncudaLaunchConfig_t config{{grid, block, {}, 0, &how, "
            "1}};\ncudaLaunchKernelEx(&config, {});",
            shapes, attribute, launch.shared_bytes, fmt::join(values, ", "));
    }
    return fmt::format("{}{}<<<grid, block{}>>>({});", shapes, capture.kernel.name,
                       launch.shared_bytes > 0 ? fmt::format(", {}", launch.shared_bytes) : "",
                       fmt::join(values, ", "));
}

}  // namespace gridlens
