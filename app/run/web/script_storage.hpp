#pragma once

#include <emscripten/val.h>

#include "capture/array.hpp"

namespace gridlens {

/// Bytes that another program has sent, left in their JavaScript array. Taking in a large launch then costs the window
/// no time and none of its 4 GiB; as from a GPU, it fetches only what it looks at.
class ScriptStorage : public Storage {
public:
    explicit ScriptStorage(emscripten::val bytes)
        : bytes_(std::move(bytes)), size_(bytes_["length"].as<std::size_t>()) {}

    [[nodiscard]] std::size_t size() const override { return size_; }
    void read(std::size_t offset, std::span<std::byte> into) const override;
    [[nodiscard]] std::span<const std::byte> host() const override;

    /// The Uint8Array; undefined once `host` has taken its place.
    [[nodiscard]] const emscripten::val& array() const { return bytes_; }

private:
    mutable emscripten::val bytes_;
    mutable Bytes fetched_;
    std::size_t size_;
};

/// A new Uint8Array. It is filled a band at a time, so records that are worked out on reading never lie here whole.
[[nodiscard]] emscripten::val copy_out(const Storage& storage);

/// A Uint8Array over our own memory, which holds only until that grows.
[[nodiscard]] emscripten::val view_of(std::span<const std::byte> bytes);

}  // namespace gridlens
