#include "engine/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "ptx/driver_state.hpp"
#include "ptx/names.hpp"

namespace gridlens {
namespace {

/// PTX keeps only the width of a variable's type, so this is a fallback for sources without debug information.
Layout layout_of(const ptx::Variable& variable) {
    const std::uint64_t size = std::max<std::uint64_t>(variable.size(), 1);
    Scalar scalar = variable.align >= 4 && size % 4 == 0 ? Scalar::i32 : Scalar::u8;
    if (variable.type != "b8") scalar = scalar_named(variable.type).value_or(scalar);
    return {scalar, {static_cast<std::uint32_t>(size / size_of(scalar))}};
}

std::uint64_t address_of(const Job& job, const std::string& symbol) {
    if (const ptx::Function* function = job.module->find(symbol)) {
        return address_space::function_address(function - job.module->functions.data());
    }
    const auto found = std::ranges::find(job.allocations, symbol, &Allocation::symbol);
    if (found == job.allocations.end())
        throw Error(fmt::format("an initialiser names {}, which is not defined", symbol), "source");
    return found->address;
}

Bytes initial_contents(const Job& job, const ptx::Variable& variable, std::uint64_t size) {
    Bytes bytes(size);
    std::ranges::copy(variable.initial, bytes.data());
    for (const ptx::Relocation& relocation : variable.relocations) {
        const std::uint64_t value = (address_of(job, relocation.symbol) + relocation.addend) >> relocation.shift;
        std::memcpy(bytes.data() + relocation.offset, &value, relocation.size);
    }
    return bytes;
}

void enter_surfaces(Job& job) {
    using Sizes = std::array<std::uint32_t, 4>;
    const auto table = std::ranges::find(job.allocations, ptx::surface_sizes, &Allocation::symbol);
    if (table == job.allocations.end() || table->layout.bytes() != Texture::most * sizeof(Sizes)) return;
    Bytes bytes(table->layout.bytes());
    for (const Texture& each : job.kernel.textures) {
        if (each.is_surface)
            bytes.span<Sizes>()[each.number()] = {each.pitch, each.layout.extent.y, each.layout.extent.z};
    }
    table->contents = Array<std::byte>(std::move(bytes));
}

}  // namespace

const ptx::Function& Job::entry() const {
    const ptx::Function* function = module->find(kernel.entry);
    require(function != nullptr);
    return *function;
}

const Allocation* Job::allocation_near(std::uint64_t address) const {
    const auto slot = address_space::slot_of(address);
    if (!slot) return nullptr;
    const auto found = std::ranges::find(allocations, address_space::base_of(*slot), &Allocation::address);
    return found == allocations.end() ? nullptr : &*found;
}

const Allocation* Job::allocation_of(std::string_view symbol) const {
    const auto found = std::ranges::find(allocations, symbol, &Allocation::symbol);
    return found == allocations.end() ? nullptr : &*found;
}

std::uint64_t Job::grid_counter() const {
    const Allocation* counter = launch.cooperative ? allocation_of(ptx::grid_counter) : nullptr;
    return counter ? counter->address : 0;
}

bool Job::fits_a_capture() const {
    return launch.grid.count() <= limits::threads / launch.threads_per_block() &&
           std::ranges::all_of(allocations,
                               [](const Allocation& each) { return each.layout.elements() <= limits::elements; });
}

void name_headers(Finding& finding, const ptx::Module& module) {
    if (finding.header.empty()) finding.header = module.header_at(finding.line);
    for (Finding::Access& access : finding.accesses) {
        if (access.header.empty()) access.header = module.header_at(access.line);
    }
}

void admit(Job& job, const Device& device) {
    KernelResources& resources = job.kernel.resources;
    while (resources.estimated && resources.registers > 1 &&
           occupancy(device, job.launch.threads_per_block(), resources.registers, 0).blocks_per_sm == 0)
        --resources.registers;
    check_resources(job.launch, resources, device);
}

void bind_variables(Job& job) {
    std::vector<std::pair<const ptx::Variable*, std::size_t>> added;
    std::uint32_t slot = 0;
    for (const ptx::Variable& variable : job.module->variables) {
        if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) continue;
        if (std::ranges::count(job.allocations, variable.name, &Allocation::symbol) > 0) continue;
        while (job.allocation_near(address_space::base_of(slot))) ++slot;
        if (slot >= address_space::slots) {
            throw Error(fmt::format("a launch has at most {} buffers, variables and strings", address_space::slots),
                        "source");
        }
        added.emplace_back(&variable, job.allocations.size());
        job.allocations.push_back({.name = ptx::source_name(variable.name),
                                   .address = address_space::base_of(slot),
                                   .layout = layout_of(variable),
                                   .symbol = variable.name,
                                   .constant = variable.space == ptx::Space::constant,
                                   .internal = ptx::is_internal(variable.name)});
    }
    // Only now has every variable an address for the others to point at.
    for (const auto& [variable, index] : added) {
        Allocation& allocation = job.allocations[index];
        allocation.contents = Array<std::byte>(initial_contents(job, *variable, allocation.layout.bytes()));
        allocation.range = value_range({allocation.layout, allocation.contents.all()});
    }
    enter_surfaces(job);
}

Occupancy occupancy_of(const Job& job, const Device& device) {
    const KernelResources& resources = job.kernel.resources;
    return occupancy(device, job.launch.threads_per_block(), resources.registers,
                     resources.shared_bytes + job.launch.shared_bytes);
}

Capture begin_capture(const Job& job, EngineKind engine, const Device& device) {
    Capture capture{
        .engine = engine, .device = device, .kernel = job.kernel, .launch = job.launch, .parameters = job.parameters};
    capture.occupancy = occupancy_of(job, device);
    capture.run_blocks_per_sm = capture.occupancy.blocks_per_sm;
    capture.all_writers_known = job.is_recorded;
    if (job.kernel.resources.estimated) {
        capture.remarks.push_back(fmt::format(
            "No assembler for the {} is at hand, so the {} a thread are an estimate, and the occupancy with them.",
            device.name, counted(job.kernel.resources.registers, "register")));
    }
    for (const Allocation& allocation : job.allocations) {
        if (allocation.internal) continue;
        capture.buffers.push_back({.name = allocation.name,
                                   .address = allocation.address,
                                   .layout = allocation.layout,
                                   .before = allocation.contents,
                                   .after = allocation.contents,
                                   .range_before = allocation.range,
                                   .range_after = allocation.range});
    }
    return capture;
}

}  // namespace gridlens
