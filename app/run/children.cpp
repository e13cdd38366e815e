#include "run/children.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "analysis/footprint.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/child_queue.hpp"
#include "engine/kernel_call.hpp"
#include "engine/toolchain.hpp"
#include "engine/wording.hpp"
#include "ptx/driver_state.hpp"
#include "ptx/launch_bounds.hpp"
#include "ptx/names.hpp"
#include "ptx/versions.hpp"

namespace gridlens {
namespace {

struct Queued {
    QueuedLaunch launch;
    std::vector<std::byte> parameters;
};

class Family {
public:
    Family(const Job& job, const RunGrid& run, Progress& progress)
        : first_(job), next_(job), run_(run), progress_(progress) {
        for (const ptx::Function& function : job.module->functions) {
            if (function.is_entry)
                parameter_bytes_ = std::max(parameter_bytes_, round_up(ptx::parameter_offsets(function).back(), 16U));
        }
        next_.is_recorded = job.fits_a_capture();
    }

    Capture run() {
        std::vector<Queued> queued;
        whole_ = run_grid(0, queued);
        writers_.resize(whole_.buffers.size());
        take_results(whole_);
        run_queued(queued, first_.launch, 1, std::nullopt);
        if (whole_.children.empty()) return std::move(whole_);
        for (std::size_t i = 0; i < writers_.size(); ++i) {
            CapturedBuffer& buffer = whole_.buffers[i];
            if (writers_[i].size() == 0) continue;
            buffer.writers = Array<Writer>(std::move(writers_[i]));
            buffer.writes = count_writes(whole_.launch, buffer.layout, buffer.writers.all());
        }
        whole_.is_sound = false;
        whole_.remarks.push_back(
            fmt::format("Device code launched {}. They ran one by one after their parents had ended, which is one of "
                        "the orders that "
                        "CUDA allows. What they wrote is shown as the work of the thread that they stem from, and the "
                        "time is the first grid's alone.",
                        counted(whole_.child_grids(), "grid")));
        return std::move(whole_);
    }

private:
    static constexpr std::uint32_t most_depth = 24, most_listed = 10'000, most_queued = 1 << 20;

    /// Runs next_, again with more room if its queue overflows.
    Capture run_grid(std::uint32_t depth, std::vector<Queued>& queued) {
        Allocation& queue = *std::ranges::find(next_.allocations, ptx::child_queue, &Allocation::symbol);
        ChildQueue head{.capacity = 256,
                        .entry_bytes = static_cast<std::uint32_t>(sizeof(QueuedLaunch)) + parameter_bytes_};
        for (;;) {
            Bytes bytes(sizeof head + std::size_t{head.capacity} * head.entry_bytes);
            store_as(bytes.data(), head);
            queue.internal = false;  // So that the capture has it.
            queue.layout = {Scalar::u32, {static_cast<std::uint32_t>(bytes.size() / 4)}};
            queue.contents = Array<std::byte>(std::move(bytes));
            Capture capture = run_(next_, depth);
            const auto buffer = std::ranges::find(capture.buffers, queue.address, &CapturedBuffer::address);
            const Array<std::byte> left = buffer->after;
            capture.buffers.erase(buffer);
            const std::uint32_t asked = load_as<ChildQueue>(left.all().data()).asked;
            if (asked > most_queued)
                throw Error(fmt::format("{} launches {}, which is past gridlens's limit of 2^20 for one grid",
                                        next_.kernel.name, counted(asked, "grid")));
            if (asked > std::exchange(head.capacity, asked + asked / 8)) continue;
            for (std::size_t i = 0; i < asked; ++i) {
                const std::byte* entry = &left.all()[sizeof head + i * head.entry_bytes];
                queued.push_back(
                    {load_as<QueuedLaunch>(entry), {entry + sizeof(QueuedLaunch), entry + head.entry_bytes}});
            }
            // A block's launches into its default stream keep their order; tail launches follow all the others.
            std::ranges::stable_sort(queued, {}, [&](const Queued& each) {
                return std::pair(each.launch.stream == QueuedLaunch::tail_stream,
                                 next_.launch.block_of({each.launch.thread}));
            });
            return capture;
        }
    }

    void run_queued(const std::vector<Queued>& queued, const Launch& parent, std::uint32_t depth,
                    std::optional<ThreadNumber> ancestor) {
        for (const auto& [asked, parameters] : queued) {
            if (stopped_) return;
            progress_.throw_if_cancelled();
            const ThreadNumber thread{std::min(asked.thread, parent.threads() - 1)};
            ChildGrid child{.launch = {asked.grid, asked.block, asked.shared_bytes},
                            .depth = depth,
                            .block = parent.block_idx(thread),
                            .thread = parent.thread_idx(thread),
                            .ancestor = ancestor.value_or(thread),
                            .is_tail = asked.stream == QueuedLaunch::tail_stream};
            std::vector<Queued> its_own;
            if (prepare(child, asked.function, parameters) && !is_endless(child)) add(child, run_grid(depth, its_own));
            if (whole_.children.size() < most_listed) {
                whole_.children.push_back(child);
            } else {
                ++whole_.children_left_out;
            }
            run_queued(its_own, child.launch, depth + 1, child.ancestor);
        }
    }

