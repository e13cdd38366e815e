#include "runtime/launch_job.hpp"

#include "engine/kernel_call.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gridlens::runtime {
namespace {

bool may_reach_heap(const RegisteredKernel& kernel, const Job& job, const DeviceHeap& heap) {
    return kernel.uses_heap || kernel.loads_pointers ||
           std::ranges::any_of(kernel.parameters, [&](const ptx::Parameter& parameter) {
               const Word pointer = parameter.is_pointer ? load_as<Word>(&job.parameters[parameter.offset]) : 0;
               return heap.is_on_gpu ? pointer != 0 && !job.allocation_near(pointer)
                                     : pointer - address_space::heap <= UINT32_MAX;
           });
}

class JobMaker {
public:
    JobMaker(Session& session, const RegisteredKernel& kernel)
        : session_(session), kernel_(kernel), source_(*session.plan.sources[kernel.module]) {}

    Job make(const Launch& launch, const std::vector<std::byte>& parameters) {
        job_ = {.module = source_.module,
                .kernel = call_of(source_, *kernel_.entry, kernel_.resources),
                .launch = launch,
                .parameters = parameters,
                .time_limit_s = session_.plan.time_limit_s,
                .of_program = true,
                .stack_bytes = session_.limits.stack_bytes,
                .is_patient = session_.plan.is_patient};
        for (const ptx::Parameter& parameter : kernel_.parameters) describe(parameter);
        add_pointed_at(job_.parameters);
        for (auto& [slot, region] : session_.memory.regions()) {
            if (!is_own_variable(region)) continue;
            const auto& variable =
                *std::ranges::find(source_.module->variables, region.allocation.symbol, &ptx::Variable::name);
            const auto type = region.allocation.internal ? std::nullopt : source_.signatures.variable(variable);
            add(region, region.allocation.name, type ? type->layout : region.allocation.layout);
        }
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
        for (std::size_t i = 0; kernel_.loads_pointers && i < job_.allocations.size(); ++i)
            add_pointed_at(job_.allocations[i].contents.all());
        if (may_reach_heap(kernel_, job_, session_.limits.heap)) job_.heap = session_.limits.heap;
        for (const auto& [handle, texture] : session_.textures) {
            if (job_.allocation_near(handle)) job_.kernel.textures.push_back(texture);
        }
        if (!job_.kernel.textures.empty()) bind_variables(job_);
        return std::move(job_);
    }

private:
    [[nodiscard]] bool is_own_variable(const Region& region) const {
        if (region.is_common)
            return std::ranges::count(source_.module->variables, region.allocation.symbol, &ptx::Variable::name) > 0;
        return region.kind == Region::Kind::variable && region.module == kernel_.module;
    }

    void describe(const ptx::Parameter& parameter) {
        std::byte* value = &job_.parameters[parameter.offset];
        if (parameter.is_pointer) store_as(value, session_.memory.on_device(load_as<Word>(value)));
        Argument argument{.name = parameter.name, .type = parameter.type, .is_buffer = parameter.is_pointer};
        if (!parameter.is_pointer) {
            for (std::uint64_t i = 0; i < parameter.layout.scalars(); ++i) {
                argument.value += (i > 0 ? "," : "") +
                                  scalar_text(parameter.layout.scalar, value + i * size_of(parameter.layout.scalar));
            }
        } else if (Region* region = session_.memory.near(load_as<Word>(value)); region && !region->freed_at) {
            const auto texture = session_.textures.find(load_as<Word>(value));
            add(*region, parameter.name,
                texture == session_.textures.end() ? parameter.layout : texture->second.layout);
            if (parameter.is_typed) {
                region->element_size = parameter.layout.offset_of(1);
                region->scalar = parameter.layout.scalar;
            }
        } else {
            argument.value = load_as<Word>(value) == 0 ? "null" : region ? "freed" : "host pointer";
        }
        job_.kernel.arguments.push_back(std::move(argument));
    }

    void add_pointed_at(std::span<const std::byte> bytes) {
        for (std::size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
            Region* region = session_.memory.near(load_as<Word>(&bytes[at]));
            if (region && !region->freed_at) add(*region, "buffer", {Scalar::u32});
        }
    }

    /// `type` is that of an element, or of all of a variable.
    void add(Region& region, const std::string& name, Layout type) {
        if (!added_.insert(&region).second) return;
        // What the host sets cannot be seen, only whether it has touched the memory at all; and reading it here does.
        if (region.on_host() && !region.allocation.unset.empty() &&
            session_.ask(stand_in::Reply::Kind::touched, region.host_address, region.bytes))
            region.allocation.unset.clear();
        if (region.on_host() && !session_.read(region.host_address, region.writable()))
            throw CallFailed(cudaErrorIllegalAddress);
        Allocation allocation = region.allocation;
        allocation.contents = region.snapshot();
        if (!is_own_variable(region)) allocation.symbol.clear();
        allocation.name = name;
        for (int n = 2; !names_.insert(allocation.name).second; ++n) allocation.name = fmt::format("{}_{}", name, n);

        if (region.array) type = region.array->layout;
        if (region.bytes % type.offset_of(1) != 0) type = {Scalar::u8};
        const Word element = type.offset_of(1);
        if (type.bytes() != region.bytes) type.extent = {static_cast<std::uint32_t>(region.bytes / element)};
        if (allocation.pitch > 0 && allocation.pitch % element == 0) {
            type.extent = {static_cast<std::uint32_t>(allocation.pitch / element),
                           static_cast<std::uint32_t>(region.bytes / allocation.pitch)};
        }
        allocation.layout = type;
        job_.allocations.push_back(std::move(allocation));
    }

    Session& session_;
    const RegisteredKernel& kernel_;
    const CompiledSource& source_;
    Job job_;
    std::set<const Region*> added_;
    std::set<std::string> names_;
};

}  // namespace

std::vector<std::byte> read_parameters(Session& session, const RegisteredKernel& kernel, Word arguments) {
    const auto offsets = ptx::parameter_offsets(*kernel.entry);
    std::vector<std::byte> parameters(offsets.back());
    for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
        const std::span place(&parameters[offsets[i]], kernel.entry->parameters[i].size());
        if (!session.read(session.get<Word>(arguments + 8 * i), place)) throw CallFailed(cudaErrorInvalidValue);
    }
    return parameters;
}

Job make_job(Session& session, const RegisteredKernel& kernel, const Launch& launch,
             const std::vector<std::byte>& parameters) {
    return JobMaker(session, kernel).make(launch, parameters);
}

void keep_results(Session& session, const RegisteredKernel& kernel, const Job& job, const Capture& capture) {
    session.limits.heap_used |= kernel.uses_heap;
    const bool knows_heap = capture.engine == EngineKind::emulator || capture.heap.is_on_gpu;
    if (knows_heap && may_reach_heap(kernel, job, session.limits.heap)) session.limits.heap = capture.heap;
    for (const CapturedBuffer& buffer : capture.buffers) {
        if (!buffer.changed()) continue;
        Region& region = *session.memory.near(buffer.address);
        if (!region.on_host()) {
            region.replace(buffer.after);
        } else if (!session.write(region.host_address, buffer.after.all())) {
            throw CallFailed(cudaErrorIllegalAddress);
        }
    }
}

}  // namespace gridlens::runtime
