#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "runtime/copy_ends.hpp"
#include "runtime/hazards.hpp"
#include "runtime/textures.hpp"
#include "runtime/work.hpp"

// Copying and setting memory.
namespace gridlens::runtime {
namespace {

void count_traffic(Session& session, const End& end, Region::Traffic Region::* direction, Rows rows) {
    if (end.in_program()) return;
    Region::Traffic& traffic = end.region->*direction;
    if (traffic.copies++ == 0) traffic.first_at = session.where;
    traffic.bytes = end.offset(rows.height - 1) + rows.width;
}

/// Fetching a result with gaps is fair, and so is timing a copy of memory that no kernel was given.
void check_fetched(Session& session, const End& from, Rows rows) {
    const Region& region = *from.region;
    const bool follows_error = std::ranges::count(session.record.findings, Severity::error, &HostFinding::severity) > 0;
    if (region.seen_as.buffer.empty() || follows_error || !without(from.bytes(rows), region.allocation.unset).empty())
        return;
    session.journal.add_finding(
        "uninitialized-read", Severity::error, session.where,
        fmt::format("{} fetches {} of {} that no kernel, copy or cudaMemset has set, so the host gets whatever was "
                    "left there. Check that it is the right buffer, and that the kernel writes it.",
                    session.call, counted(rows.width * rows.height, "byte"), region.seen_as.buffer),
        region.data_at(from.offset(0)));
}

/// Puts a copy or a memset in its stream, and waits for it where the real call does.
void enqueue(Session& session, Streams::Id stream, const End& to, const End* from, Rows rows, bool waits) {
    using Event = ProgramEvent::Kind;
    const Event kind = !from || (to.on_device() && from->on_device()) ? Event::on_device
                       : to.on_device()                               ? Event::to_device
                                                                      : Event::to_host;
    const bool pageable = !to.region || (from && !from->region);
    const Word bytes = rows.width * rows.height;
    const Use use{
        session.enqueue(stream,
                        {.kind = kind, .name = session.call, .alone_ns = session.clock.copy_ns(kind, bytes, pageable)}),
        session.call, session.where};
    for (const End* end : {from, &to}) {
        if (!end || !end->region) continue;
        Use own = use;
        (end == from ? own.read : own.written) = end->bytes(rows);
        add_use(session, *end->region, std::move(own));
    }
    if (session.graph_depth == 0 && waits) session.synchronize(session.streams.end_of(stream));
    // The host itself passes pageable memory through a pinned buffer.
    if (session.graph_depth == 0 && pageable) session.clock.host_waits({{stream, use.work.number}}, session.call);
    session.note(kind, counted(bytes, "byte"));
}

void copy_rows(Session& session, Streams::Id stream, End to, End from, Rows rows, int kind) {
    if (rows.width == 0 || rows.height == 0) return;
    const bool within = kind == cudaMemcpyDeviceToDevice;
    to = checked_end(session, to.address, to.pitch, rows, "destination", within || kind == cudaMemcpyHostToDevice);
    from = checked_end(session, from.address, from.pitch, rows, "source", within || kind == cudaMemcpyDeviceToHost);
    // A copy into pageable memory is over when the call returns, and one within the device need not be.
    enqueue(session, stream, to, &from, rows,
            session.call.ends_with("Async") ? !to.region : to.in_program() || from.in_program());
    if (to.in_program() && !from.in_program()) check_fetched(session, from, rows);
    carry_unset(to, from, rows);
    for (Word row = 0; row < rows.height; ++row) move_row(session, to, from, row, rows.width);
    count_traffic(session, to, &Region::in, rows);
    count_traffic(session, from, &Region::out, rows);
}

void check_direction(int kind) {
    if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault) throw CallFailed(cudaErrorInvalidMemcpyDirection);
}

void copy_2d(Session& session, Word to, Word to_pitch, Word from, Word from_pitch, Word width, Word height, int kind,
             Word handle) {
    check_direction(kind);
    do_or_capture(session, handle, cudaGraphNodeTypeMemcpy, [=](Session& later, Streams::Id stream) {
        copy_rows(later, stream, {to, to_pitch}, {from, from_pitch}, {width, height}, kind);
    });
}

/// In either direction. The place in the array is in bytes and rows.
void copy_2d_with_array(Session& session, Word array_handle, Word x, Word y, Word other, Word pitch, Word width,
                        Word height, int kind, Word stream) {
    const Texture& array = array_at(session, array_handle);
    const Word inside = array.address + y * array.pitch + x;
    // The old calls with no rows run on from one into the next.
    const bool has_rows = session.call.starts_with("cudaMemcpy2D");
    const Word own_pitch = has_rows ? array.pitch : width;
    if (has_rows && x + width > own_pitch)
        session.fail(cudaErrorInvalidValue, "bad-copy",
                     "runs past the end of the array's rows. Its width and its offset are in bytes.");
    if (session.call.find("ToArray") != std::string::npos)
        return copy_2d(session, inside, own_pitch, other, pitch, width, height, kind, stream);
    copy_2d(session, other, pitch, inside, own_pitch, width, height, kind, stream);
}

/// With an array at either end, its position and the width are in texels.
cudaMemcpy3DParms without_arrays(Session& session, cudaMemcpy3DParms copy) {
    Word texel_bytes = 1;
    for (auto [handle, pointer, at] :
         {std::tie(copy.srcArray, copy.srcPtr, copy.srcPos), std::tie(copy.dstArray, copy.dstPtr, copy.dstPos)}) {
        if (!handle) continue;
        const Texture& array = array_at(session, reinterpret_cast<Word>(handle));
        pointer = {handle, array.pitch, array.layout.extent.x, array.layout.extent.y};
        at.x *= texel_bytes = array.texel_bytes();
    }
    copy.extent.width *= texel_bytes;
    return copy;
}

void copy_3d(Session& session, Word parameters, Word handle) {
    do_or_capture(session, handle, cudaGraphNodeTypeMemcpy, copy_work(session.get<cudaMemcpy3DParms>(parameters)));
}

void copy(Session& session, Word to, Word from, Word size, int kind, Word stream) {
    copy_2d(session, to, size, from, size, size, 1, kind, stream);
}

Word symbol_address(Session& session, Word symbol) {
    const auto found = session.symbols.find(symbol);
    if (found != session.symbols.end()) return found->second;
    session.fail(cudaErrorInvalidSymbol, "bad-copy",
                 "needs a __device__ or __constant__ variable itself, without & or quotes.");
}

void copy_to_symbol(Session& session, Word symbol, Word from, Word size, Word offset, int kind, Word stream) {
    if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyHostToHost) {
        session.fail(cudaErrorInvalidMemcpyDirection, "bad-copy",
                     "copies to the device, but its direction says to the host.");
    }
    copy(session, symbol_address(session, symbol) + offset, from, size, kind, stream);
}

