#include <fmt/format.h>

#include "core/text.hpp"
#include "runtime/session.hpp"

// Allocating and freeing.
namespace gridlens::runtime {
namespace {

using Kind = Region::Kind;

Region* allocate(Session& session, Word pointer, Word size, Kind kind) {
    session.put<Word>(pointer, 0);
    if (size == 0) return nullptr;
    Region* region = session.memory.allocate(kind, size);
    if (!region) {
        session.journal.remark(
            fmt::format("An allocation of {} failed: a program gets 8 GiB in all.", counted(size, "byte")));
        throw CallFailed(cudaErrorMemoryAllocation);
    }
    region->made_at = session.where;
    if (kind != Kind::device) session.map_on_host(*region);
    session.put(pointer, region->allocation.address);
    session.note(ProgramEvent::Kind::allocate, counted(size, "byte"));
    return region;
}

template <Kind OfKind>
void allocate_as(Session& session, Word pointer, Word size) {
    allocate(session, pointer, size, OfKind);
}

void allocate_pitched(Session& session, Word pointer, Word pitch_pointer, Word width, Word height) {
    if (width > UINT32_MAX || height > INT32_MAX) throw CallFailed(cudaErrorMemoryAllocation);
    const Word pitch = round_up<Word>(width, 512);
    if (Region* region = allocate(session, pointer, pitch * height, Kind::device)) region->pitch = pitch;
    session.put(pitch_pointer, pitch);
}

void release(Session& session, Region& region) {
    check_short_copies(session, region);
    if (region.on_host) session.reply(stand_in::Reply::Kind::unmap, region.allocation.address, region.bytes);
    session.memory.release(region, session.where);
}

void free_memory(Session& session, Word pointer) {
    if (pointer == 0) return;
    session.synchronize();
    Region* region = session.memory.near(pointer);
    if (region && region->freed_at) {
        session.fail(
            cudaErrorInvalidValue, "use-after-free",
            fmt::format("frees memory that {} has already freed.", session.journal.line_words(*region->freed_at)));
    }
    const bool wants_pinned = session.call == "cudaFreeHost";
    if (!region || region->allocation.address != pointer || region->kind == Kind::variable ||
        wants_pinned != (region->kind == Kind::pinned)) {
        session.fail(
            cudaErrorInvalidValue, "bad-free",
            "is given a pointer that its own kind of allocation did not return: cudaFree goes with cudaMalloc and "
            "cudaMallocManaged, cudaFreeHost with cudaMallocHost, and free with malloc.");
    }
    session.note(ProgramEvent::Kind::release, counted(region->bytes, "byte"));
    release(session, *region);
}

/// After a kernel's fault nothing brings the device back for this process, not even this.
void reset_device(Session& session) {
    session.note(ProgramEvent::Kind::synchronize, "");
    try {
        session.synchronize();
    } catch (const CallFailed&) {
        return;
    }
    for (auto& [slot, region] : session.memory.regions()) {
        if (region.kind != Kind::variable && !region.freed_at) release(session, region);
    }
    session.last_error = cudaSuccess;
}

void device_pointer_of(Session& session, Word device, Word host) {
    const Region* region = session.memory.near(host);
    if (!region || !region->on_host)
        throw Error(
            "a kernel can use host memory only from cudaMallocHost or cudaHostAlloc, not from cudaHostRegister");
    session.put(device, host);
}

void memory_info(Session& session, Word available, Word total) {
    session.put(available, DeviceMemory::capacity - session.memory.used());
    session.put(total, DeviceMemory::capacity);
}

void crash(Session& session, Word address) {
    const Region* region = session.memory.near(address);
    if (region && region->freed_at) {
        session.journal.add_finding("use-after-free", Severity::error, session.where,
                                    fmt::format("Host code uses memory that {} has freed, and crashes.",
                                                session.journal.line_words(*region->freed_at)));
    } else if (region && !region->on_host) {
        session.journal.add_finding(
            "device-pointer", Severity::error, session.where,
            fmt::format("Host code follows a pointer to the device memory from {}, and crashes. Copy the "
                        "data with cudaMemcpy, or allocate it with cudaMallocManaged.",
                        session.journal.line_words(region->made_at)));
    } else {
        session.journal.remark(fmt::format("Host code crashed at {}, on the address {:#x}.",
                                           session.journal.line_words(session.where), address));
    }
}

}  // namespace

void add_memory_calls(Calls& calls) {
    calls.add({"cudaMalloc", "cudaMallocAsync"}, allocate_as<Kind::device>);
    calls.add({"cudaMallocManaged"}, allocate_as<Kind::managed>);
    calls.add({"cudaMallocHost", "cudaHostAlloc"}, allocate_as<Kind::pinned>);
    calls.add({"cudaMallocPitch"}, allocate_pitched);
    calls.add({"cudaFree", "cudaFreeAsync", "cudaFreeHost"}, free_memory);
    calls.add({"cudaHostGetDevicePointer"}, device_pointer_of);
    calls.add({"cudaMemGetInfo"}, memory_info);
    calls.add({"cudaDeviceReset"}, reset_device, true);
    calls.add({"crash"}, crash, true);
}

}  // namespace gridlens::runtime
