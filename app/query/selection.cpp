#include "query/selection.hpp"

#include "core/global_index.hpp"
#include "engine/gpu_engine.hpp"

namespace gridlens {

Selection selection_of(const CapturePtr& capture, SmId sm) { return {.capture = capture, .sm = sm}; }

Selection selection_of(const CapturePtr& capture, BlockNumber block) {
    Selection selection = selection_of(capture, capture->blocks.at(block.value).sm);
    selection.block = block;
    return selection;
}

Selection selection_of(const CapturePtr& capture, WarpNumber warp) {
    Selection selection = selection_of(capture, BlockNumber{warp.value / capture->launch.warps_per_block()});
    selection.warp = warp;
    return selection;
}

Selection selection_of(const CapturePtr& capture, ThreadNumber thread) {
    Selection selection = selection_of(capture, capture->launch.warp_of(thread));
    selection.thread = thread;
    return selection;
}

Selection selection_of(const CapturePtr& capture, const CapturedBuffer& buffer, ElementNumber element) {
    const Writer writer = buffer.writers.empty() ? Writer{} : buffer.writers.at(element.value);
    Selection selection = writer.written() ? selection_of(capture, writer.thread()) : Selection{capture};
    selection.buffer = buffer.name;
    selection.element = element;
    return selection;
}

Selection carried_over(const Selection& selection, const CapturePtr& capture) try {
    if (!selection || selection.capture == capture) return selection;
    if (selection.element) {
        const CapturedBuffer* buffer = capture->find_buffer(selection.buffer);
        const bool same = buffer && buffer->layout.extent == selection.capture->buffer(selection.buffer).layout.extent;
        return same ? selection_of(capture, *buffer, *selection.element) : Selection{};
    }
    if (!selection.block) {
        return selection.sm->value < capture->counts.blocks_on_sm.size() ? selection_of(capture, *selection.sm)
                                                                         : Selection{};
    }
    if (selection.capture->launch != capture->launch) return {};
    if (selection.thread) return selection_of(capture, *selection.thread);
    return selection.warp ? selection_of(capture, *selection.warp) : selection_of(capture, *selection.block);
} catch (const gpu::ContextLost&) {
    return {};
}

std::optional<std::vector<ElementNumber>> written_by(const Capture& capture, const CapturedBuffer& buffer,
                                                     ThreadNumber thread) {
    constexpr std::size_t most_scanned = std::size_t{1} << 22;
    const Launch& launch = capture.launch;
    const Dim3 extent = buffer.layout.extent;
    std::vector<ElementNumber> elements;
    const auto consider = [&](std::uint32_t element, Writer writer) {
        if (writer.written() && writer.thread() == thread) elements.push_back({element});
    };
    if (buffer.writes.written == 0) return elements;

    if (buffer.writes.rule == IndexRule::per_axis) {
        const Index3 at = global_idx(launch, thread);
        if (inside(at, extent)) consider(extent.linear(at), buffer.writers.at(extent.linear(at)));
    } else if (buffer.writes.rule == IndexRule::linear) {
        if (thread.value < extent.count()) consider(thread.value, buffer.writers.at(thread.value));
    } else {
        if (buffer.writers.size() > most_scanned) return std::nullopt;
        std::uint32_t element = 0;
        for (const Writer writer : buffer.writers.all()) consider(element++, writer);
    }
    return elements;
}

}  // namespace gridlens
