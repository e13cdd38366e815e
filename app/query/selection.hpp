#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/capture.hpp"

namespace gridlens {

using CapturePtr = std::shared_ptr<const Capture>;

/// Something picked in one view, with all that contains it: an element's writer, a thread's warp, and so on up to
/// the SM. Empty where it has no capture.
struct Selection {
    CapturePtr capture;
    std::string buffer;
    std::optional<ElementNumber> element;  ///< Of `buffer`.
    std::optional<ThreadNumber> thread;
    std::optional<WarpNumber> warp;
    std::optional<BlockNumber> block;
    std::optional<SmId> sm;

    bool operator==(const Selection&) const = default;
    explicit operator bool() const { return capture != nullptr; }
};

[[nodiscard]] Selection selection_of(const CapturePtr& capture, SmId sm);
[[nodiscard]] Selection selection_of(const CapturePtr& capture, BlockNumber block);
[[nodiscard]] Selection selection_of(const CapturePtr& capture, WarpNumber warp);
[[nodiscard]] Selection selection_of(const CapturePtr& capture, ThreadNumber thread);
[[nodiscard]] Selection selection_of(const CapturePtr& capture, const CapturedBuffer& buffer, ElementNumber element);

/// The same element, or failing that the same thread, block or SM, in another capture; empty if it has none such.
[[nodiscard]] Selection carried_over(const Selection& selection, const CapturePtr& capture);

/// The elements whose recorded writer is the thread. Without an index rule this reads the whole writer map, so it
/// gives no answer for a buffer too large to scan between two frames.
[[nodiscard]] std::optional<std::vector<ElementNumber>> written_by(const Capture& capture, const CapturedBuffer& buffer,
                                                                   ThreadNumber thread);

}  // namespace gridlens
