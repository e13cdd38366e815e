#include <fmt/format.h>

#include "core/text.hpp"
#include "runtime/hazards.hpp"
#include "runtime/host_watch.hpp"
#include "runtime/textures.hpp"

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
    if (kind != Kind::pinned) region->allocation.unset = {{0, size}};
    session.put(pointer, region->allocation.address);
    session.note(ProgramEvent::Kind::allocate, counted(size, "byte"));
    return region;
}

template <Kind OfKind>
void allocate_as(Session& session, Word pointer, Word size) {
    forbid_while_capturing(session);
    if (OfKind == Kind::managed && size == 0) throw CallFailed(cudaErrorInvalidValue);
    allocate(session, pointer, size, OfKind);
}

/// In a stream, allocating and freeing are ordered like writes.
void use_whole(Session& session, Region& region, Streams::Id stream) {
    add_use(session, region,
            {session.enqueue(stream, {.kind = ProgramEvent::Kind::allocate}),
             session.call,
             session.where,
             {{0, region.bytes}}});
}

/// A graph's allocation has one address for all its launches, and lasts as long as the program.
void allocate_from_pool(Session& session, Word pointer, Word size, Word pool, Word handle) {
    const bool captured = capture_of(session, session.stream_at(handle)) != nullptr;
    static_cast<void>(session.pool_at(pool));
    Region* const region = allocate(session, pointer, size, Kind::device);
    if (!region) return;
    if (!captured) session.pool_at(region->pool = pool).take(size);
    do_or_capture(session, handle, cudaGraphNodeTypeMemAlloc,
                  [address = region->allocation.address](Session& later, Streams::Id stream) {
                      Region& made = *later.memory.near(address);
                      made.allocation.unset = {{0, made.bytes}};
                      use_whole(later, made, stream);
                  });
}

void allocate_in_stream(Session& session, Word pointer, Word size, Word handle) {
    allocate_from_pool(session, pointer, size, session.current_pool, handle);
}

void allocate_pitched(Session& session, Word pointer, Word pitch_pointer, Word width, Word height) {
    forbid_while_capturing(session);
    if (width > UINT32_MAX || height > INT32_MAX) throw CallFailed(cudaErrorMemoryAllocation);
    const Word pitch = round_up<Word>(width, 512);
    if (Region* region = allocate(session, pointer, pitch * height, Kind::device)) {
        Allocation& allocation = region->allocation;
        allocation.pitch = pitch;
        allocation.row_bytes = width;
        allocation.unset.clear();
        for (Word row = 0; row < height; ++row) append(allocation.unset, {row * pitch, row * pitch + width});
    }
    session.put(pitch_pointer, pitch);
}

