#pragma once

#include <string>

#include "capture/capture.hpp"
#include "workspace/setup.hpp"

namespace gridlens {

/// A buffer argument's value in its parts, so that one can change while the others stay as they were typed.
/// A part that the text leaves out is empty.
struct BufferWords {
    std::string file, size, type, channels, contents;

    /// Throws as BufferSpec::parse does.
    [[nodiscard]] static BufferWords of(std::string_view text);
    [[nodiscard]] std::string text() const;
};

/// The value that the set-up or its example gives an argument; empty where it is left to a guess.
[[nodiscard]] std::string stated_value(const Setup& setup, const std::string& argument);

/// What is stated for a buffer, or else the guess that ran; a size that follows the data is left to follow it.
[[nodiscard]] BufferWords words_for(const Setup& setup, const Argument& argument);

}  // namespace gridlens
