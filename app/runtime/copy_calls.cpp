#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "runtime/hazards.hpp"
#include "runtime/textures.hpp"
#include "runtime/work.hpp"

// Copying and setting memory.
namespace gridlens::runtime {
namespace {

struct Rows {
    Word width = 0, height = 1;
};

/// One end of a copy: rows of bytes, `pitch` apart.
struct End {
    Word address = 0, pitch = 0;
    Region* region = nullptr;  ///< Null for the program's own, pageable memory.

    [[nodiscard]] bool on_device() const { return region && !region->is_host_memory(); }
    [[nodiscard]] bool in_program() const { return !region || region->on_host(); }
    [[nodiscard]] Word offset(Word row) const { return address - region->allocation.address + row * pitch; }
    [[nodiscard]] Word host_address(Word row) const {
        return region ? region->host_address + offset(row) : address + row * pitch;
    }
    [[nodiscard]] ByteRanges bytes(Rows rows) const {
        ByteRanges ranges;
        for (Word row = 0; row < rows.height; ++row) append(ranges, {offset(row), offset(row) + rows.width});
        return ranges;
    }
};

End checked_end(Session& session, Word address, Word pitch, Rows rows, std::string_view role, bool must_be_device) {
    address = session.memory.on_device(address);
    const End end{address, pitch, session.memory.near(address)};
    const auto fail = [&](const char* kind, const std::string& message) {
        session.fail(cudaErrorInvalidValue, kind, message);
    };
    if (pitch < rows.width) {
        session.fail(cudaErrorInvalidPitchValue, "bad-copy",
                     fmt::format("has rows of {} bytes, but its {} has a pitch of only {}.", rows.width, role, pitch));
    }
    if (address == 0) fail("bad-copy", fmt::format("has a null pointer as its {}.", role));
    if (!end.region && must_be_device) {
        fail("bad-copy",
             fmt::format("needs device memory as its {}, but is given a host pointer. Check the direction, and that "
                         "the destination comes first.",
                         role));
    }
    if (!end.region) return end;
    if (end.region->freed_at) {
        fail("use-after-free", fmt::format("has as its {} memory that {} has freed.", role,
                                           session.journal.line_words(*end.region->freed_at)));
    }
    const Word size = rows.height > INT32_MAX || pitch > UINT32_MAX ? std::max(rows.width, rows.height)
                                                                    : (rows.height - 1) * pitch + rows.width;
    if (!end.region->holds(address, size)) {
        fail(
            "bad-copy",
            fmt::format("covers {} from byte {} of its {}, which has only {}. Check the size against the allocation's.",
                        counted(size, "byte"), static_cast<std::int64_t>(end.offset(0)), role,
                        with_commas(end.region->bytes)));
    }
    return end;
}

void count_traffic(Session& session, const End& end, Region::Traffic Region::* direction, Rows rows) {
    if (end.in_program()) return;
    Region::Traffic& traffic = end.region->*direction;
    if (traffic.copies++ == 0) traffic.first_at = session.where;
    traffic.bytes = end.offset(rows.height - 1) + rows.width;
}

/// Moves a row a piece at a time, so that a size far too large fails rather than exhausts memory.
void move_row(Session& session, const End& to, const End& from, Word row, Word width) {
    std::vector<std::byte> piece;
    for (Word done = 0; done < width; done += piece.size()) {
        piece.resize(std::min<Word>(width - done, 1U << 20));
        bool moved = true;
        if (!from.in_program()) {
            std::ranges::copy(from.region->readable().subspan(from.offset(row) + done, piece.size()), piece.begin());
        } else {
            moved = session.read(from.host_address(row) + done, piece);
        }
        if (!to.in_program()) {
            std::ranges::copy(piece, &to.region->writable()[to.offset(row) + done]);
        } else {
            moved = moved && session.write(to.host_address(row) + done, piece);
        }
        if (!moved) {
            session.fail(cudaErrorInvalidValue, "bad-copy",
                         "runs past the end of the host's memory. Check the size against the host array's.");
        }
    }
}

/// What is unset at the source is so at the destination too. The host's memory counts as set.
void carry_unset(const End& to, const End& from, Rows rows) {
    if (to.in_program()) return;
    ByteRanges carried;
    for (Word row = 0; !from.in_program() && row < rows.height; ++row) {
        for (const auto [first, end] :
             both({{from.offset(row), from.offset(row) + rows.width}}, from.region->allocation.unset))
            append(carried, {first - from.offset(row) + to.offset(row), end - from.offset(row) + to.offset(row)});
    }
    ByteRanges& unset = to.region->allocation.unset;
    unset = either(without(unset, to.bytes(rows)), carried);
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

/// A call of cuBLAS or its kin is one piece of work in its stream, for as long as the device's peak rates would take.
void begin_library_call(Session& session, Word name, Word handle, Word flops, Word bytes, Word on_tensor_cores) {
    session.library_call = session.call = session.get_text(name);
    const Streams::Id stream = session.stream_at(handle);
    if (capture_of(session, stream)) throw Error(fmt::format("gridlens cannot capture {} in a graph", session.call));
    const Device& device = session.plan.device;
    const double peak =
        2e-3 * device.sms * device.clock_mhz * (on_tensor_cores != 0 ? tensor_lanes(device) : device.fp32_lanes);
    const double ns =
        std::max(static_cast<double>(flops) / peak, static_cast<double>(bytes) / device.rates.dram_gb_per_s);
    session.library_work = session.enqueue(
        stream,
        {.name = session.call, .alone_ns = device.rates.launch_ns + ns, .sms = static_cast<double>(device.sms)});
    session.note(ProgramEvent::Kind::on_device, "on the CPU");
    session.journal.remark(
        "Calls of cuBLAS, cuRAND and cuFFT are worked out on the CPU. Their times are modelled, from the device's peak "
        "rates.");
}

void remark_of_library(Session& session, Word text) { session.journal.remark(session.get_text(text)); }

/// Between the device's memory and the dense copy that the library works on.
void move_for_library(Session& session, Word device, Word pitch, Word host, Word width, Word height, Word writes) {
    session.call = session.library_call;
    if (width == 0 || height == 0) return;
    const Rows rows = pitch == width ? Rows{width * height} : Rows{width, height};
    const End theirs =
        checked_end(session, device, pitch == width ? rows.width : pitch, rows, writes != 0 ? "result" : "input", true);
    const End own{host, rows.width};
    Use use{session.library_work, session.call, session.where};
    (writes != 0 ? use.written : use.read) = theirs.bytes(rows);
    add_use(session, *theirs.region, std::move(use));
    if (writes != 0) carry_unset(theirs, own, rows);
    for (Word row = 0; row < rows.height; ++row)
        move_row(session, writes != 0 ? theirs : own, writes != 0 ? own : theirs, row, rows.width);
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
    calls.add({"begin_library_call"}, begin_library_call);
    calls.add({"library_remark"}, remark_of_library);
    calls.add({"move_for_library"}, move_for_library);
    calls.add({"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync"}, copy_to_symbol);
    calls.add({"cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync"}, copy_from_symbol);
    calls.add({"cudaGetSymbolAddress"}, get_symbol_address);
    calls.add({"cudaGetSymbolSize"}, get_symbol_size);
    calls.add({"cudaMemset", "cudaMemsetAsync"}, set);
    calls.add({"cudaMemset2D", "cudaMemset2DAsync"}, set_2d);
}

}  // namespace gridlens::runtime
