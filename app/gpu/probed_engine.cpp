#include "gpu/probed_engine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "gpu/recall.hpp"
#include "gpu/results.hpp"

namespace gridlens::gpu {
namespace {

constexpr std::size_t kernels_kept = 32, builds_kept = 8;

/// The memory of one launch, and the Control that tells the probes where it is.
struct Tables {
    SharedMemory notes, warps, status, log;
    std::vector<SharedMemory> contents, cells;  ///< By allocation; no cells for one that cannot be written.
    std::unique_ptr<Control> control = std::make_unique<Control>();
    SharedMemory texture_handles;
    std::vector<std::shared_ptr<const std::uint64_t>> textures;
};

void lay_out_textures(Processor& processor, const Job& job, Tables& tables) {
    std::vector<TextureHandles> handles(1);
    for (const Texture& texture : job.kernel.textures) {
        if (texture.is_surface) continue;
        const SharedMemory& contents = tables.contents[job.allocation_near(texture.address) - job.allocations.data()];
        handles.resize(std::max<std::size_t>(handles.size(), texture.number() + 2));
        handles[texture.number()] = {texture.handle,
                                     *tables.textures.emplace_back(processor.texture(texture, contents))};
    }
    tables.texture_handles = processor.input(Array<std::byte>(Bytes(std::as_bytes(std::span(handles)))));
    tables.control->textures = tables.texture_handles->address();
    tables.control->last_texture = handles.size() - 1;
}

Tables lay_out(Processor& processor, const Job& job, const Plan& plan, std::size_t sites, bool prints) {
    Tables tables{.status = processor.zeros(sizeof(Status) + sites * sizeof(FaultRecord))};
    Control& control = *tables.control;
    if (job.is_recorded) {
        tables.notes = processor.uninitialized(job.launch.threads() * sizeof(ThreadNote));
        tables.warps = processor.uninitialized(job.launch.warps() * sizeof(WarpRecord));
        control.threads = tables.notes->address();
        control.warps = tables.warps->address();
    }
    control.status = tables.status->address();
    control.threads_per_block = job.launch.threads_per_block();
    control.warps_per_block = job.launch.warps_per_block();
    if (prints) {
        tables.log = processor.uninitialized(LogEntry::capacity + sizeof(LogEntry) + LogEntry::largest);
        control.log = tables.log->address();
    }

    const auto slot_of = [](const Allocation& allocation) { return *address_space::slot_of(allocation.address); };
    for (std::size_t i = 0; i < job.allocations.size(); ++i) {
        const Allocation& allocation = job.allocations[i];
        const auto shift = plan.cell_shifts[i];
        const std::uint64_t size = allocation.layout.bytes();
        tables.contents.push_back(shift ? processor.copy(allocation.contents) : processor.input(allocation.contents));
        const auto cells = round_up<std::uint64_t>(size >> shift.value_or(0), std::max(plan.cell_columns[i], 1U));
        // Without records, a slot's cells only say that it may be written.
        tables.cells.push_back(!shift            ? nullptr
                               : job.is_recorded ? processor.zeros(cells * sizeof(Cell))
                                                 : tables.status);
        control.slots.at(slot_of(allocation)) = {tables.contents[i]->address(), shift ? tables.cells[i]->address() : 0,
                                                 size, shift.value_or(0), read_flags_of(allocation)};
        control.slot_count = std::max<std::uint64_t>(control.slot_count, slot_of(allocation) + 1);
    }
    for (std::size_t i = 0; i < plan.bound_allocations.size(); ++i) {
        const Allocation& allocation = job.allocations[plan.bound_allocations[i]];
        const Slot& slot = control.slots[slot_of(allocation)];
        Binding& binding = control.bindings[i];
        binding = {.memory = slot.memory,
                   .cells = slot.cells,
                   .high_word = static_cast<std::uint32_t>(allocation.address >> 32)};
        for (std::size_t shift = 0; shift < binding.counts.size(); ++shift) binding.counts[shift] = slot.size >> shift;
        if (const std::uint32_t columns = plan.cell_columns[plan.bound_allocations[i]])
            binding.order = CellOrder::by_columns(columns, slot.size >> slot.cell_shift);
    }
    return tables;
}

/// A buffer that turns out unwritten keeps its `before` as its `after`, and its copy goes back to the pool.
void collect_buffers(Processor& processor, const Job& job, const Plan& plan, const Tables& tables, bool all_marked,
                     Capture& capture) {
    auto next = capture.buffers.begin();
    for (std::size_t i = 0; i < job.allocations.size(); ++i) {
        if (job.allocations[i].internal) continue;
        CapturedBuffer& buffer = *next++;
        if (!tables.cells[i]) continue;
        if (!job.is_recorded) {
            buffer.after = Array<std::byte>(tables.contents[i]);
            continue;
        }
        const std::uint32_t shift = *plan.cell_shifts[i], columns = plan.cell_columns[i];
        const SharedMemory cells =
            columns == 0 ? tables.cells[i]
                         : processor.cells_by_rows(*tables.cells[i], columns, buffer.layout.bytes() >> shift);
        processor.find_writers(job.launch, cells, shift, buffer);
        if (buffer.writes.written == 0) buffer.writers = {};
        if (buffer.writes.written == 0 && all_marked) continue;
        buffer.after = Array<std::byte>(tables.contents[i]);
        buffer.range_after = processor.range_of(buffer.layout, *tables.contents[i]);
    }
}

void add_remarks(const Survey& survey, Capture& capture) {
    if (capture.run_blocks_per_sm < capture.occupancy.blocks_per_sm) {
        capture.remarks.push_back(fmt::format(
            "The probes need more registers than the kernel alone, so in this run an SM held at most {}, not {}.",
            counted(capture.run_blocks_per_sm, "block"), capture.occupancy.blocks_per_sm));
    }
    if (!survey.unguardable.empty()) {
        capture.remarks.push_back(fmt::format(
            "The kernel {}, which the guards cannot follow.{}{}", survey.unguardable,
            survey.has_foreign_memory ? " Its accesses outside the buffers are neither checked nor recorded." : "",
            survey.has_unknown_access ? " Some writers may be missing." : ""));
    }
}

}  // namespace

Capture ProbedEngine::run(const Job& job, Progress& progress) {
    Kernel& kernel = kernel_for(job);
    if (!job.heap.pieces.empty())
        throw Unguardable(fmt::format("{} may use what an earlier kernel got from malloc", job.kernel.name), "kernel");
    if (kernel.survey.unguardable.empty()) {
        if (auto capture = attempt(kernel, job, Guards::quick, progress)) return std::move(*capture);
    }
    return *attempt(kernel, job, Guards::exact, progress);
}

ProbedEngine::Kernel& ProbedEngine::kernel_for(const Job& job) {
    const auto matches = [&](const Kernel& known) {
        return known.module == job.module && known.entry == job.kernel.entry && known.heap_in_use == job.heap.is_on_gpu;
    };
    Kernel& kernel = recall(kernels_, kernels_kept, matches, [&] { kernels_.emplace_front(job); });
    if (!kernel.survey.unguardable.empty() && risk_ == Risk::refuse) {
        throw Unguardable(
            fmt::format("{} {}, which the GPU's guards cannot follow", job.kernel.name, kernel.survey.unguardable),
            "kernel");
    }
    return kernel;
}

ProbedEngine::Build& ProbedEngine::build_for(Kernel& kernel, const Variant& variant, const Job& job,
                                             Progress& progress) {
    const auto matches = [&](const Build& known) { return known.variant == variant; };
    return recall(kernel.builds, builds_kept, matches, [&] {
        progress.begin("Adding probes");
        ProbedCode code = insert_probes(kernel.survey, variant);
        kernel.builds.push_front(
            {variant, std::move(code.sites), processor_->load(code.ptx, job, kernel.survey.recursive)});
    });
}

std::optional<Capture> ProbedEngine::attempt(Kernel& kernel, const Job& job, Guards guards, Progress& progress) {
    const Survey& survey = kernel.survey;
    const Plan plan = plan_probes(survey, job, guards);
    const Build& build = build_for(kernel, plan.variant, job, progress);
    progress.throw_if_cancelled();
    progress.begin("Running");
    Tables tables = lay_out(*processor_, job, plan, build.sites.size(), survey.prints);
    if (survey.samples_textures) lay_out_textures(*processor_, job, tables);
    const double took_ns = build.program->run(job, *tables.control, progress);

    const Status status = Array<Status>(tables.status).at(0);
    std::vector<Fault> faults;
    if (status.faulted != 0) faults = read_faults(*tables.status, build.sites, job);
    const bool timed_out =
        status.deadline_ns != 0 && std::ranges::count(faults, FindingKind::timeout, &Fault::kind) > 0;
    if (status.missed != 0 && !timed_out) return std::nullopt;

    Capture capture = begin_capture(job, EngineKind::gpu, device());
    capture.is_sound = status.faulted == 0 && status.mended == 0 && survey.unguardable.empty();
    capture.all_writers_known &= !survey.has_unknown_access;
    capture.faults = describe_faults(std::move(faults), job);
    if (tables.log) read_log(*tables.log, status, job, capture);
    if (!job.is_recorded) {
        capture.counts.duration_ns = static_cast<std::uint64_t>(took_ns);
        collect_buffers(*processor_, job, plan, tables, false, capture);
        return capture;
    }

    const bool may_repeat = capture.is_sound && kernel.is_repeatable && job.kernel.textures.empty() &&
                            plan.variant.bound.size() == survey.pointers.size() && guards == Guards::quick;
    const std::optional<LightRun> light = may_repeat ? processor_->run_lightly(job, plan, progress) : std::nullopt;
    const SharedMemory& warps = light ? light->warps : tables.warps;
    capture.light_probes = light.has_value();
    capture.run_blocks_per_sm =
        std::min(capture.run_blocks_per_sm, light ? light->blocks_per_sm : build.program->blocks_per_sm(job.launch));
    const SharedMemory threads = processor_->uninitialized(job.launch.threads() * sizeof(ThreadRecord));
    capture.threads = Array<ThreadRecord>(threads);
    capture.warps = Array<WarpRecord>(warps);
    LaunchSummary summary =
        processor_->summarize(job.launch, *tables.notes, light ? light->places.get() : nullptr, *warps, *threads);
    capture.counts = std::move(summary.counts);
    capture.blocks = std::move(summary.blocks);
    collect_buffers(*processor_, job, plan, tables, !survey.has_unknown_access, capture);
    add_remarks(survey, capture);
    return capture;
}

}  // namespace gridlens::gpu
