#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

namespace gridlens {

/// A fixed run of bytes that starts as zeros, 64-byte aligned. Large ones take memory only as they are touched.
class Bytes {
public:
    Bytes() = default;
    /// Throws std::bad_alloc, also for more than the platform can address.
    explicit Bytes(std::uint64_t size);
    explicit Bytes(std::span<const std::byte> contents);

    [[nodiscard]] std::size_t size() const { return data_ ? data_.get_deleter().size : 0; }
    [[nodiscard]] std::byte* data() { return data_.get(); }
    [[nodiscard]] const std::byte* data() const { return data_.get(); }

    template <typename T = std::byte>
    [[nodiscard]] std::span<T> span() {
        return {reinterpret_cast<T*>(data()), size() / sizeof(T)};
    }
    template <typename T = std::byte>
    [[nodiscard]] std::span<const T> span() const {
        return {reinterpret_cast<const T*>(data()), size() / sizeof(T)};
    }

private:
    struct Release {
        std::size_t size;
        void operator()(std::byte* data) const;
    };
    std::unique_ptr<std::byte, Release> data_;
};

/// Reads a value of any alignment.
template <typename T>
[[nodiscard]] T load_as(const std::byte* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

/// Writes a value at any alignment.
template <typename T>
void store_as(std::byte* to, T value) {
    std::memcpy(to, &value, sizeof value);
}

}  // namespace gridlens