void copy_from_symbol(Session& session, Word to, Word symbol, Word size, Word offset, int kind, Word stream) {
    if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyHostToHost) {
        session.fail(cudaErrorInvalidMemcpyDirection, "bad-copy",
                     "copies from the device, but its direction says from the host.");
    }
    copy(session, to, symbol_address(session, symbol) + offset, size, kind, stream);
}

void get_symbol_address(Session& session, Word pointer, Word symbol) {
    session.put(pointer, symbol_address(session, symbol));
}

void get_symbol_size(Session& session, Word size, Word symbol) {
    session.put(size, session.memory.near(symbol_address(session, symbol))->bytes);
}

void check_value(Session& session, Region& region, int value) {
    if (value >= INT8_MIN && value <= UINT8_MAX) {
        if (value != 0 && (value & 0xff) != 0xff) region.memset = {static_cast<std::uint8_t>(value), session.where};
        return check_memset(session, region);
    }
    session.journal.add_finding(
        "memset-value", Severity::warning, session.where,
        fmt::format("{} sets bytes, so of the value {} it takes only the lowest, {:#04x}, and puts that in every byte. "
                    "Fill other values with a kernel, or copy them from the host.",
                    session.call, value, value & 0xff),
        region.data_at(0));
}

void set_rows(Session& session, Streams::Id stream, const cudaMemsetParams& set) {
    if (set.width == 0 || set.height == 0) return;
    const Rows rows{set.width * set.elementSize, set.height};
    const End to =
        checked_end(session, reinterpret_cast<Word>(set.dst),
                    set.height == 1 ? std::max<Word>(set.pitch, rows.width) : set.pitch, rows, "destination", true);
    enqueue(session, stream, to, nullptr, rows, to.in_program() && !session.call.ends_with("Async"));
    if (set.elementSize == 1) check_value(session, *to.region, static_cast<int>(set.value));
    std::vector<std::byte> own(to.in_program() ? rows.width : 0);
    for (Word row = 0; row < rows.height; ++row) {
        std::byte* const bytes = to.in_program() ? own.data() : &to.region->writable()[to.offset(row)];
        std::fill_n(bytes, rows.width, static_cast<std::byte>(set.value));
        for (Word at = 0; set.elementSize > 1 && at < rows.width; at += set.elementSize)
            std::memcpy(bytes + at, &set.value, set.elementSize);
        if (to.in_program() && !session.write(to.host_address(row), own)) throw CallFailed(cudaErrorInvalidValue);
    }
    carry_unset(to, {}, rows);
    count_traffic(session, to, &Region::in, rows);
}

