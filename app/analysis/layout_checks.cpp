#include "analysis/layout_checks.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ptx/names.hpp"

namespace gridlens::analysis {

void Padding::check_rows(const MemoryAccess& access) {
    const Allocation& buffer = job().allocations[access.allocation];
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        if (access.offsets[lane] % buffer.pitch < buffer.row_bytes) return;
        log({FindingKind::pitch_padding, access.step.line}, [&] {
            const bool given_pitch = std::ranges::any_of(job().kernel.arguments, [&](const Argument& argument) {
                const std::uint64_t value = parse_number<std::uint32_t>(argument.value).value_or(0);
                return value == buffer.pitch || buffer.layout.offset_of(value) == buffer.pitch;
            });
            const Place place = places_.of(access, lane);
            return places_.finding(
                FindingKind::pitch_padding, access.step.line, thread_of(access.step.warp, lane), place,
                fmt::format(
                    "uses {}, which is padding: its rows have {}, and cudaMallocPitch put them {} bytes apart. {}",
                    place.words, counted(buffer.row_bytes, "byte"), with_commas(buffer.pitch),
                    given_pitch ? "Step from row to row by the pitch, which is in bytes, and keep x below the width."
                                : "Give the kernel the pitch, and step from row to row by that, not by the width."));
        });
    });
}

SharedAliases::SharedAliases(const Job& job, const Places& places)
    : Check(job),
      places_(places),
      several_(std::ranges::count(emulator::shared_layout(job).variables, true, &emulator::SharedVariable::is_dynamic) >
               1) {}

void SharedAliases::follow(const MemoryAccess& access) {
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        const std::span bytes(&bytes_[access.offsets[lane]], access.size);
        const auto lost = std::ranges::find(bytes, access.variable, &Writers::overwritten);
        if (access.kind != Fault::Access::store && lost != bytes.end()) {
            log({FindingKind::aliased_shared, access.step.line}, [&] {
                const Place place = places_.of(access, lane);
                const std::string own = ptx::source_name(access.variable->name),
                                  other = ptx::source_name(lost->last->name);
                return places_.finding(
                    FindingKind::aliased_shared, access.step.line, thread_of(access.step.warp, lane), place,
                    fmt::format("reads from {0} what a write to {1} has replaced. All extern __shared__ arrays start "
                                "at the same address: declare one, let {1} point past the part that {0} needs, and "
                                "give the launch room for both.",
                                own, other));
            });
        }
        if (access.kind == Fault::Access::load) return;
        for (Writers& writers : bytes) {
            if (writers.last != access.variable) writers = {access.variable, writers.last};
        }
    });
}

void DefaultLimits::recursed(const WarpStep& step, std::uint32_t stack_bytes) {
    if (job().of_program || stack_bytes <= default_stack_bytes) return;
    log({FindingKind::over_default, step.line}, [&] {
        const ThreadNumber thread = first_of(step.warp, step.active);
        Finding finding = finding_at(FindingKind::over_default, step.line, job().launch, thread);
        finding.message = fmt::format(
            "{} recurses past the {} bytes of stack that a thread gets by default. A program that makes this launch "
            "must first ask for more, with cudaDeviceSetLimit(cudaLimitStackSize, bytes).",
            thread_words(job().launch, thread, true), with_commas(default_stack_bytes));
        return finding;
    });
}

void DefaultLimits::report(Analysis& analysis) {
    Check::report(analysis);
    const std::uint32_t dynamic = job().launch.shared_bytes, shared = dynamic + job().kernel.resources.shared_bytes;
    if (job().of_program || dynamic == 0 || shared <= default_shared_limit) return;
    analysis.findings.push_back(
        {.kind = FindingKind::over_default,
         .line = job().entry().line,
         .message = fmt::format(
             "A block takes {} bytes of shared memory, past the {} that it gets by default. A program that makes this "
             "launch must first call cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, {}).",
             with_commas(shared), with_commas(default_shared_limit), dynamic)});
}

}  // namespace gridlens::analysis
