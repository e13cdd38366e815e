#include "runtime/device_memory.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace gridlens::runtime {

std::span<std::byte> Region::writable() {
    if (!changed_) changed_ = allocation.contents.empty() ? Bytes(bytes) : Bytes(allocation.contents.all());
    allocation.contents = {};
    return changed_->span();
}

std::span<const std::byte> Region::readable() {
    return allocation.contents.empty() ? writable() : allocation.contents.all();
}

const Array<std::byte>& Region::snapshot() {
    if (allocation.contents.empty()) replace(Array<std::byte>(changed_ ? std::move(*changed_) : Bytes(bytes)));
    return allocation.contents;
}

void Region::replace(Array<std::byte> contents) {
    allocation.contents = std::move(contents);
    changed_.reset();
}

Region* DeviceMemory::allocate(Region::Kind kind, std::uint64_t size) {
    if (size > capacity - used_) return nullptr;
    if (size > limits::buffer_bytes) {
        throw Error(
            fmt::format("an allocation of {} is past gridlens's limit of 2 GiB a buffer", counted(size, "byte")));
    }
    // The last slots are left for the variables that only the code as written has.
    constexpr std::uint32_t slots = address_space::slots - 128;
    for (std::uint32_t tried = 0; tried < slots; ++tried) {
        const std::uint32_t slot = next_slot_++ % slots;
        if (const auto old = regions_.find(slot); old != regions_.end() && !old->second.freed_at) continue;
        Region& region =
            regions_.insert_or_assign(slot, Region(kind, {.address = address_space::base_of(slot)})).first->second;
        region.bytes = size;
        used_ += size;
        return &region;
    }
    throw Error(
        fmt::format("the program holds more than gridlens's limit of {} allocations at once", with_commas(slots)));
}

void DeviceMemory::add_variables(std::size_t module_index, const std::shared_ptr<const ptx::Module>& module,
                                 const std::set<std::string>& common) {
    Job job{.module = module};
    for (const auto& [slot, region] : regions_)
        job.allocations.push_back(
            {.address = region.allocation.address, .symbol = region.is_common ? region.allocation.symbol : ""});
    const std::size_t taken = job.allocations.size();
    bind_variables(job);
    for (const Allocation& allocation : std::span(job.allocations).subspan(taken)) {
        Region region(Region::Kind::variable, allocation);
        region.bytes = allocation.layout.bytes();
        region.module = module_index;
        region.is_common = common.contains(allocation.symbol) && !allocation.internal;
        region.initial = allocation.contents;
        regions_.emplace(*address_space::slot_of(allocation.address), std::move(region));
    }
}

void DeviceMemory::release(Region& region, const stand_in::Frames& where) {
    used_ -= region.bytes;
    if (region.kind == Region::Kind::registered) registered_.erase(region.host_address + region.bytes);
    region.host_address = 0;
    region.uses.clear();
    region.freed_at = where;
    region.replace({});
}

std::uint64_t DeviceMemory::on_device(std::uint64_t address) const {
    if (can_register(address, 1)) return address;
    const Region& region = *registered_.upper_bound(address)->second;
    return region.allocation.address + (address - region.host_address);
}

bool DeviceMemory::can_register(std::uint64_t address, std::uint64_t size) const {
    const auto next = registered_.upper_bound(address);
    return next == registered_.end() || next->second->host_address >= address + size;
}

void DeviceMemory::register_at(Region& region, std::uint64_t host_address) {
    region.host_address = host_address;
    registered_[host_address + region.bytes] = &region;
}

Region* DeviceMemory::near(std::uint64_t address) {
    const auto found = regions_.find(address_space::slot_of(address).value_or(UINT32_MAX));
    return found == regions_.end() ? nullptr : &found->second;
}

}  // namespace gridlens::runtime
