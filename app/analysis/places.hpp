#pragma once

#include <cstdint>
#include <string>

#include "emulator/observer.hpp"

namespace gridlens::analysis {

/// An element of a buffer or of a shared array.
struct Place {
    std::string buffer;
    std::int64_t element = 0;
    std::string words;  ///< "column 3, row 2 of out", "shared tile[2][3]".
};

/// Names the elements behind the offsets in an emulator's events.
class Places {
public:
    explicit Places(const Job& job);

    /// `size` is that of the access, which stands for the element's where the type is unknown.
    [[nodiscard]] Place at(ptx::Space space, std::uint32_t allocation, std::uint32_t offset, std::uint32_t size) const;
    [[nodiscard]] Place of(const emulator::MemoryAccess& access, std::uint32_t lane) const {
        return at(access.space, access.allocation, access.offsets[lane], access.size);
    }

    /// A finding of one thread at one place; `what` follows the thread's name in its message.
    [[nodiscard]] Finding finding(FindingKind kind, int line, ThreadNumber thread, const Place& place,
                                  const std::string& what) const;

private:
    const Job& job_;
    emulator::SharedLayout shared_;
};

}  // namespace gridlens::analysis
