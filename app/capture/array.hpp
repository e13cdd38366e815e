#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "core/bytes.hpp"

namespace gridlens {

class Interop;

/// Bytes that never change, kept wherever the engine left them. Safe to read from any thread.
class Storage {
public:
    virtual ~Storage() = default;

    [[nodiscard]] virtual std::size_t size() const = 0;
    /// Copies out a range; from a GPU, only that range is fetched.
    virtual void read(std::size_t offset, std::span<std::byte> into) const = 0;
    /// All of it on the host; from a GPU it is fetched once and kept.
    [[nodiscard]] virtual std::span<const std::byte> host() const = 0;
    /// The way from the GPU that holds the bytes into OpenGL; null if no GPU holds them.
    [[nodiscard]] virtual const Interop* interop() const { return nullptr; }
};

[[nodiscard]] std::shared_ptr<const Storage> host_storage(Bytes bytes);

/// A typed, shared handle on a Storage. Two arrays with the same storage() have the same contents.
template <typename T>
class Array {
public:
    Array() = default;
    explicit Array(std::shared_ptr<const Storage> storage) : storage_(std::move(storage)) {}
    explicit Array(Bytes bytes) : storage_(host_storage(std::move(bytes))) {}

    [[nodiscard]] std::size_t size() const { return storage_ ? storage_->size() / sizeof(T) : 0; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] const std::shared_ptr<const Storage>& storage() const { return storage_; }

    void read(std::size_t first, std::span<T> into) const {
        storage_->read(first * sizeof(T), std::as_writable_bytes(into));
    }
    [[nodiscard]] T at(std::size_t index) const {
        T item{};
        read(index, {&item, 1});
        return item;
    }
    /// Brings everything to the host: for files and reports, not for each frame.
    [[nodiscard]] std::span<const T> all() const {
        if (!storage_) return {};
        return {reinterpret_cast<const T*>(storage_->host().data()), size()};
    }

private:
    std::shared_ptr<const Storage> storage_;
};

}  // namespace gridlens
