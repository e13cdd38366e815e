#include "run/web/script_storage.hpp"

#include <emscripten/bind.h>

#include <algorithm>

#include "core/error.hpp"

namespace gridlens {

emscripten::val view_of(std::span<const std::byte> bytes) {
    return emscripten::val(
        emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data())));
}

emscripten::val copy_out(const Storage& storage) {
    const emscripten::val array = emscripten::val::global("Uint8Array").new_(storage.size());
    Bytes band(128 << 10);
    for (std::size_t at = 0; at < storage.size(); at += band.size()) {
        const std::span part = band.span().first(std::min(band.size(), storage.size() - at));
        storage.read(at, part);
        array.call<void>("set", view_of(part), at);
    }
    return array;
}

void ScriptStorage::read(std::size_t offset, std::span<std::byte> into) const {
    require(offset <= size_ && into.size() <= size_ - offset);
    if (bytes_.isUndefined()) {
        std::ranges::copy(fetched_.span().subspan(offset, into.size()), into.begin());
    } else {
        const auto range = bytes_.call<emscripten::val>("subarray", offset, offset + into.size());
        view_of(into).call<void>("set", range);
    }
}

std::span<const std::byte> ScriptStorage::host() const {
    if (!bytes_.isUndefined()) {
        fetched_ = Bytes(size_);
        read(0, fetched_.span());
        bytes_ = emscripten::val::undefined();
    }
    return fetched_.span();
}

}  // namespace gridlens
