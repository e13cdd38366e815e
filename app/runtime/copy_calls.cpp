#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "runtime/session.hpp"

// Copying and setting memory.
namespace gridlens::runtime {
namespace {

/// One end of a copy: rows of bytes, `pitch` apart.
struct End {
    Word address = 0, pitch = 0;
    Region* region = nullptr;  ///< Null for the program's own memory.

    [[nodiscard]] bool on_device() const { return region && region->kind != Region::Kind::pinned; }
    [[nodiscard]] Word offset(Word row) const { return address - region->allocation.address + row * pitch; }
};

struct Rows {
    Word width = 0, height = 1;
};

End checked_end(Session& session, Word address, Word pitch, Rows rows, std::string_view role, bool must_be_device) {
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
    if (!end.region || end.region->on_host) return;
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
        if (from.region && !from.region->on_host) {
            std::ranges::copy(from.region->readable().subspan(from.offset(row) + done, piece.size()), piece.begin());
        } else {
            moved = session.child.read_memory(from.address + row * from.pitch + done, piece);
        }
        if (to.region && !to.region->on_host) {
            std::ranges::copy(piece, &to.region->writable()[to.offset(row) + done]);
        } else {
            moved = moved && session.child.write_memory(to.address + row * to.pitch + done, piece);
        }
        if (!moved) {
            session.fail(cudaErrorInvalidValue, "bad-copy",
                         "runs past the end of the host's memory. Check the size against the host array's.");
        }
    }
}

void copy_2d(Session& session, Word to_address, Word to_pitch, Word from_address, Word from_pitch, Word width,
             Word height, int kind) {
    if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault) throw CallFailed(cudaErrorInvalidMemcpyDirection);
    if (width == 0 || height == 0) return;
    const Rows rows{width, height};
    const bool within = kind == cudaMemcpyDeviceToDevice;
    const End to =
        checked_end(session, to_address, to_pitch, rows, "destination", within || kind == cudaMemcpyHostToDevice);
    const End from =
        checked_end(session, from_address, from_pitch, rows, "source", within || kind == cudaMemcpyDeviceToHost);
    if (!session.call.ends_with("Async")) session.synchronize();
    for (Word row = 0; row < height; ++row) move_row(session, to, from, row, width);
    count_traffic(session, to, &Region::in, rows);
    count_traffic(session, from, &Region::out, rows);
    session.clock_ns += 1000 + width * height / 16;  // About PCIe 4; never 0, since programs divide by it.
    using Event = ProgramEvent::Kind;
    session.note(!to.on_device()    ? Event::to_host
                 : from.on_device() ? Event::on_device
                                    : Event::to_device,
                 counted(width * height, "byte"));
}

void copy(Session& session, Word to, Word from, Word size, int kind) {
    copy_2d(session, to, size, from, size, size, 1, kind);
}

Word symbol_address(Session& session, Word symbol) {
    const auto found = session.symbols.find(symbol);
    if (found != session.symbols.end()) return found->second;
    session.fail(cudaErrorInvalidSymbol, "bad-copy",
                 "needs a __device__ or __constant__ variable itself, without & or quotes.");
}

void copy_to_symbol(Session& session, Word symbol, Word from, Word size, Word offset, int kind) {
    if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyHostToHost) {
        session.fail(cudaErrorInvalidMemcpyDirection, "bad-copy",
                     "copies to the device, but its direction says to the host.");
    }
    copy(session, symbol_address(session, symbol) + offset, from, size, kind);
}

void copy_from_symbol(Session& session, Word to, Word symbol, Word size, Word offset, int kind) {
    if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyHostToHost) {
        session.fail(cudaErrorInvalidMemcpyDirection, "bad-copy",
                     "copies from the device, but its direction says from the host.");
    }
    copy(session, to, symbol_address(session, symbol) + offset, size, kind);
}

void get_symbol_address(Session& session, Word pointer, Word symbol) {
    session.put(pointer, symbol_address(session, symbol));
}

void get_symbol_size(Session& session, Word size, Word symbol) {
    session.put(size, session.memory.near(symbol_address(session, symbol))->bytes);
}

void set_2d(Session& session, Word address, Word pitch, std::uint8_t value, Word width, Word height) {
    if (width == 0 || height == 0) return;
    const End to = checked_end(session, address, pitch, {width, height}, "destination", true);
    const std::vector<std::byte> bytes(to.region->on_host ? width : 0, std::byte{value});
    for (Word row = 0; row < height; ++row) {
        if (!to.region->on_host) {
            std::fill_n(&to.region->writable()[to.offset(row)], width, std::byte{value});
        } else if (!session.child.write_memory(address + row * pitch, bytes)) {
            throw CallFailed(cudaErrorInvalidValue);
        }
    }
    count_traffic(session, to, &Region::in, {width, height});
    session.note(ProgramEvent::Kind::on_device, counted(width * height, "byte"));
}

void set(Session& session, Word address, std::uint8_t value, Word size) {
    set_2d(session, address, size, value, size, 1);
}

}  // namespace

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

void add_copy_calls(Calls& calls) {
    calls.add({"cudaMemcpy", "cudaMemcpyAsync"}, copy);
    calls.add({"cudaMemcpy2D", "cudaMemcpy2DAsync"}, copy_2d);
    calls.add({"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync"}, copy_to_symbol);
    calls.add({"cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync"}, copy_from_symbol);
    calls.add({"cudaGetSymbolAddress"}, get_symbol_address);
    calls.add({"cudaGetSymbolSize"}, get_symbol_size);
    calls.add({"cudaMemset", "cudaMemsetAsync"}, set);
    calls.add({"cudaMemset2D", "cudaMemset2DAsync"}, set_2d);
}

}  // namespace gridlens::runtime