void set_2d(Session& session, Word address, Word pitch, unsigned value, Word width, Word height, Word handle) {
    do_or_capture(session, handle, cudaGraphNodeTypeMemset,
                  memset_work({reinterpret_cast<void*>(address), pitch, value, 1, width, height}));
}

void set(Session& session, Word address, unsigned value, Word size, Word stream) {
    set_2d(session, address, size, value, size, 1, stream);
}

}  // namespace

StreamWork copy_work(const cudaMemcpy3DParms& asked) {
    check_direction(asked.kind);
    return [asked](Session& session, Streams::Id stream) {
        const cudaMemcpy3DParms copy = without_arrays(session, asked);
        const auto slice = [](const cudaPitchedPtr& volume, const cudaPos& at, Word z) {
            return End{reinterpret_cast<Word>(volume.ptr) + ((at.z + z) * volume.ysize + at.y) * volume.pitch + at.x,
                       volume.pitch};
        };
        const cudaExtent& size = copy.extent;
        const bool whole_slices = size.height == copy.srcPtr.ysize && size.height == copy.dstPtr.ysize;
        for (Word z = 0; z < size.depth; z += whole_slices ? size.depth : 1) {
            copy_rows(session, stream, slice(copy.dstPtr, copy.dstPos, z), slice(copy.srcPtr, copy.srcPos, z),
                      {size.width, size.height * (whole_slices ? size.depth : 1)}, copy.kind);
        }
    };
}

StreamWork memset_work(const cudaMemsetParams& set) {
    if (set.elementSize != 1 && set.elementSize != 2 && set.elementSize != 4) throw CallFailed(cudaErrorInvalidValue);
    return [set](Session& session, Streams::Id stream) { set_rows(session, stream, set); };
}

void check_short_copies(Session& session, const Region& region) {
    const Word element = region.element_size;
    for (const Region::Traffic& traffic : {region.in, region.out}) {
        // One whole element is a fair thing to copy, whatever the length.
        if (element < 2 || traffic.copies != 1 || traffic.bytes * element != region.bytes || traffic.bytes == element)
            continue;
        session.journal.add_finding(
            "short-copy", Severity::warning, traffic.first_at,
            fmt::format("This covers {0} bytes of a buffer that has {0} elements of {1} bytes, and nothing "
                        "covers the rest. Sizes are in bytes: multiply by sizeof.",
                        with_commas(traffic.bytes), element));
    }
}

void check_memset(Session& session, Region& region) {
    if (!region.memset || !region.scalar) return;
    const auto [byte, where] = *std::exchange(region.memset, std::nullopt);
    if (!is_real(*region.scalar)) return;
    std::array<std::byte, sizeof(double)> bytes{};
    bytes.fill(std::byte{byte});
    session.journal.add_finding("memset-value", Severity::warning, where,
                                fmt::format("cudaMemset sets bytes, so it makes each float of {} {:.3g}, not {}. Fill "
                                            "floats with a kernel, or copy them from the host.",
                                            region.seen_as.buffer, load_scalar(*region.scalar, bytes.data()), byte),
                                region.data_at(0));
}

void add_copy_calls(Calls& calls) {
    calls.add({"cudaMemcpy", "cudaMemcpyAsync"}, copy);
    calls.add({"cudaMemcpy2D", "cudaMemcpy2DAsync"}, copy_2d);
    calls.add({"cudaMemcpy3D", "cudaMemcpy3DAsync"}, copy_3d);
    calls.add({"cudaMemcpy2DToArray", "cudaMemcpy2DToArrayAsync", "cudaMemcpy2DFromArray", "cudaMemcpy2DFromArrayAsync",
               "cudaMemcpyToArray", "cudaMemcpyFromArray"},
              copy_2d_with_array);
    calls.add({"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync"}, copy_to_symbol);
    calls.add({"cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync"}, copy_from_symbol);
    calls.add({"cudaGetSymbolAddress"}, get_symbol_address);
    calls.add({"cudaGetSymbolSize"}, get_symbol_size);
    calls.add({"cudaMemset", "cudaMemsetAsync"}, set);
    calls.add({"cudaMemset2D", "cudaMemset2DAsync"}, set_2d);
}

}  // namespace gridlens::runtime
