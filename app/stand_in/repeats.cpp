#include "stand_in/repeats.hpp"

#include <cstring>
#include <string_view>
#include <utility>

namespace gridlens::stand_in {

void Repeats::allow(const Request& request, std::uint64_t times, std::vector<Span> spans) {
    request_ = request;
    spans_ = std::move(spans);
    bytes_.clear();
    for (const auto [address, size] : spans_) {
        const auto* first = reinterpret_cast<const std::byte*>(address);
        bytes_.insert(bytes_.end(), first, first + size);
    }
    allowed_ = times;
}

// A span of pointers comes before those that it points at, so no stale one is followed.
bool Repeats::is_unchanged() const {
    const std::byte* before = bytes_.data();
    for (const auto [address, size] : spans_) {
        if (std::memcmp(reinterpret_cast<const void*>(address), before, size) != 0) return false;
        before += size;
    }
    return true;
}

bool Repeats::absorbs(const Request& request) {
    if (allowed_ == 0 || request.thread != request_.thread) return false;
    const std::string_view name = request.name.data();
    if (name == "cudaGetLastError" || name == "cudaPeekAtLastError") return true;
    // The count comes last, since a watched page among the spans makes a call of its own.
    const bool is_same = request.name == request_.name && request.arguments == request_.arguments &&
                         request.frames == request_.frames && is_unchanged() && count_ < allowed_;
    count_ += is_same;
    return is_same;
}

std::uint64_t Repeats::take() {
    allowed_ = 0;
    return std::exchange(count_, 0);
}

}  // namespace gridlens::stand_in
