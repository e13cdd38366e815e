#pragma once

#include <array>
#include <cstdint>

// A user's program passes each CUDA call to gridlens, its parent, over a socket, and waits. gridlens reads and writes
// the program's memory itself, so a call is only its name and its arguments, and all state outlives a crash.
namespace gridlens::stand_in {

inline constexpr int channel = 3;  ///< The socket's descriptor in the program.

using Frames = std::array<std::uint64_t, 8>;  ///< Return addresses, innermost first.

struct Request {
    std::array<char, 64> name;
    std::array<std::uint64_t, 12> arguments;
    Frames frames;
};

struct Reply {
    enum class Kind : std::uint64_t {
        done,   ///< The call returns `value`.
        print,  ///< `size` bytes follow, for the program's standard output.
        map,    ///< Map `size` bytes at the address `value`, then send one byte: 1 if that worked.
        unmap,
    };
    Kind kind;
    std::uint64_t value, size;
};

}  // namespace gridlens::stand_in
