#include "run/revival.hpp"

#include <fmt/format.h>

#include "binding/given_values.hpp"
#include "binding/variables.hpp"
#include "ptx/names.hpp"
#include "run/example_code.hpp"

namespace gridlens {
namespace {

/// For a capture that has them only as text.
std::vector<std::byte> parameters_from_text(const Capture& capture, const CompiledSource& source,
                                            const ptx::Function& entry) {
    std::vector<Argument> arguments = capture.kernel.arguments;
    std::erase_if(arguments, [](const Argument& argument) { return argument.is_variable; });
    std::vector<ptx::Parameter> parameters = source.signatures.parameters(*source.module, entry);
    if (parameters.size() != arguments.size())
        throw Error(
            "this capture does not say how its kernel's struct is laid out; open the kernel, and save it again");
    std::vector<std::byte> bytes(ptx::parameter_offsets(entry).back());
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        ptx::Parameter& parameter = parameters[i];
        const Argument& argument = arguments[i];
        const CapturedBuffer* buffer = capture.find_buffer(argument.name);
        if (argument.is_buffer && (buffer ? bytes.size() - parameter.offset < 8 : !Value(argument.value).is_null()))
            throw Error(fmt::format("this capture does not say where {} pointed; open the kernel, and save it again",
                                    argument.name));
        if (argument.is_buffer && buffer) store_as(&bytes[parameter.offset], buffer->address);
        if (argument.is_buffer) continue;
        // PTX gives a parameter's width, but not always its kind.
        const char kind = argument.is_real() || is_real(parameter.layout.scalar) ? 'f'
                          : argument.value.starts_with('-')                      ? 'i'
                                                                                 : 'u';
        if (!parameter.is_typed)
            parameter.layout.scalar = scalar_named(fmt::format("{}{}", kind, 8 * size_of(parameter.layout.scalar)))
                                          .value_or(parameter.layout.scalar);
        store_scalars(parameter, argument.value, &bytes[parameter.offset]);
    }
    return bytes;
}

}  // namespace

std::shared_ptr<const Job> revived_job(const Capture& capture, bool as_written) {
    if (!has_code(capture)) throw Error("a handout holds no code to run");
    CompiledSource source{.name = capture.kernel.source_name, .text = capture.kernel.source};
    if (capture.kernel.ptx_as_written) {
        source.ptx_as_written = *capture.kernel.ptx_as_written;
    } else {
        static_cast<void>(read_example_code(source));
    }
    source.ptx = capture.kernel.ptx;
    read_ptx(source);
    const ptx::Function* entry = source.module->find(capture.kernel.entry);
    if (!entry || !entry->is_entry || !entry->has_body)
        throw Error("this capture is damaged: its code lacks its kernel");

    Job job{
        .module = source.module, .kernel = capture.kernel, .launch = capture.launch, .parameters = capture.parameters};
    if (job.parameters.size() != ptx::parameter_offsets(*entry).back())
        job.parameters = parameters_from_text(capture, source, *entry);
    for (const CapturedBuffer& buffer : capture.buffers) {
        const auto slot = address_space::slot_of(buffer.address);
        if (!slot || address_space::base_of(*slot) != buffer.address || job.allocation_near(buffer.address))
            throw Error(fmt::format("this capture is damaged: {} has no address of its own", buffer.name));
        Allocation& allocation = job.allocations.emplace_back(buffer.name, buffer.address, buffer.layout, buffer.before,
                                                              buffer.range_before);
        const auto argument = std::ranges::find(capture.kernel.arguments, buffer.name, &Argument::name);
        if (argument != capture.kernel.arguments.end() && !argument->is_variable) continue;
        for (const ptx::Variable& variable : source.module->variables) {
            const bool named = ptx::source_name(variable.name) ==
                               buffer.name.substr(std::min(buffer.name.find_first_not_of(':'), buffer.name.size()));
            if (!named || variable.space == ptx::Space::shared || variable.size() != buffer.layout.bytes()) continue;
            allocation.symbol = variable.name;
            allocation.constant = variable.space == ptx::Space::constant;
        }
    }
    bind_variables(job);
    const auto written = as_written ? with_module(job, source.module_as_written) : nullptr;
    const bool fits = written && ptx::parameter_offsets(written->entry()).back() == job.parameters.size();
    return fits ? written : std::make_shared<const Job>(std::move(job));
}

}  // namespace gridlens
