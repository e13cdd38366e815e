#include "engine/fault.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ptx/names.hpp"
#include "ptx/usage.hpp"

namespace gridlens {
namespace {

std::string_view verb(Fault::Access access) {
    return access == Fault::Access::load ? "read" : access == Fault::Access::store ? "wrote" : "updated";
}

std::int64_t floor_div(std::int64_t value, std::int64_t step) { return value / step - (value % step < 0); }

/// Fills in the buffer and element, and returns the words for where the access went.
std::string locate_global(const Fault& fault, const Job& job, Finding& finding) {
    const Allocation* near = job.allocation_near(fault.address);
    if (!near) {
        finding.address = fault.address;
        if (fault.address < 1U << 20) return "through a null pointer";
        return fmt::format("address {:#x}, which is in no buffer on the device", fault.address);
    }
    const Layout& layout = near->layout;
    const auto offset = static_cast<std::int64_t>(fault.address - near->address);
    const bool inside = offset >= 0 && static_cast<std::uint64_t>(offset) < layout.bytes();
    finding.buffer = near->name;
    finding.element = inside ? static_cast<std::int64_t>(layout.element_at(offset))
                             : floor_div(offset, size_of(layout.scalar) * (layout.planar ? 1 : layout.channels));
    if (fault.kind == FindingKind::misaligned || inside) {
        return fmt::format("{} bytes at byte {} of {}, which has {}", fault.size, offset, near->name,
                           counted(layout.bytes(), "byte"));
    }
    return fmt::format("element {} of {}, {} of its {}", *finding.element, near->name,
                       offset < 0 ? "before the first" : "past the last", with_commas(layout.elements()));
}

std::string locate_on_chip(const Fault& fault, Finding& finding) {
    const bool shared = fault.space == ptx::Space::shared;
    const auto offset = static_cast<std::int64_t>(fault.address);
    std::string name = shared ? "the block's shared memory" : "the thread's local arrays";
    finding.element = floor_div(offset, std::max(fault.size, 1U));
    if (shared && !fault.variable.empty()) {
        finding.buffer = ptx::source_name(fault.variable);
        name = fmt::format("the shared array {}", finding.buffer);
    }
    return fmt::format("{} bytes at byte {} of {} ({})", fault.size, offset, name,
                       counted(fault.variable_size, "byte"));
}

std::string describe_access(const Fault& fault, const Job& job, Finding& finding) {
    const bool on_chip = fault.space == ptx::Space::shared || fault.space == ptx::Space::local;
    const std::string place = on_chip ? locate_on_chip(fault, finding) : locate_global(fault, job, finding);
    std::string advice = "Check the index, and guard the access so that threads past the edge skip it.";
    if (fault.kind == FindingKind::misaligned) {
        advice = fmt::format(
            "An access of {0} bytes must start at a multiple of {0}: check the pointer cast and its offset.",
            fault.size);
    } else if (fault.space == ptx::Space::shared) {
        advice =
            "Check that the array is as large as the block needs; an extern __shared__ array gets its size from the "
            "launch.";
    } else if (finding.buffer.empty() && !on_chip) {
        advice = "Check the index, and that the pointer was allocated on the device.";
    }
    return fmt::format("{} {}. {}", verb(fault.access), place, advice);
}

std::string describe_lack(const Fault& fault, const Job& job) {
    if (fault.lack == Fault::Lack::texture)
        return "reads a texture object that does not exist. Make it with cudaCreateTextureObject, check what that "
               "returns, and destroy it only after the launch.";
    const std::string what = fmt::format("{} the shared memory of the block of rank {}", verb(fault.access),
                                         static_cast<std::int32_t>(fault.address));
    if (fault.lack == Fault::Lack::block)
        return fmt::format(
            "{}, but its cluster has {}. Check the rank that map_shared_rank is given, and the size of "
            "the cluster.",
            what, counted(job.launch.blocks_per_cluster(), "block"));
    return what +
           ", which has exited and given that up. End the kernel with cluster.sync(), so that no block leaves "
           "while another may still use its memory.";
}

Finding describe(const Fault& fault, const Job& job) {
    Finding finding = finding_at(fault.kind, fault.line, job.launch, fault.thread);
    finding.count = fault.count;
    name_headers(finding, *job.module);
    std::string what;
    if (fault.deadlock) {
        what =
            "waits for threads that are waiting elsewhere, so its block can never finish. Every thread that a barrier "
            "or a _sync mask names must reach it.";
    } else if (fault.lack != Fault::Lack::nothing) {
        what = describe_lack(fault, job);
    } else if (fault.space == ptx::Space::local && fault.size == 0) {
        what = job.stack_bytes == 0 ? "ran out of stack. Look for a recursion that never ends."
                                    : fmt::format(
                                          "ran out of its stack of {}. If the recursion does end, ask for more before "
                                          "the launch, with cudaDeviceSetLimit(cudaLimitStackSize, bytes).",
                                          counted(job.stack_bytes, "byte"));
    } else if (fault.kind == FindingKind::timeout) {
        what = fmt::format(
            "was still running at the time limit of {} s, so the launch was stopped. Look for a loop whose "
            "condition never changes, or a wait that nothing ends; if the kernel is only slow, raise the "
            "time limit.",
            job.time_limit_s);
    } else if (fault.kind != FindingKind::assertion) {
        what = describe_access(fault, job, finding);
    } else if (fault.condition.empty() && !job.launch.cooperative &&
               ptx::usage_of(*job.module, job.entry()).waits_for_grid()) {
        what =
            "reached a trap, as grid.sync() does in a launch that is not cooperative. Launch this kernel with "
            "cudaLaunchCooperativeKernel, not with <<< >>>.";
    } else if (fault.condition.empty()) {
        what = "reached a trap, which on a GPU ends the launch. Check the condition that leads there.";
    } else {
        what = fmt::format("failed the assertion `{}`. Check the values that this thread was given.", fault.condition);
    }
    finding.message = fmt::format("{} {}", thread_words(job.launch, fault.thread, true), what);
    return finding;
}

}  // namespace

std::vector<Finding> describe_faults(std::vector<Fault> faults, const Job& job) {
    const auto key = [](const Fault& fault) {
        return std::pair(fault.kind == FindingKind::timeout ? INT32_MAX : fault.line, fault.kind);
    };
    std::ranges::stable_sort(faults, {}, [&](const Fault& fault) { return std::tuple(key(fault), fault.thread); });
    std::vector<Finding> findings;
    for (std::size_t i = 0; i < faults.size(); ++i) {
        if (i > 0 && key(faults[i]) == key(faults[i - 1])) {
            findings.back().count += faults[i].count;
        } else {
            findings.push_back(describe(faults[i], job));
        }
    }
    return findings;
}

}  // namespace gridlens