void allocate_array(Session& session, Word pointer, Word format, Word width, Word height, Word depth,
                    std::uint32_t flags) {
    forbid_while_capturing(session);
    Texture array = texture_of(session.get<cudaChannelFormatDesc>(format));
    const bool in_layers = (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0;
    const Word most = depth > 0 && !in_layers ? 1 << 14 : 1 << 17;
    if (width == 0 || std::max({width, height, depth}) > most || (depth > 0 && height == 0 && !in_layers) ||
        (in_layers && depth == 0))
        throw CallFailed(cudaErrorInvalidValue);
    const auto axis = [](Word size) { return static_cast<std::uint32_t>(std::max<Word>(size, 1)); };
    array.layout.extent = {axis(width), axis(height), axis(depth)};
    array.pitch = width * array.texel_bytes();
    array.rank = height == 0 ? 1 : depth == 0 || in_layers ? 2 : 3;
    array.flags = flags;
    Region& region = *allocate(session, pointer, array.layout.bytes(), Kind::device);
    array.address = region.allocation.address;
    region.array = array;
}

void release(Session& session, Region& region) {
    check_short_copies(session, region);
    open_pages(session, region);
    if (region.on_host() && region.kind != Kind::registered)
        session.reply(stand_in::Reply::Kind::unmap, region.allocation.address, region.bytes);
    session.memory.release(region, session.where);
}

void free_memory(Session& session, Word pointer, Word stream) {
    if (pointer == 0) return;
    const bool waits = session.call != "cudaFreeAsync";
    if (waits) session.synchronize();
    Region* region = session.memory.near(pointer);
    if (region && region->freed_at) {
        session.fail(
            cudaErrorInvalidValue, "use-after-free",
            fmt::format("frees memory that {} has already freed.", session.journal.line_words(*region->freed_at)));
    }
    const bool wants_pinned = session.call == "cudaFreeHost";
    if (!region || region->allocation.address != pointer || region->kind == Kind::variable ||
        region->kind == Kind::registered || wants_pinned != (region->kind == Kind::pinned)) {
        session.fail(
            cudaErrorInvalidValue, "bad-free",
            "is given a pointer that its own kind of allocation did not return: cudaFree goes with cudaMalloc and "
            "cudaMallocManaged, cudaFreeHost with cudaMallocHost, and free with malloc.");
    }
    if (!waits) {
        do_or_capture(session, stream, cudaGraphNodeTypeMemFree,
                      [pointer](Session& later, Streams::Id in) { use_whole(later, *later.memory.near(pointer), in); });
        if (capture_of(session, session.stream_at(stream))) return;
    }
    session.note(ProgramEvent::Kind::release, counted(region->bytes, "byte"));
    if (session.pools.contains(region->pool)) session.pool_at(region->pool).used -= region->bytes;
    release(session, *region);
}

void register_host(Session& session, Word address, Word size) {
    if (address == 0 || size == 0) throw CallFailed(cudaErrorInvalidValue);
    if (session.memory.near(address) || !session.memory.can_register(address, size))
        throw CallFailed(cudaErrorHostMemoryAlreadyRegistered);
    Region* region = session.memory.allocate(Kind::registered, size);
    if (!region) throw CallFailed(cudaErrorMemoryAllocation);
    region->made_at = session.where;
    session.memory.register_at(*region, address);
}

void unregister_host(Session& session, Word address) {
    Region* region = session.memory.near(session.memory.on_device(address));
    if (!region || region->kind != Kind::registered || region->host_address != address)
        throw CallFailed(cudaErrorHostMemoryNotRegistered);
    session.synchronize();
    release(session, *region);
}

/// After a kernel's fault nothing brings the device back for this process, not even this.
void reset_device(Session& session) {
    session.note(ProgramEvent::Kind::synchronize, "");
    session.captures.clear();
    try {
        session.synchronize();
    } catch (const CallFailed&) {
        return;
    }
    for (auto& [slot, region] : session.memory.regions()) {
        if (region.kind != Kind::variable && !region.freed_at) release(session, region);
        if (region.kind != Kind::variable) continue;
        region.replace(region.initial);
        if (region.on_host()) static_cast<void>(session.write(region.host_address, region.initial.all()));
    }
    for (auto& [stub, kernel] : session.kernels) kernel.used = false;
    session.streams.reset();
    session.graph_branches.clear();
    session.graphs.clear();
    session.ready_graphs.clear();
    session.pools = {{session.current_pool = Pool::default_handle, {}}};
    session.events.clear();
    session.textures.clear();
    session.limits = {};
    session.gpu_process.end();
    session.last_errors.erase(session.thread);
}

void device_pointer_of(Session& session, Word device, Word host) {
    const Word address = session.memory.on_device(host);
    const Region* region = session.memory.near(address);
    if (!region || !region->on_host())
        session.fail(cudaErrorInvalidValue, "host-pointer",
                     "needs memory from cudaMallocHost or cudaHostAlloc, or that cudaHostRegister was given.");
    session.put(device, address);
}

void memory_info(Session& session, Word available, Word total) {
    session.put(available, DeviceMemory::capacity - session.memory.used());
    session.put(total, DeviceMemory::capacity);
}

}  // namespace

void add_memory_calls(Calls& calls) {
    calls.add({"cudaMalloc"}, allocate_as<Kind::device>);
    calls.add({"cudaMallocAsync"}, allocate_in_stream);
    calls.add({"cudaMallocFromPoolAsync"}, allocate_from_pool);
    calls.add({"cudaMallocManaged"}, allocate_as<Kind::managed>);
    calls.add({"cudaMallocHost", "cudaHostAlloc"}, allocate_as<Kind::pinned>);
    calls.add({"cudaMallocPitch"}, allocate_pitched);
    calls.add({"cudaMallocArray", "cudaMalloc3DArray"}, allocate_array);
    calls.add({"cudaFree", "cudaFreeAsync", "cudaFreeHost", "cudaFreeArray"}, free_memory);
    calls.add({"cudaHostGetDevicePointer"}, device_pointer_of);
    calls.add({"cudaMemGetInfo"}, memory_info);
    calls.add({"cudaDeviceReset"}, reset_device, true);
    calls.add({"cudaHostRegister"}, register_host);
    calls.add({"cudaHostUnregister"}, unregister_host);
}

}  // namespace gridlens::runtime