    /// Makes next_ the child's job. False if no device would start it.
    bool prepare(ChildGrid& child, std::uint64_t function, const std::vector<std::byte>& parameters) try {
        const std::vector<ptx::Function>& functions = first_.module->functions;
        const std::uint64_t first = address_space::function_address(0),
                            index = (function - first) / (address_space::function_address(1) - first);
        if (index >= functions.size() || !functions[index].is_entry || !functions[index].has_body)
            throw Error("it is no kernel of this file");
        const ptx::Function& entry = functions[index];
        next_.kernel.name = child.kernel = ptx::source_name(entry.name);
        next_.kernel.entry = entry.name;
        next_.kernel.resources = resources_for(entry);
        next_.kernel.arguments.clear();
        next_.kernel.fitted_to.clear();
        child.launch.cluster = ptx::required_cluster(entry).value_or(Dim3{});
        next_.launch = child.launch;
        next_.parameters.assign(parameters.begin(), parameters.begin() + ptx::parameter_offsets(entry).back());
        check_launch(child.launch, whole_.device);
        ptx::check_launch_bounds(entry, child.launch.block);
        admit(next_, whole_.device);
        return true;
    } catch (const Error& error) {
        child.refusal = error.what();
        const std::string remark =
            fmt::format("A launch of {} from device code did not start: {}.", child.kernel, child.refusal);
        if (refused_.insert(child.kernel).second) whole_.remarks.push_back(remark);
        return false;
    }

    const KernelResources& resources_for(const ptx::Function& entry) {
        if (!resources_.contains(entry.name)) {
            const CompiledSource source{.architecture = ptx::architecture_for(whole_.device),
                                        .ptx = first_.kernel.ptx,
                                        .module = first_.module};
            resources_[entry.name] = resources_of(source, entry, progress_.stop_token());
        }
        return resources_.at(entry.name);
    }

    bool is_endless(ChildGrid& child) {
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started_;
        if (child.depth <= most_depth && taken.count() <= first_.time_limit_s) return false;
        child.refusal = child.depth > most_depth
                            ? fmt::format("it lies over {} launches deep", most_depth)
                            : fmt::format("the time limit of {} s had passed", first_.time_limit_s);
        Finding finding = finding_at(FindingKind::timeout, first_.entry().line, first_.launch, child.ancestor);
        finding.message = fmt::format(
            "{} leads to a launch of {} that was not started, since {}. Look for a recursion that "
            "never ends; if there are only many grids, raise the time limit.",
            thread_words(first_.launch, child.ancestor, true), child.kernel, child.refusal);
        whole_.faults.push_back(std::move(finding));
        return stopped_ = true;
    }

    /// What a grid has written is what the next one starts from.
    void take_results(const Capture& capture) {
        for (const CapturedBuffer& buffer : capture.buffers) {
            if (!buffer.changed()) continue;
            Allocation& allocation = *std::ranges::find(next_.allocations, buffer.address, &Allocation::address);
            allocation.contents = buffer.after;
            allocation.range = buffer.range_after;
            if (!allocation.unset.empty())
                allocation.unset = without(allocation.unset, analysis::written_bytes(buffer));
        }
        next_.heap = capture.heap;
        stopped_ = capture.timed_out();
    }

    void add(ChildGrid& child, const Capture& capture) {
        take_results(capture);
        child.duration_ns = capture.counts.duration_ns;
        whole_.heap = capture.heap;
        whole_.all_writers_known &= capture.all_writers_known;
        if (whole_.printf_text.size() < limits::printf_bytes) whole_.printf_text += capture.printf_text;
        for (std::size_t i = 0; i < capture.buffers.size(); ++i) add_writes(child, capture.buffers[i], i);
        for (const Finding& fault : capture.faults) add_fault(child, fault);
    }

    void add_writes(ChildGrid& child, const CapturedBuffer& part, std::size_t index) {
        CapturedBuffer& buffer = whole_.buffers[index];
        if (!part.changed()) return;
        buffer.after = part.after;
        buffer.range_after = part.range_after;
        child.written += part.writes.written;
        if (part.writes.written == 0) return;
        if (writers_[index].size() == 0)
            writers_[index] = buffer.writers.empty() ? Bytes(part.writers.size() * sizeof(Writer))
                                                     : Bytes(std::as_bytes(buffer.writers.all()));
        std::ranges::transform(
            part.writers.all(), writers_[index].span<Writer>(), writers_[index].span<Writer>().begin(),
            [&](Writer now, Writer before) {
                return now.written() ? Writer{(now.bits & ~Writer::thread_mask) | (child.ancestor.value + 1)} : before;
            });
    }

    void add_fault(const ChildGrid& child, Finding fault) {
        const auto same = std::ranges::find_if(
            whole_.faults, [&](const Finding& old) { return old.kind == fault.kind && old.line == fault.line; });
        if (same != whole_.faults.end()) {
            same->count += fault.count;
            return;
        }
        fault.block = first_.launch.block_idx(child.ancestor);
        fault.thread = first_.launch.thread_idx(child.ancestor);
        fault.accesses.clear();
        fault.message += fmt::format(" This is in {}{}, which stems from {}.", child.kernel, launch_words(child.launch),
                                     thread_words(first_.launch, child.ancestor));
        whole_.faults.push_back(std::move(fault));
    }

    const Job& first_;
    Job next_;
    const RunGrid& run_;
    Progress& progress_;
    std::uint32_t parameter_bytes_ = 0;
    Capture whole_;
    std::vector<Bytes> writers_;  ///< By buffer, once a child has written it.
    std::map<std::string, KernelResources> resources_;
    std::set<std::string> refused_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    bool stopped_ = false;
};

}  // namespace

Capture run_with_children(const Job& job, const RunGrid& run, Progress& progress) {
    return job.allocation_of(ptx::child_queue) ? Family(job, run, progress).run() : run(job, 0);
}

}  // namespace gridlens
