#pragma once

#include <optional>
#include <span>
#include <string>

#include "binding/buffer_spec.hpp"
#include "binding/guesses.hpp"

// The sizes that were left out, guessed from those that were given: for a kernel that is launched by hand, and for the
// buffers of a whole program alike.
namespace gridlens {

/// A parameter on its way to a value.
struct Slot {
    ptx::Parameter parameter;
    Role role = Role::other;
    std::optional<Value> value;  ///< As given; for a scalar, later also as guessed.
    bool guessed = false;
    std::optional<BufferSpec> buffer;
    bool sized = false;  ///< The buffer's extent is settled.
};

/// One for each parameter, with no value yet.
[[nodiscard]] std::vector<Slot> slots_of(const std::vector<ptx::Parameter>& parameters, const ptx::Usage& usage);

/// What is settled before any size is guessed.
struct SizeHints {
    Dim3 block;
    std::optional<Dim3> grid;  ///< Where one was given.
    std::optional<Dim3> data;  ///< An example's own size.
};

/// Gives a value to each scalar that has none, and an extent to each buffer that has neither that nor a formula.
void guess_missing(std::span<Slot> slots, const ptx::Usage& usage, const SizeHints& hints);

[[nodiscard]] std::uint32_t likely_channels(const ptx::Parameter& pointer, std::span<const Slot> slots,
                                            const ptx::Usage& usage, const std::string& kernel_name);

/// The bytes of dynamic shared memory that each thread is likely to need.
[[nodiscard]] std::uint32_t likely_shared_element(std::span<const Slot> slots);

/// Of those whose size is known; the first on a tie. Null if there is none.
[[nodiscard]] const Slot* largest_buffer(std::span<const Slot> slots);

}  // namespace gridlens
