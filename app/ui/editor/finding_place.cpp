#include "ui/editor/finding_place.hpp"

namespace gridlens::ui {

std::optional<ThreadNumber> thread_of(const Finding& finding, const Capture& capture) {
    const Launch& launch = capture.launch;
    const auto inside = [](Index3 at, Dim3 extent) { return at.x < extent.x && at.y < extent.y && at.z < extent.z; };
    if (finding.kind == FindingKind::uncovered || finding.kind == FindingKind::incomplete ||
        !inside(finding.block, launch.grid) || !inside(finding.thread, launch.block))
        return std::nullopt;
    if (const auto element = element_of(finding, capture); element && finding.kind == FindingKind::wrong_result) {
        const CapturedBuffer& buffer = capture.buffer(finding.buffer);
        if (buffer.writes.written == 0 || !buffer.writers.at(element->value).written()) return std::nullopt;
    }
    return launch.thread_at(finding.block, finding.thread);
}

std::optional<ElementNumber> element_of(const Finding& finding, const Capture& capture) {
    const CapturedBuffer* buffer = capture.find_buffer(finding.buffer);
    if (!buffer || !finding.element || static_cast<std::uint64_t>(*finding.element) >= buffer->layout.elements())
        return std::nullopt;
    return ElementNumber{static_cast<std::uint32_t>(*finding.element)};
}

void point_at(Context& context, const Run& run, const Finding& finding) {
    const CapturePtr& capture = run.outcome.capture;
    const auto thread = thread_of(finding, *capture);
    Selection selected = thread ? selection_of(capture, *thread) : Selection{capture};
    if (const auto element = element_of(finding, *capture)) {
        selected.buffer = finding.buffer;
        selected.element = element;
    }
    context.workspace.selection = thread || selected.element ? selected : Selection{};
    context.view.line = finding.line;
    context.view.reveal = true;
    if (capture->find_buffer(finding.buffer)) context.view.buffer = finding.buffer;
}

void step_through(Context& context, const Finding& finding) {
    context.show(finding.accesses.size() == 2 ? "Block" : "Warp");
    context.workspace.stepper.aim({.finding = finding});
}

}  // namespace gridlens::ui
