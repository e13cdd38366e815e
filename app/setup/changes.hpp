#pragma once

#include <filesystem>
#include <optional>

#include "capture/capture.hpp"
#include "setup/setup.hpp"

// The window's one-step changes to a set-up. `capture` is the last that the set-up gave.
namespace gridlens {

/// Another example or file, on the same engine and device.
[[nodiscard]] Setup with_source(const Setup& setup, const Source& source);

/// An example's set-up with all that its settings gave it, which a file of one's own does not have.
[[nodiscard]] Setup with_settings(const Setup& setup, const Capture* capture);

/// What the set-up or its example gives an argument; null where it is left to a guess.
[[nodiscard]] const Value* stated_value(const Setup& setup, const std::string& argument);

/// What is stated for a buffer, or else the guess that ran; a size that follows the data is left to follow it.
[[nodiscard]] BufferValue buffer_value(const Setup& setup, const Argument& argument);

/// The buffer argument that stands for the kernel's data: the first, preferring one that is only read. May be null.
[[nodiscard]] const Argument* data_argument(const Capture& capture);

/// The size that the set-up asks of that buffer, which the capture may not have caught up with.
[[nodiscard]] Dim3 data_size(const Setup& setup, const Capture& capture);

[[nodiscard]] Setup with_data_size(Setup setup, const Capture& capture, Dim3 size);
[[nodiscard]] Setup with_data_file(Setup setup, const Capture& capture, const std::filesystem::path& path);

/// The kernel in about three and a half waves: on a smaller modelled chip if the grid is large enough for that, else
/// with more data or more blocks.
[[nodiscard]] Setup with_several_waves(Setup setup, const Capture& capture);

}  // namespace gridlens
