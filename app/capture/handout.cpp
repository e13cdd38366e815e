#include "capture/handout.hpp"

#include <utility>

namespace gridlens {

SavedCapture handout_of(const Capture& capture, const Analysis& analysis) {
    Capture bare = capture;
    bare.kernel.source.clear();
    bare.kernel.ptx.clear();
    bare.kernel.ptx_as_written.reset();
    for (Argument& argument : bare.kernel.arguments) argument.value.erase(0, argument.value.find_last_of("/\\") + 1);
    Analysis without_lines = analysis;
    without_lines.lines.clear();
    for (auto* cost : {&bare.cost, &without_lines.cost}) {
        if (*cost) (*cost)->lines.clear();
    }
    for (std::vector<Finding>* findings : {&bare.faults, &without_lines.findings}) {
        for (Finding& finding : *findings) {
            finding.message = "A handout leaves the details out.";
            finding.accesses.clear();
            if (!std::exchange(finding.header, {}).empty()) finding.line = 0;
            if (!capture.find_buffer(finding.buffer)) finding.buffer.clear();  // A shared array's name.
            if (finding.buffer.empty()) finding.element.reset();
        }
    }
    return {std::make_shared<const Capture>(std::move(bare)),
            std::make_shared<const Analysis>(std::move(without_lines))};
}

}  // namespace gridlens
