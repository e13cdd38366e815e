#include "binding/arguments.hpp"

#include <functional>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "fuzz/targets.hpp"
#include "ptx/parse.hpp"
#include "support/kernels.hpp"

namespace gridlens::fuzz {
namespace {

std::shared_ptr<const CompiledSource> compiled(bool with_names) {
    CompiledSource source{.ptx = test::ptx_of(read_file(test::test_file("fuzz/arguments.cu")), with_names)};
    source.module = std::make_shared<const ptx::Module>(ptx::parse(source.ptx));
    source.signatures = ptx::Signatures(source.ptx);
    return std::make_shared<const CompiledSource>(std::move(source));
}

/// What the window shows as a value must be one that it accepts, for the same data.
void check_values_read_back(const Job& job, const std::function<Job(const Setup&)>& bind) {
    Setup again{.source = "arguments.cu",
                .grid = job.launch.grid,
                .block = job.launch.block,
                .shared_bytes = job.launch.shared_bytes};
    for (const Argument& argument : job.kernel.arguments) {
        if (!argument.is_variable) again.arguments[argument.name] = argument.value;
    }
    try {
        require(bind(again).parameters == job.parameters);
    } catch (const Error&) {
        broken_invariant();
    }
}

}  // namespace

void arguments(std::string_view input) {
    static const auto named = compiled(true), bare = compiled(false);
    static const Device device = device_preset(default_preset);
    if (input.find('/') != std::string_view::npos) throw Error("files have targets of their own");

    const auto lines = split(input, "\n");
    const auto& source = lines[0].starts_with("bare ") ? bare : named;
    const ptx::Function* entry = source->module->find(split(lines[0], " ").back());
    if (!entry || !entry->is_entry) throw Error("there is no such kernel");
    Setup setup{.source = "arguments.cu"};
    for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::string key(line.substr(0, line.find('='))), value(line.substr(line.find('=') + 1));
        if (key == "grid" || key == "block") {
            (key == "grid" ? setup.grid : setup.block) = parse_dim3(value, key);
        } else if (!key.empty()) {
            setup.arguments[key] = value;
        }
    }

    BufferStore store;
    const ChosenKernel kernel{source, entry, {32, 0}, ptx::usage_of(*source->module, *entry)};
    const auto bind = [&](const Setup& of) { return bind_arguments(kernel, of, device, store).job; };
    const Job job = bind(setup);
    for (const Allocation& each : job.allocations)
        require(each.layout.elements() > 0 && each.contents.size() == each.layout.bytes());
    check_values_read_back(job, bind);
}

}  // namespace gridlens::fuzz
