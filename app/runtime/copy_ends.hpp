#pragma once

#include <string_view>

#include "runtime/session.hpp"

namespace gridlens::runtime {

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

/// Fails the call where the rows do not lie in one allocation. `role` names the end in the message.
[[nodiscard]] End checked_end(Session& session, Word address, Word pitch, Rows rows, std::string_view role,
                              bool must_be_device);

/// Moves a row a piece at a time, so that a size far too large fails rather than exhausts memory.
void move_row(Session& session, const End& to, const End& from, Word row, Word width);

/// What is unset at the source is so at the destination too. The host's memory counts as set.
void carry_unset(const End& to, const End& from, Rows rows);

}  // namespace gridlens::runtime
