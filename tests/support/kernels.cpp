#include "support/kernels.hpp"

#include <algorithm>

#include "core/system.hpp"
#include "engine/toolchain.hpp"
#include "ptx/names.hpp"
#include "ptx/parse.hpp"

namespace gridlens::test {

std::filesystem::path test_file(const std::string& relative) {
    const std::string chosen = environment_variable("GRIDLENS_TESTS");
    return std::filesystem::path(chosen.empty() ? GRIDLENS_TESTS : chosen) / relative;
}

std::string ptx_of(const std::string& source, bool as_written, const std::vector<std::string>& options) {
    return toolchain::compile({"/test.cu", source, 90, as_written, options}).ptx;
}

Value buffer(const std::string& name, const Layout& layout, std::span<const std::byte> contents) {
    Bytes bytes(layout.bytes());
    require(contents.size() <= bytes.size());
    std::ranges::copy(contents, bytes.data());
    const ValueRange range = value_range({layout, bytes.span()});
    return Allocation{.name = name, .layout = layout, .contents = Array<std::byte>(std::move(bytes)), .range = range};
}

Job make_job(const std::string& ptx, const Launch& launch, const std::vector<Value>& arguments,
             const std::string& kernel) {
    Job job{.module = std::make_shared<const ptx::Module>(ptx::parse(ptx)), .launch = launch};
    const auto entry = std::ranges::find_if(job.module->functions, [&](const ptx::Function& function) {
        return function.is_entry && function.name.find(kernel) != std::string::npos;
    });
    require(entry != job.module->functions.end() && entry->parameters.size() == arguments.size());
    job.kernel = {.name = ptx::source_name(entry->name), .entry = entry->name, .source_name = "test.cu", .ptx = ptx};
    job.kernel.resources = toolchain::resources_of(ptx, entry->name, 90).value();

    const auto offsets = ptx::parameter_offsets(*entry);
    job.parameters.resize(offsets.back());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (const auto* bytes = std::get_if<std::vector<std::byte>>(&arguments[i])) {
            require(bytes->size() == entry->parameters[i].size());
            std::ranges::copy(*bytes, &job.parameters[offsets[i]]);
        } else {
            job.allocations.push_back(std::get<Allocation>(arguments[i]));
            job.allocations.back().address = address_space::base_of(job.allocations.size() - 1);
            store_as(&job.parameters[offsets[i]], job.allocations.back().address);
        }
    }
    bind_variables(job);
    return job;
}

}  // namespace gridlens::test
