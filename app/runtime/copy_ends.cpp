#include "runtime/copy_ends.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace gridlens::runtime {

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

}  // namespace gridlens::runtime
