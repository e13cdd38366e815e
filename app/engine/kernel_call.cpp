#include "engine/kernel_call.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "ptx/estimate.hpp"
#include "ptx/names.hpp"

namespace gridlens {

KernelResources resources_of(const CompiledSource& source, const ptx::Function& entry, const std::stop_token& stop) {
    if (const auto shipped = source.shipped_resources.find(entry.name); shipped != source.shipped_resources.end())
        return shipped->second;
    const std::string_view target = source.module->target;
    const int oldest = parse_number<int>(target.substr(target.find('_') + 1)).value_or(0);
    const auto counted =
        toolchain::resources_of(source.ptx, entry.name, std::max(source.architecture, oldest), 0, stop);
    return counted ? *counted : ptx::estimate_resources(*source.module, entry);
}

KernelCall call_of(const CompiledSource& source, const ptx::Function& entry, KernelResources resources) {
    return {.name = ptx::source_name(entry.name),
            .entry = entry.name,
            .source_name = source.name,
            .source = source.text,
            .ptx = source.ptx,
            .resources = resources};
}

}  // namespace gridlens
