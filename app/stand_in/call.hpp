#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace gridlens::stand_in {

/// Has gridlens carry out a call. Ends the program if gridlens is gone.
std::uint64_t send_call(const char* name, std::initializer_list<std::uint64_t> arguments);

/// Has gridlens carry out the launches that were only counted so far, as any other call would.
void send_repeats();

template <typename T>
std::uint64_t word(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<std::uintptr_t>(value);
    } else {
        return static_cast<std::uint64_t>(value);
    }
}

}  // namespace gridlens::stand_in
