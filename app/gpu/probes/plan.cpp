#include "gpu/probes/plan.hpp"

#include <algorithm>
#include <bit>

#include "gpu/probes/cells.hpp"
#include "gpu/probes/store_strides.hpp"

namespace gridlens::gpu {
namespace {

/// The allocation that the parameter points into in this job, or that is the variable.
const Allocation* allocation_of(const ptx::Origin& origin, const Survey& survey, const Job& job) {
    if (origin.variable->space != ptx::Space::param) {
        const auto found = std::ranges::find(job.allocations, origin.variable->name, &Allocation::symbol);
        return found == job.allocations.end() ? nullptr : &*found;
    }
    const ptx::Function& entry = survey.module.functions.front();
    const std::uint64_t at = ptx::parameter_offsets(entry)[origin.variable - entry.parameters.data()] + origin.offset;
    if (at >= job.parameters.size() || job.parameters.size() - at < sizeof(std::uint64_t)) return nullptr;
    return job.allocation_near(load_as<std::uint64_t>(job.parameters.data() + at));
}

/// Cells go by columns where all stores to an allocation have one stride, which takes each lane to another sector.
void choose_cell_columns(const Survey& survey, const Job& job, Plan& plan) {
    constexpr std::uint32_t in_sector = 32 / sizeof(Cell);
    if (job.launch.block.x < in_sector) return;
    std::map<std::size_t, std::int64_t> strides;
    for (const StoreStride& store : store_strides(survey, job.parameters)) {
        const auto bound = std::ranges::find(plan.variant.bound, store.origin, &BoundPointer::origin);
        if (bound == plan.variant.bound.end()) continue;
        const std::size_t index = plan.bound_allocations[bound - plan.variant.bound.begin()];
        std::int64_t& stride = strides.try_emplace(index, store.bytes.value_or(0)).first->second;
        if (stride != store.bytes) stride = 0;
    }
    for (const auto [index, stride] : strides) {
        const std::uint32_t shift = plan.cell_shifts[index].value_or(0);
        const auto columns = stride >> shift,
                   cells = static_cast<std::int64_t>(job.allocations[index].layout.bytes() >> shift);
        if (columns >= in_sector && cells / columns >= in_sector && cells <= CellOrder::most_cells)
            plan.cell_columns[index] = static_cast<std::uint32_t>(columns);
    }
}

}  // namespace

std::uint32_t read_flags_of(const Allocation& allocation) {
    return allocation.internal || allocation.constant ? 0 : ThreadRecord::working_bit;
}

Plan plan_probes(const Survey& survey, const Job& job, Guards guards) {
    Plan plan{.variant = {.guards = guards, .records = job.is_recorded, .grid_counter = job.grid_counter()}};
    if (survey.recursive && job.stack_bytes > 0) {
        plan.variant.frames = job.kernel.resources.frames;
        std::uint32_t once_each = 0;  // The driver makes room for that much in any case.
        for (const auto& [name, bytes] : plan.variant.frames) once_each += bytes;
        plan.variant.stack_bytes = std::max(job.stack_bytes, once_each);
    }
    std::vector<std::uint32_t> smallest_store(job.allocations.size(), PointerUse::no_store);
    std::uint32_t smallest_anywhere = survey.has_unknown_access ? PointerUse::no_store - 1 : PointerUse::no_store;
    for (const PointerUse& use : survey.pointers) {
        const Allocation* target =
            guards == Guards::quick && use.origin ? allocation_of(*use.origin, survey, job) : nullptr;
        if (!target || target->layout.bytes() > UINT32_MAX || target->layout.bytes() < use.widest ||
            use.widest > Binding::widest || (target->constant && use.smallest_store != PointerUse::no_store) ||
            plan.variant.bound.size() == std::tuple_size_v<decltype(Control::bindings)>) {
            smallest_anywhere = std::min(smallest_anywhere, use.smallest_store);
            continue;
        }
        const std::size_t index = target - job.allocations.data();
        smallest_store[index] = std::min(smallest_store[index], use.smallest_store);
        plan.variant.bound.push_back({.origin = *use.origin, .read_flags = read_flags_of(*target)});
        plan.bound_allocations.push_back(index);
    }

    // A cell is the largest power of two that neither an element's edge nor any store can split.
    for (std::size_t i = 0; i < job.allocations.size(); ++i) {
        const Allocation& allocation = job.allocations[i];
        const std::uint32_t store = std::min(smallest_store[i], smallest_anywhere);
        auto& shift = plan.cell_shifts.emplace_back();
        if (store != PointerUse::no_store && !allocation.constant) {
            shift = std::countr_zero(run_bytes(allocation.layout) | std::bit_floor(store));
        }
        if (!allocation.symbol.empty()) plan.variant.variables[allocation.symbol] = allocation.address;
    }
    for (std::size_t i = 0; i < plan.bound_allocations.size(); ++i) {
        plan.variant.bound[i].cell_shift = plan.cell_shifts[plan.bound_allocations[i]].value_or(0);
    }
    plan.cell_columns.resize(job.allocations.size());
    // A store that looks its address up knows only the cells' plain order.
    if (smallest_anywhere == PointerUse::no_store && job.is_recorded) choose_cell_columns(survey, job, plan);
    return plan;
}

}  // namespace gridlens::gpu
