#pragma once

#include <array>
#include <cstdint>

// A user's program passes each CUDA call to gridlens, its parent, over a socket, and waits. gridlens reads and writes
// the program's memory itself, so a call is only its name and its arguments, and all state outlives a crash.
namespace gridlens::stand_in {

inline constexpr int channel = 3;  ///< The socket's descriptor in the program.

/// Return addresses, innermost first: enough to reach the program's own line from inside the C++ library.
using Frames = std::array<std::uint64_t, 24>;

struct Request {
    std::array<char, 64> name;
    std::array<std::uint64_t, 12> arguments;
    Frames frames;
    std::uint64_t thread;   ///< Numbers the program's threads, from 1.
    std::uint64_t repeats;  ///< How often the program has made the last repeatable call again without a word.
};

struct Span {
    std::uint64_t address, size;
};

struct Reply {
    enum class Kind : std::uint64_t {
        done,   ///< The call returns `value`.
        print,  ///< `size` bytes follow, for the program's standard output.
        map,    ///< Map `size` bytes at the address `value`, then send one byte: 1 if that worked.
        unmap,
        touched,  ///< Send one byte: 1 if the program has used any of those pages.
        /// Give those pages a protection, then send one byte: 1 if that worked.
        allow_all,
        allow_reading,
        allow_nothing,
        call,  ///< Call the function at `value` with `size`, then send a Request with no name.
        /// `size` Spans follow. While they and the Request stay the same, the next `value` calls succeed and are only
        /// counted, and there is no last error.
        repeatable,
    };
    Kind kind;
    std::uint64_t value, size;
};

inline constexpr std::uint64_t page_bytes = 4096;

/// The answer to "host_access", which the program calls when it has touched a page that it may not.
enum class AfterFault : std::uint64_t {
    crash,
    go_on,
    /// The access does no harm, but the next on its page may: let one instruction through, then protect the page again.
    step_then_allow_reading,
    step_then_allow_nothing,
};

}  // namespace gridlens::stand_in
