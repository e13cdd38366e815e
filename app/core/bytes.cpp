#include "core/bytes.hpp"

#include <algorithm>
#include <new>

#include "core/system.hpp"

namespace gridlens {
namespace {

constexpr std::size_t mapped_from = std::size_t{1} << 20;
constexpr std::align_val_t alignment{64};

std::byte* allocate(std::uint64_t size) {
    if (size > std::uint64_t{PTRDIFF_MAX}) throw std::bad_alloc();
    if (size >= mapped_from) return map_pages(size);
    auto* data = static_cast<std::byte*>(::operator new(size, alignment));
    std::fill_n(data, size, std::byte{});
    return data;
}

}  // namespace

Bytes::Bytes(std::uint64_t size) : data_(allocate(size), Release{static_cast<std::size_t>(size)}) {}

Bytes::Bytes(std::span<const std::byte> contents) : Bytes(contents.size()) { std::ranges::copy(contents, data()); }

void Bytes::Release::operator()(std::byte* data) const {
    if (size >= mapped_from) {
        unmap_pages(data, size);
    } else {
        ::operator delete(data, alignment);
    }
}

}  // namespace gridlens
